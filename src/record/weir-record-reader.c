/* This file reads the record's files from where the queue left off. */

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "weir-queries.h"
#include "weir-record-private.h"
#include "weir-store-record.h"

#define READ_SIZE (128 << 10)
#define FORMAT_LINE_SIZE 256

static gint64
get_size (GHashTable *sizes, const char *name)
{
  const gint64 *size = g_hash_table_lookup (sizes, name);

  return size != NULL ? *size : -1;
}

static gboolean
differs (gpointer name, gpointer size, gpointer others)
{
  return get_size (others, name) != *(gint64 *) size;
}

static gboolean
has_news (WeirRecord *self, GHashTable *sizes)
{
  return self->sizes == NULL || g_hash_table_size (sizes) != g_hash_table_size (self->sizes) ||
         g_hash_table_find (sizes, differs, self->sizes) != NULL;
}

gboolean
weir_record_has_news (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, FALSE);
  g_autoptr (GHashTable) sizes = weir_record_list (dir);

  return self->folder != NULL && has_news (self, sizes);
}

static gboolean
is_of_later_format (int fd)
{
  char start[FORMAT_LINE_SIZE] = "";
  g_auto (WeirRecordLine) line = { 0 };

  if (pread (fd, start, sizeof start - 1, 0) <= 0)
    return FALSE;
  start[strcspn (start, "\n")] = '\0';
  line = weir_record_line_parse (start);
  return line.format > WEIR_RECORD_FORMAT;
}

/* Merges the whole lines in @buffer, and returns how many bytes they take. The file has been read
 * up to @position before those lines. */
static gsize
merge_lines (WeirRecord *self, const char *name, GByteArray *buffer, gint64 position)
{
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (WeirRecordLine));
  char *rest = (char *) buffer->data;
  char *end;

  g_array_set_clear_func (lines, (GDestroyNotify) weir_record_line_clear);
  for (; (end = memchr (rest, '\n', buffer->len - (rest - (char *) buffer->data))) != NULL;
       rest = end + 1)
    {
      WeirRecordLine line;

      *end = '\0';
      line = weir_record_line_parse (rest);
      if (line.type != WEIR_LINE_IGNORED)
        g_array_append_val (lines, line);
    }

  weir_store_begin (self->store);
  for (guint i = 0; i < lines->len; i++)
    weir_record_merge (self, &g_array_index (lines, WeirRecordLine, i));
  weir_store_set_position (self->store, self->folder, name,
                           position + (rest - (char *) buffer->data));
  weir_store_commit (self->store, NULL);
  return rest - (char *) buffer->data;
}

/* A last line with no end may still be being written, so it is left for the next time. */
static void
read_file (WeirRecord *self, int dir, const char *name, gint64 position, GCancellable *cancellable)
{
  g_auto (WeirRecordFd) fd = openat (dir, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  g_autoptr (GByteArray) buffer = g_byte_array_new ();
  g_autofree guint8 *piece = g_malloc (READ_SIZE);
  gssize size;

  if (fd < 0 || is_of_later_format (fd))
    return;
  /* A line past the limit is no line of Weir's, and nothing after it is trusted either. */
  while (buffer->len <= WEIR_MAX_RECORD_LINE && !g_cancellable_is_cancelled (cancellable) &&
         (size = pread (fd, piece, READ_SIZE, position + buffer->len)) > 0)
    {
      gsize used = merge_lines (self, name, g_byte_array_append (buffer, piece, size), position);

      g_byte_array_remove_range (buffer, 0, used);
      position += (gint64) used;
    }
}

static gboolean
has_shrunk (gpointer name, gpointer position, gpointer sizes)
{
  return !g_str_equal (name, WHOLE_RECORD) && get_size (sizes, name) < *(gint64 *) position;
}

static void
forget_span (WeirStore *store, WeirSpan span, gpointer folder)
{
  weir_store_forget_recorded (store, span, folder);
}

/* The record is new to the queue, or has lost lines, as when the folder comes back from a backup.
 * All of it is read again. The queue gives up its old file, since copies of that may be longer. */
static gboolean
start_over (WeirRecord *self, GCancellable *cancellable)
{
  if (!weir_query_each_span (self->store, NULL, forget_span, self->folder, cancellable, NULL))
    return FALSE;
  weir_store_begin (self->store);
  if (weir_store_forget_positions (self->store, self->folder))
    weir_record_change_id (self);
  weir_store_set_position (self->store, self->folder, WHOLE_RECORD, FALSE);
  return weir_store_commit (self->store, NULL);
}

void
weir_record_catch_up (WeirRecord *self, GCancellable *cancellable)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, FALSE);
  g_autoptr (GHashTable) sizes = weir_record_list (dir);
  g_autoptr (GHashTable) positions = NULL;
  GHashTableIter files;
  gpointer name;
  guint last_id;

  if (self->folder == NULL || !has_news (self, sizes) ||
      !g_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return;
  weir_store_begin (self->store);
  positions = weir_store_load_positions (self->store, self->folder);
  last_id = weir_store_get_last_id (self->store);
  weir_store_commit (self->store, NULL);

  if (get_size (positions, WHOLE_RECORD) < 0 ||
      g_hash_table_find (positions, has_shrunk, sizes) != NULL)
    {
      if (!start_over (self, cancellable))
        return;
      g_hash_table_remove_all (positions);
    }

  g_hash_table_iter_init (&files, sizes);
  while (g_hash_table_iter_next (&files, &name, NULL))
    if (get_size (sizes, name) > get_size (positions, name))
      read_file (self, dir, name, MAX (get_size (positions, name), 0), cancellable);

  g_clear_pointer (&self->sizes, g_hash_table_unref);
  if (g_cancellable_is_cancelled (cancellable))
    return;
  self->sizes = g_steal_pointer (&sizes);
  if (get_size (positions, WHOLE_RECORD) <= 0)
    weir_record_fill_in (self, last_id, cancellable);
}
