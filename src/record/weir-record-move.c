/* This file moves a record after the files that it tells of. The queue writes the lines about those
 * files afresh, so only the runs and the notes on part files are copied. */

#include <fcntl.h>
#include <unistd.h>

#include "weir-file-name.h"
#include "weir-queries.h"
#include "weir-record-private.h"
#include "weir-store-record.h"
#include "weir-store-sources.h"

WeirRecord *
weir_record_new_for (WeirRecord *self, const char *folder)
{
  return weir_record_new (self->store, &(WeirOptions){ .folder = (char *) folder },
                          MIN (self->use, WEIR_RECORD_IF_PRESENT), self->on_saved_by_other,
                          self->user_data);
}

static void
find_folders (WeirStore *store, WeirSpan span, gpointer folders)
{
  weir_store_find_folders (store, span, folders);
}

/* The queue has read all of the record, so it has a row for each file that the record tells of. */
static gboolean
tells_of_other_files (WeirRecord *old)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) parts = weir_record_load_parts (old);

  return parts->len > 0 ||
         !weir_query_each_span (old->store, NULL, find_folders, folders, NULL, NULL) ||
         g_hash_table_contains (folders, old->folder);
}

/* An update of the old folder must not fetch the sources that have left it. They are then followed
 * again from a later time, so that this line means nothing if the files move back. */
static void
forget_moved_sources (WeirRecord *old, const char *folder)
{
  WEIR_RECORD_LOCKED (old);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GPtrArray) sources = NULL;

  weir_store_begin (old->store);
  sources = weir_store_load_moved_sources (old->store, old->folder, folder);
  for (guint i = 0; i < sources->len; i++)
    {
      weir_source_facts_set_forgotten (sources->pdata[i], TRUE);
      weir_record_line_append_source (lines, sources->pdata[i]);
      weir_source_facts_set_forgotten (sources->pdata[i], FALSE);
      weir_store_save_source (old->store, sources->pdata[i]);
    }
  if (weir_store_commit (old->store, NULL) && lines->len > 0)
    weir_record_append (old, lines);
}

/* Adds the lines of the small file @name in @from that the file of that name in @to lacks. */
static void
copy_small (int from, int to, const char *name)
{
  g_auto (GStrv) lines = weir_record_read_small (from, name);
  g_auto (GStrv) known = weir_record_read_small (to, name);
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; known != NULL && known[i] != NULL; i++)
    if (known[i][0] != '\0')
      g_string_append_printf (text, "%s\n", known[i]);
  for (gsize i = 0; lines != NULL && lines[i] != NULL; i++)
    if (lines[i][0] != '\0' &&
        (known == NULL || !g_strv_contains ((const char *const *) known, lines[i])))
      g_string_append_printf (text, "%s\n", lines[i]);
  if (text->len > 0)
    weir_record_write_small (to, name, text);
}

/* With a nullable name in @only, the other files are left out. */
static void
copy_subfolder (WeirRecord *self, WeirRecord *old, const char *subfolder, const char *only)
{
  g_auto (WeirRecordFd) from = weir_record_open (old, subfolder, FALSE);
  g_auto (WeirRecordFd) to = from >= 0 ? weir_record_open (self, subfolder, TRUE) : -1;
  g_autoptr (GHashTable) names = weir_record_list (from);
  GHashTableIter files;
  gpointer name;

  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    if (only == NULL || g_str_equal (name, only))
      copy_small (from, to, name);
}

/* Returns whether the record can be written. */
static gboolean
copy_from (WeirRecord *self, WeirRecord *old, gboolean is_shared)
{
  WEIR_RECORD_LOCKED (self);
  g_autofree char *own = weir_record_dup_own_name (self);

  if (!weir_record_make (self))
    return FALSE;
  copy_subfolder (self, old, WEIR_RECORD_RUNS, is_shared ? own : NULL);
  copy_subfolder (self, old, WEIR_RECORD_PARTS, NULL);

  /* The next reading then starts over, and writes every row and source that the record lacks. */
  weir_store_begin (self->store);
  weir_store_forget_positions (self->store, self->folder);
  g_clear_pointer (&self->sizes, g_hash_table_unref);
  return weir_store_commit (self->store, NULL);
}

static void
delete_lines (int dir)
{
  g_autoptr (GHashTable) names = weir_record_list (dir);
  GHashTableIter files;
  gpointer name;

  g_hash_table_iter_init (&files, names);
  while (g_hash_table_iter_next (&files, &name, NULL))
    unlinkat (dir, name, 0);
}

/* Only the names that Weir gives are deleted, so anything else keeps the folder there. */
static void
delete_record (WeirRecord *self)
{
  static const char *const subfolders[] = { WEIR_RECORD_RUNS, WEIR_RECORD_PARTS,
                                            WEIR_RECORD_CLAIMS };
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, TRUE);
  g_autofree char *path = g_build_filename (self->folder, WEIR_RECORD_FOLDER, NULL);

  if (dir < 0)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (subfolders); i++)
    {
      g_auto (WeirRecordFd) subfolder = weir_record_open (self, subfolders[i], FALSE);

      delete_lines (subfolder);
      for (char name[] = "0"; name[0] < '0' + N_CLAIM_FILES; name[0]++)
        unlinkat (subfolder, name, 0);
      unlinkat (dir, subfolders[i], AT_REMOVEDIR);
    }
  delete_lines (dir);
  unlinkat (dir, "README", 0);
  unlinkat (dir, ".gitignore", 0);
  rmdir (path);
}

static gboolean
has_everything (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  gboolean is_whole;

  weir_record_flush (self);
  weir_store_begin (self->store);
  is_whole = weir_store_get_position (self->store, self->folder, WHOLE_RECORD) > 0;
  return weir_store_commit (self->store, NULL) && is_whole;
}

void
weir_record_take_over (WeirRecord *self, WeirRecord *old, const char *folder)
{
  gboolean is_shared = old->folder == NULL || tells_of_other_files (old);

  if (is_shared && old->folder != NULL)
    forget_moved_sources (old, folder);
  if (!copy_from (self, old, is_shared))
    return;
  weir_record_catch_up (self, NULL);
  if (has_everything (self) && !is_shared)
    delete_record (old);
}
