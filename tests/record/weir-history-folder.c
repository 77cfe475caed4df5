/* This file reads and changes a history's folder behind Weir's back. */

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "weir-history.h"

static int
compare_names (gconstpointer first, gconstpointer second)
{
  return strcmp (*(char *const *) first, *(char *const *) second);
}

/* Returns the relative paths of all files below @top, in order. */
static GPtrArray *
list_tree (const char *top)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_strdup (""));
  for (guint i = 0; i < folders->len; i++)
    {
      g_autofree char *folder = g_build_filename (top, folders->pdata[i], NULL);
      g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        {
          g_autofree char *path = g_build_filename (folder, name, NULL);

          g_ptr_array_add (g_file_test (path, G_FILE_TEST_IS_DIR) ? folders : names,
                           g_build_filename (folders->pdata[i], name, NULL));
        }
    }
  g_ptr_array_sort (names, compare_names);
  return names;
}

GHashTable *
weir_history_read_folder (const WeirHistory *self, const char *folder)
{
  GHashTable *files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) names = list_tree (folder);

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (folder, names->pdata[i], NULL);
      g_autofree char *text = NULL;
      WeirContent *found = NULL;
      gsize size;

      if (g_str_has_prefix (names->pdata[i], ".weir/"))
        continue;
      g_assert_true (g_file_get_contents (path, &text, &size, NULL));
      for (guint j = 0; j < self->contents->len && size == strlen (text); j++)
        if (g_str_equal (((WeirContent *) self->contents->pdata[j])->text, text))
          found = self->contents->pdata[j];
      g_hash_table_insert (files, g_strdup (names->pdata[i]), found);
    }
  return files;
}

GPtrArray *
weir_history_sort_names (GHashTable *files)
{
  GPtrArray *names = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer name;

  g_hash_table_iter_init (&iter, files);
  while (g_hash_table_iter_next (&iter, &name, NULL))
    g_ptr_array_add (names, name);
  g_ptr_array_sort (names, compare_names);
  return names;
}

void
weir_history_write_file (const char *path, const char *bytes, gssize size, gint64 time)
{
  g_autofree char *parent = g_path_get_dirname (path);
  struct timespec times[] = { { .tv_sec = time }, { .tv_sec = time } };

  g_assert_no_errno (g_mkdir_with_parents (parent, 0777));
  g_assert_true (
      g_file_set_contents_full (path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL));
  g_assert_no_errno (utimensat (AT_FDCWD, path, times, 0));
}

void
weir_history_copy_tree (WeirHistory *self, const char *from, const char *to, gboolean keeps_times)
{
  g_autoptr (GPtrArray) names = list_tree (from);

  g_assert_no_errno (g_mkdir_with_parents (to, 0777));
  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *source = g_build_filename (from, names->pdata[i], NULL);
      g_autofree char *target = g_build_filename (to, names->pdata[i], NULL);
      g_autofree char *bytes = NULL;
      struct stat status;
      gsize size;

      g_assert_no_errno (stat (source, &status));
      g_assert_true (g_file_get_contents (source, &bytes, &size, NULL));
      weir_history_write_file (target, bytes, (gssize) size,
                               keeps_times ? status.st_mtime : weir_history_tick (self));
    }
}

static int
remove_one (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return remove (path);
}

void
weir_history_remove_tree (const char *path)
{
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    g_assert_no_errno (nftw (path, remove_one, 8, FTW_DEPTH | FTW_PHYS));
}
