#include "weir-moved-folder.h"

#include "weir-queries.h"
#include "weir-saved-file.h"
#include "weir-store-upkeep.h"
#include "weir-url.h"

/* The queue remembers a hash of its folder once all its files are there, so that the rows need not
 * be searched each time. */
#define FACT_FOLDER "folder"
#define MAX_EXAMPLES 64

typedef struct
{
  const char *from;    /* (unowned) */
  const char *to;      /* (unowned) */
  GPtrArray *examples; /* (unowned) */
} Move;

static gboolean
is_in (const WeirFile *file, const char *folder, const char *part_suffix)
{
  WeirFile there = *file;
  g_autofree char *part = g_strconcat (folder, "/", file->name, part_suffix, NULL);

  there.folder = (char *) folder;
  if (weir_state_is_saved (file->state))
    return weir_saved_file_look (&there) == WEIR_FOUND_UNCHANGED;
  return g_file_test (part, G_FILE_TEST_IS_REGULAR);
}

/* A folder has moved if some of the example files are unchanged in @folder, and none is at its
 * old place. */
static gboolean
has_moved (GPtrArray *examples, const char *folder, const char *part_suffix)
{
  gboolean found = FALSE;

  for (guint i = 0; i < examples->len; i++)
    {
      const WeirFile *file = examples->pdata[i];

      if (file->folder == NULL || is_in (file, file->folder, part_suffix))
        return FALSE;
      found = found || is_in (file, folder, part_suffix);
    }
  return found;
}

static void
find_folders (WeirStore *store, WeirSpan span, gpointer folders)
{
  weir_store_find_folders (store, span, folders);
}

static void
load_examples (WeirStore *store, WeirSpan span, gpointer user_data)
{
  Move *move = user_data;

  if (move->examples->len < MAX_EXAMPLES)
    weir_store_load_examples (store, span, move->from, move->examples);
}

static void
load_saved (WeirStore *store, WeirSpan span, gpointer user_data)
{
  Move *move = user_data;
  g_autoptr (GPtrArray) files = weir_files_new ();

  /* Every folder is another than "", so these are all of the list's rows that have a name. */
  if (move->examples->len == 0)
    weir_store_load_elsewhere (store, span, "", files);
  for (guint i = 0; i < files->len; i++)
    {
      const WeirFile *file = files->pdata[i];

      if (weir_file_has_saved_version (file) && g_str_equal (file->folder, move->from))
        g_ptr_array_add (move->examples, weir_file_copy (file));
    }
}

static void
move_rows (WeirStore *store, WeirSpan span, gpointer user_data)
{
  Move *move = user_data;

  weir_store_move_folder (store, span, move->from, move->to);
}

static gboolean
follow_from (
    WeirStore *store, Move move, const char *part_suffix, gboolean *is_left, GError **error)
{
  g_autoptr (GPtrArray) examples = move.examples = weir_files_new ();

  if (!weir_query_each_span (store, NULL, load_examples, &move, NULL, error))
    return FALSE;
  if (has_moved (examples, move.to, part_suffix))
    return weir_query_each_span (store, NULL, move_rows, &move, NULL, error);
  *is_left |= examples->len > 0;
  return TRUE;
}

gboolean
weir_moved_folder_follow (WeirStore *store,
                          const char *folder,
                          const char *part_suffix,
                          GError **error)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree const char **others = NULL;
  gboolean is_any_left = FALSE;
  gboolean same;

  weir_store_begin (store);
  same = folder == NULL || weir_store_get_fact (store, WEIR_FACT_MOVING) != 0 ||
         weir_store_get_fact (store, FACT_FOLDER) == (gint64) weir_url_hash (folder);
  if (!weir_store_commit (store, error))
    return FALSE;
  if (same)
    return TRUE;

  if (!weir_query_each_span (store, NULL, find_folders, folders, NULL, error))
    return FALSE;
  g_hash_table_remove (folders, folder);
  others = (const char **) g_hash_table_get_keys_as_array (folders, NULL);
  for (gsize i = 0; others[i] != NULL; i++)
    if (!follow_from (store, (Move){ .from = others[i], .to = folder }, part_suffix, &is_any_left,
                      error))
      return FALSE;

  weir_store_begin (store);
  weir_store_set_fact (store, FACT_FOLDER, is_any_left ? 0 : (gint64) weir_url_hash (folder));
  return weir_store_commit (store, error);
}

gboolean
weir_moved_folder_is_gone (WeirStore *store, const char *folder)
{
  g_autoptr (GPtrArray) files = weir_files_new ();
  Move move = { .from = folder, .examples = files };

  if (folder == NULL || g_file_test (folder, G_FILE_TEST_IS_DIR))
    return FALSE;
  weir_query_each_span (store, NULL, load_saved, &move, NULL, NULL);
  return files->len > 0;
}
