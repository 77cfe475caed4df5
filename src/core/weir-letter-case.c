#include "weir-letter-case.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "weir-file-name.h"

/* This set has the folders that tell letter case apart. */
static GHashTable *folders;
static GMutex lock;

void
weir_letter_case_learn (const char *folder)
{
  g_autofree char *other_case = g_ascii_strup (WEIR_RECORD_FOLDER, -1);
  g_autofree char *path = g_build_filename (folder, other_case, NULL);
  GStatBuf status;
  gboolean matters = g_lstat (path, &status) != 0 && errno == ENOENT;

  g_mutex_lock (&lock);
  if (folders == NULL)
    folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (matters)
    g_hash_table_add (folders, g_strdup (folder));
  else
    g_hash_table_remove (folders, folder);
  g_mutex_unlock (&lock);
}

gboolean
weir_letter_case_matters (const char *folder)
{
  gboolean matters;

  g_mutex_lock (&lock);
  matters = folders != NULL && folder != NULL && g_hash_table_contains (folders, folder);
  g_mutex_unlock (&lock);
  return matters;
}
