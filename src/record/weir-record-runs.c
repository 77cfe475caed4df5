/* Each queue keeps its last few runs in a small file, which it rewrites. */

#include <fcntl.h>
#include <unistd.h>

#include "weir-record-private.h"

#define RUNS "runs"
#define MAX_RUNS 5

static void
read_runs (int dir, const char *name, GArray *runs)
{
  g_auto (GStrv) lines = weir_record_read_small (dir, name);

  for (gsize i = 0; lines != NULL && lines[i] != NULL && i <= MAX_RUNS; i++)
    {
      g_auto (WeirRecordLine) line = weir_record_line_parse (lines[i]);

      if (line.format > WEIR_RECORD_FORMAT)
        return;
      if (line.type == WEIR_LINE_RUN)
        g_array_append_val (runs, line.run);
    }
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
  g_auto (WeirRecordFd) dir = weir_record_open (self, RUNS, TRUE);
  g_autofree char *name = dir >= 0 ? weir_record_dup_own_name (self) : NULL;
  g_autoptr (GArray) runs = g_array_new (FALSE, FALSE, sizeof (WeirPastRun));
  g_autoptr (GString) text = g_string_new (NULL);
  guint first = 0;

  read_runs (dir, name, runs);
  if (runs->len > 0 && g_array_index (runs, WeirPastRun, 0).started == self->run.started)
    first++;
  if (runs->len > first && found_nothing (&self->run) &&
      found_nothing (&g_array_index (runs, WeirPastRun, first)))
    first++;

  weir_record_line_append_format (text);
  weir_record_line_append_run (text, &self->run);
  for (guint i = first; i < MIN (runs->len, first + MAX_RUNS - 1); i++)
    weir_record_line_append_run (text, &g_array_index (runs, WeirPastRun, i));
  weir_record_write_small (dir, name, text);
}

void
weir_record_begin_run (WeirRecord *self, gboolean is_update)
{
  WEIR_RECORD_LOCKED (self);

  self->run = (WeirPastRun){ .started = g_get_real_time (), .is_update = is_update };
  g_atomic_int_set (&self->is_kept, weir_record_make (self));
  write_run (self);
  weir_record_sweep_parts (self);
}

static void
flush_own_file (WeirRecord *self)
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
    flush_own_file (self);

  self->run.started = 0;
  g_atomic_int_set (&self->is_kept, FALSE);
  weir_record_release_all (self);
  /* The next reading looks afresh at whether the record has everything. */
  g_clear_pointer (&self->sizes, g_hash_table_unref);
}

static int
compare_runs (gconstpointer first, gconstpointer second)
{
  gint64 one = ((const WeirPastRun *) first)->started;
  gint64 other = ((const WeirPastRun *) second)->started;

  return (one < other) - (one > other);
}

GArray *
weir_record_load_runs (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, RUNS, FALSE);
  g_autoptr (GHashTable) names = weir_record_list (dir);
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (WeirPastRun));
  GHashTableIter files;
  gpointer name;

  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    {
      read_runs (dir, name, runs);
      g_array_sort (runs, compare_runs);
      g_array_set_size (runs, MIN (runs->len, MAX_RUNS));
    }
  return runs;
}
