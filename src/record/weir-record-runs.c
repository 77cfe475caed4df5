/* Each queue keeps its last runs, and when it last listed each source, in a small file that it
 * rewrites. So a check that finds nothing does not make the record grow. */

#include <fcntl.h>
#include <unistd.h>

#include "weir-record-private.h"
#include "weir-store-sources.h"

#define MAX_RUNS 50
/* The time of the last check is kept for this many sources. */
#define MAX_CHECKS 1000

static int
compare_runs (gconstpointer first, gconstpointer second)
{
  gint64 one = ((const WeirPastRun *) first)->started;
  gint64 other = ((const WeirPastRun *) second)->started;

  return (one < other) - (one > other);
}

/* Adds the runs of one file to @runs, and leaves those with the latest first. */
static void
read_runs (int dir, const char *name, GArray *runs)
{
  g_auto (GStrv) lines = weir_record_read_small (dir, name);

  for (gsize i = 0; lines != NULL && lines[i] != NULL && i <= 2 * MAX_RUNS; i++)
    {
      g_auto (WeirRecordLine) line = weir_record_line_parse (lines[i]);

      if (line.format > WEIR_RECORD_FORMAT)
        break;
      if (line.type == WEIR_LINE_RUN)
        g_array_append_val (runs, line.run);
    }
  g_array_sort (runs, compare_runs);
  g_array_set_size (runs, MIN (runs->len, MAX_RUNS));
}

static void
append_checks (WeirRecord *self, GString *text)
{
  g_autoptr (GPtrArray) sources = NULL;

  weir_store_begin (self->store);
  sources = weir_store_load_checked_sources (self->store, MAX_CHECKS);
  weir_store_commit (self->store, NULL);
  for (guint i = 0; i < sources->len; i++)
    weir_record_line_append_check (text, sources->pdata[i]);
}

static gboolean
found_nothing (const WeirPastRun *run)
{
  const guint *of = run->changes.of;

  /* An update fetches a file that has no validator each time, only to compare it. */
  return run->is_complete &&
         (run->is_update ? of[WEIR_FILE_OUTCOME_NEW] + of[WEIR_FILE_OUTCOME_CHANGED] +
                               of[WEIR_FILE_OUTCOME_MISSING]
                         : run->completed) == 0;
}

/* Of several runs in a row that found nothing, only the last is kept. */
static void
write_run (WeirRecord *self)
{
  g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_RUNS, TRUE);
  g_autofree char *name = dir >= 0 ? weir_record_dup_own_name (self) : NULL;
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (WeirPastRun));
  g_autoptr (GString) text = g_string_new (NULL);
  guint first = 0;

  read_runs (dir, name, runs);
  if (runs->len > 0 && g_array_index (runs, WeirPastRun, 0).started == self->run.started)
    first++;
  if (runs->len > first && found_nothing (&self->run) &&
      self->run.has_list == g_array_index (runs, WeirPastRun, first).has_list &&
      found_nothing (&g_array_index (runs, WeirPastRun, first)))
    first++;

  weir_record_line_append_format (text);
  weir_record_line_append_run (text, &self->run);
  for (guint i = first; i < MIN (runs->len, first + MAX_RUNS - 1); i++)
    weir_record_line_append_run (text, &g_array_index (runs, WeirPastRun, i));
  if (dir >= 0)
    append_checks (self, text);
  weir_record_write_small (dir, name, text);
}

void
weir_record_begin_run (WeirRecord *self, WeirPastRun run)
{
  WEIR_RECORD_LOCKED (self);

  self->run = (WeirPastRun){ .started = g_get_real_time (),
                             .is_update = run.is_update,
                             .has_list = run.has_list,
                             .in_window = run.in_window };
  g_atomic_int_set (&self->is_kept, weir_record_make (self));
  write_run (self);
  weir_record_sweep_parts (self);
}

void
weir_record_flush (WeirRecord *self)
{
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, TRUE);
  g_autofree char *name = dir >= 0 ? weir_record_dup_own_name (self) : NULL;
  g_auto (WeirRecordFd) fd =
      dir >= 0 ? openat (dir, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;

  if (fd >= 0)
    fdatasync (fd);
}

void
weir_record_end_run (WeirRecord *self, WeirPastRun run)
{
  WEIR_RECORD_LOCKED (self);

  run.started = self->run.started;
  run.ended = g_get_real_time ();
  self->run = run;
  write_run (self);
  if (run.completed > 0)
    weir_record_flush (self);

  self->run.started = 0;
  g_atomic_int_set (&self->is_kept, FALSE);
  weir_record_release_all (self);
  /* The next reading looks afresh at whether the record has everything. */
  g_clear_pointer (&self->sizes, g_hash_table_unref);
}

GArray *
weir_record_load_runs (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_RUNS, FALSE);
  g_autoptr (GHashTable) names = weir_record_list (dir);
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (WeirPastRun));
  GHashTableIter files;
  gpointer name;

  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    read_runs (dir, name, runs);
  return runs;
}

static void
read_checks (int dir, const char *name, GHashTable *sources)
{
  g_auto (GStrv) lines = weir_record_read_small (dir, name);

  for (gsize i = 0; lines != NULL && lines[i] != NULL; i++)
    {
      g_auto (WeirRecordLine) line = weir_record_line_parse (lines[i]);
      WeirSourceFacts *source =
          line.type == WEIR_LINE_CHECK ? g_hash_table_lookup (sources, line.source->id) : NULL;

      if (line.format > WEIR_RECORD_FORMAT)
        return;
      if (source != NULL)
        source->checked_at = MAX (source->checked_at, line.source->checked_at);
    }
}

void
weir_record_load_checks (WeirRecord *self, GPtrArray *sources)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir =
      sources->len > 0 ? weir_record_open (self, WEIR_RECORD_RUNS, FALSE) : -1;
  g_autoptr (GHashTable) names = weir_record_list (dir);
  g_autoptr (GHashTable) by_id = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter files;
  gpointer name;

  for (guint i = 0; i < sources->len; i++)
    g_hash_table_insert (by_id, ((WeirSourceFacts *) sources->pdata[i])->id, sources->pdata[i]);
  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    read_checks (dir, name, by_id);
}

gboolean
weir_record_has_stopped_list (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_RUNS, FALSE);
  g_autoptr (GHashTable) names = weir_record_list (dir);
  g_autofree char *own = weir_record_dup_own_name (self);
  gint64 stopped = 0;
  gint64 finished = 0;
  GHashTableIter files;
  gpointer name;

  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    {
      g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (WeirPastRun));

      read_runs (dir, name, runs);
      for (guint i = 0; i < runs->len; i++)
        {
          const WeirPastRun *run = &g_array_index (runs, WeirPastRun, i);

          if (run->has_list && (run->is_complete || (run->ended != 0 && run->failed > 0)))
            finished = MAX (finished, run->started);
          else if (run->has_list && i == 0 && !g_str_equal (name, own))
            stopped = MAX (stopped, run->started);
        }
    }
  return stopped > finished;
}
