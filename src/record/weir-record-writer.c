/* This file appends lines to the queue's own file in the record. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-record-private.h"
#include "weir-store-record.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"

#define ROWS_PER_BATCH 2048

/* Returns the size of the file after @lines have been appended, or -1. */
static gint64
append_to (int fd, GString *lines)
{
  g_autoptr (GString) start = g_string_new (NULL);
  struct stat status;
  char last = '\n';

  if (fd < 0 || fstat (fd, &status) != 0 || !S_ISREG (status.st_mode) || status.st_nlink > 1)
    return -1;
  if (status.st_size == 0)
    weir_record_line_append_format (start);
  /* A line that a full disk or a power cut has torn must not take the next one with it. */
  else if (pread (fd, &last, 1, status.st_size - 1) != 1 || last != '\n')
    g_string_append_c (start, '\n');
  g_string_prepend (lines, start->str);
  return write (fd, lines->str, lines->len) == (gssize) lines->len
             ? status.st_size + (gint64) lines->len
             : -1;
}

gboolean
weir_record_append (WeirRecord *self, GString *lines)
{
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, TRUE);
  g_autofree char *name = dir >= 0 ? weir_record_dup_own_name (self) : NULL;
  g_auto (WeirRecordFd) fd =
      dir >= 0 ? openat (dir, name,
                         O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666)
               : -1;
  gint64 size = append_to (fd, lines);

  weir_store_begin (self->store);
  if (size < 0)
    weir_store_note_unrecorded (self->store);
  /* If the file has lost lines meanwhile, the next reading must find it shorter than it should be.
   */
  else if (weir_store_get_position (self->store, self->folder, name) <= size - (gint64) lines->len)
    weir_store_set_position (self->store, self->folder, name, size);
  else
    weir_store_set_position (self->store, self->folder, name, G_MAXINT64);
  weir_store_commit (self->store, NULL);

  if (size >= 0 && self->sizes != NULL)
    g_hash_table_insert (self->sizes, g_steal_pointer (&name), g_memdup2 (&size, sizeof size));
  return size >= 0;
}

gboolean
weir_record_lacks (const WeirFile *file)
{
  return file->expected.listing == NULL && weir_file_has_saved_version (file) &&
         (weir_state_is_saved (file->state) || !(file->flags & WEIR_FILE_OUTDATED)) &&
         file->saved.recorded != weir_record_line_hash_file (file);
}

static gboolean
note_source (WeirRecord *self, WeirSourceFacts *source)
{
  g_autoptr (GString) line = g_string_new (NULL);

  if (source == NULL || source->top == NULL ||
      source->recorded == weir_record_line_hash_source (source))
    return TRUE;
  source->changed_at = MAX (g_get_real_time (), source->changed_at + 1);
  weir_record_line_append_source (line, source);
  if (!weir_record_append (self, line))
    return FALSE;
  if (source->since != 0)
    weir_record_flush (self);

  weir_store_begin (self->store);
  weir_store_set_source_recorded (self->store, source->number,
                                  weir_record_line_hash_source (source), source->changed_at);
  return weir_store_commit (self->store, NULL);
}

/* A source whose only file is the address itself has no folder, and no line in the record. Any
 * other may still lack its line, if a run that saves nothing listed it before there was a record.
 */
static void
append_files (WeirRecord *self, GPtrArray *files)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GHashTable) sources = g_hash_table_new_full (g_int_hash, g_int_equal, NULL,
                                                          (GDestroyNotify) weir_source_facts_free);
  GHashTableIter iter;
  gpointer each;

  for (guint i = 0; i < files->len; i++)
    {
      const WeirFile *file = files->pdata[i];
      WeirSourceFacts *source = g_hash_table_lookup (sources, &file->expected.source);

      if (source == NULL && file->expected.source != 0)
        {
          weir_store_begin (self->store);
          source = weir_store_load_source (self->store, file->expected.source);
          if (source != NULL)
            g_hash_table_insert (sources, &source->number, source);
          if (!weir_store_commit (self->store, NULL))
            return;
        }
      weir_record_line_append_file (
          lines, file, source != NULL && file->expected.name != NULL ? source->id : NULL);
    }
  g_hash_table_iter_init (&iter, sources);
  while (g_hash_table_iter_next (&iter, NULL, &each))
    note_source (self, each);
  if (!weir_record_append (self, lines))
    return;

  for (guint i = 0; i < files->len; i++)
    ((WeirFile *) files->pdata[i])->saved.recorded = weir_record_line_hash_file (files->pdata[i]);
}

void
weir_record_note_files (WeirRecord *self, GPtrArray *files)
{
  WEIR_RECORD_LOCKED (self);
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();

  for (guint i = 0; i < files->len; i++)
    if (weir_record_lacks (files->pdata[i]) &&
        g_strcmp0 (((WeirFile *) files->pdata[i])->folder, self->folder) == 0)
      g_ptr_array_add (lacking, files->pdata[i]);
  if (lacking->len > 0)
    append_files (self, lacking);
}

void
weir_record_note_removed (WeirRecord *self, GPtrArray *files)
{
  WEIR_RECORD_LOCKED (self);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint i = 0; i < files->len; i++)
    if (((WeirFile *) files->pdata[i])->name != NULL &&
        g_strcmp0 (((WeirFile *) files->pdata[i])->folder, self->folder) == 0)
      weir_record_line_append_removed (lines, files->pdata[i]);
  if (lines->len > 0)
    weir_record_append (self, lines);
}

gboolean
weir_record_note_source (WeirRecord *self, guint number)
{
  WEIR_RECORD_LOCKED (self);
  g_autoptr (WeirSourceFacts) source = NULL;

  weir_store_begin (self->store);
  source = weir_store_load_source (self->store, number);
  weir_store_commit (self->store, NULL);
  return note_source (self, source);
}

static gboolean
is_there (const WeirFile *file)
{
  g_autofree char *path = weir_file_dup_path (file);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

/* Returns FALSE if the record cannot be written. */
static gboolean
fill_in_span (WeirRecord *self, WeirSpan span)
{
  g_autoptr (GPtrArray) files = weir_files_new ();
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();

  weir_store_begin (self->store);
  weir_store_load_saved (self->store, span, self->folder, files);
  weir_store_commit (self->store, NULL);
  for (guint i = 0; i < files->len; i++)
    if (weir_record_lacks (files->pdata[i]) && is_there (files->pdata[i]))
      g_ptr_array_add (lacking, files->pdata[i]);
  if (lacking->len == 0)
    return TRUE;

  if (weir_record_make (self))
    append_files (self, lacking);
  weir_store_begin (self->store);
  for (guint i = 0; i < lacking->len; i++)
    weir_store_set_recorded (self->store, lacking->pdata[i]);
  weir_store_commit (self->store, NULL);
  return !weir_record_lacks (lacking->pdata[0]);
}

void
weir_record_fill_in (WeirRecord *self, guint last_id, GCancellable *cancellable)
{
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, TRUE);
  g_autoptr (GPtrArray) sources = NULL;

  if (dir < 0 && self->use != WEIR_RECORD_ALWAYS)
    return;
  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= last_id;
       span.first += span.count)
    if (g_cancellable_is_cancelled (cancellable) || !fill_in_span (self, span))
      return;

  weir_store_begin (self->store);
  weir_store_set_position (self->store, self->folder, WHOLE_RECORD, TRUE);
  sources = weir_store_load_sources_of (self->store, self->folder);
  g_ptr_array_extend_and_steal (sources,
                                weir_store_load_forgotten_sources (self->store, self->folder));
  weir_store_commit (self->store, NULL);
  for (guint i = 0; i < sources->len; i++)
    note_source (self, sources->pdata[i]);
}
