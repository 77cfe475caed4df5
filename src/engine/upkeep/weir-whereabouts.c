#include "config.h"

#include "weir-whereabouts.h"

#include <glib/gi18n-lib.h>

#include "weir-file-system.h"
#include "weir-moved-folder.h"
#include "weir-mover.h"
#include "weir-queries.h"
#include "weir-record-line.h"
#include "weir-saved-file.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"
#include "weir-url.h"

/* The fact is a hash of the folder that the user has accepted without the list's other files. */
#define FACT_ACCEPTED "accepted folder"

/* Strays are the list's rows that have a name in another folder. */
typedef struct
{
  const char *folder; /* (unowned) */
  GHashTable *ids;    /* (owned) Maps what identify() returns to a row's id. */
  char *saved_in;     /* (owned) (nullable) One of the rows has a saved file in this folder. */
} Strays;

static void
strays_clear (Strays *strays)
{
  g_clear_pointer (&strays->ids, g_hash_table_unref);
  g_free (strays->saved_in);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Strays, strays_clear)

static guint64
identify (const WeirFile *file)
{
  return weir_record_line_identify (file) + file->expected.source;
}

static gboolean
has_file (const WeirFile *file)
{
  return weir_file_has_saved_version (file) || file->saved.contested != NULL;
}

static void
add_strays (WeirStore *store, WeirSpan span, gpointer data)
{
  Strays *strays = data;
  g_autoptr (GPtrArray) files = weir_files_new ();

  weir_store_load_elsewhere (store, span, strays->folder, files);
  for (guint i = 0; i < files->len; i++)
    {
      const WeirFile *file = files->pdata[i];
      guint64 key = identify (file);

      g_hash_table_insert (strays->ids, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (file->id));
      if (strays->saved_in == NULL && has_file (file))
        strays->saved_in = g_strdup (file->folder);
    }
}

static gboolean
find_strays (WeirIntake *intake, Strays *strays, GError **error)
{
  strays->folder = intake->options->folder;
  strays->ids = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  return weir_intake_commit (intake, error) &&
         weir_query_each_span (intake->tools->store, NULL, add_strays, strays, intake->cancellable,
                               error);
}

static WeirFile *
load_row (WeirStore *store, guint id, gboolean *listed)
{
  WeirFile *file = weir_store_get (store, id);

  *listed = file != NULL;
  return *listed ? file : weir_store_get_remembered (store, id);
}

/* The stray keeps its place in the list, and its link, which may have what the record leaves out.
 */
static void
replace_stray (WeirStore *store, guint stray_id, guint twin_id)
{
  gboolean listed;
  g_autoptr (WeirFile) twin = load_row (store, twin_id, &listed);
  g_autoptr (WeirFile) stray = load_row (store, stray_id, &listed);

  if (twin == NULL || stray == NULL || weir_state_is_unsettled (twin->state) ||
      weir_state_is_unsettled (stray->state))
    return;
  weir_store_delete (store, listed ? twin : stray);
  if (!listed)
    return;
  twin->id = stray->id;
  g_free (twin->links.url);
  g_free (twin->links.mirrors);
  twin->links.url = g_strdup (stray->links.url);
  twin->links.mirrors = g_strdup (stray->links.mirrors);
  weir_store_overwrite (store, stray, twin);
}

/* The record has been read, so each file that it tells of has a row beside the stray's. */
static gboolean
adopt_twins (WeirIntake *intake, GError **error)
{
  g_auto (Strays) strays = { 0 };

  if (!find_strays (intake, &strays, error))
    return FALSE;
  for (guint id = 1; id <= intake->last_old_id && g_hash_table_size (strays.ids) > 0; id++)
    {
      gboolean listed;
      g_autoptr (WeirFile) twin = load_row (weir_intake_begin_batch (intake), id, &listed);
      guint64 key = twin != NULL ? identify (twin) : 0;
      guint stray_id = GPOINTER_TO_UINT (g_hash_table_lookup (strays.ids, &key));

      if (twin != NULL && stray_id != 0 && has_file (twin) &&
          g_strcmp0 (twin->folder, strays.folder) == 0)
        {
          if (!weir_intake_commit (intake, error))
            return FALSE;
          if (weir_saved_file_look (twin) != WEIR_FOUND_MISSING)
            replace_stray (weir_intake_begin_batch (intake), stray_id, id);
        }
      if (!weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return weir_intake_commit (intake, error);
}

static gboolean
fail_as_gone (const char *folder, GError **error)
{
  g_autofree char *shown = g_filename_display_name (folder);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
               _ ("The folder “%s” is gone. Bring it back, or choose where it is now."), shown);
  return FALSE;
}

gboolean
weir_whereabouts_check_folder (WeirIntake *intake, GError **error)
{
  const char *folder = intake->options->folder;

  if (!weir_intake_commit (intake, error))
    return FALSE;
  return !weir_moved_folder_is_gone (intake->tools->store, folder) || fail_as_gone (folder, error);
}

/* What the user has accepted holds only until the list is seen with another folder. */
static gboolean
is_accepted (WeirIntake *intake)
{
  const char *folder = intake->options->folder;
  WeirStore *store = weir_intake_begin_batch (intake);
  gint64 accepted = weir_store_get_fact (store, FACT_ACCEPTED);

  if (folder != NULL && accepted == (gint64) weir_url_hash (folder))
    return TRUE;
  if (accepted != 0)
    weir_store_set_fact (store, FACT_ACCEPTED, 0);
  return FALSE;
}

gboolean
weir_whereabouts_find (WeirIntake *intake, GError **error)
{
  is_accepted (intake);
  return weir_whereabouts_check_folder (intake, error) &&
         (weir_mover_is_unfinished (intake->tools->store) || adopt_twins (intake, error)) &&
         weir_mover_count (intake, error);
}

gboolean
weir_whereabouts_require (WeirIntake *intake, GError **error)
{
  const char *folder = intake->options->folder;
  g_auto (Strays) strays = { 0 };

  if (folder == NULL)
    return TRUE;
  if (!weir_whereabouts_find (intake, error))
    return FALSE;
  if (is_accepted (intake))
    return TRUE;
  if (!find_strays (intake, &strays, error))
    return FALSE;
  if (strays.saved_in == NULL)
    return TRUE;
  if (intake->report->findings.move.files == 0)
    return fail_as_gone (strays.saved_in, error);
  g_set_error_literal (
      error, G_IO_ERROR, G_IO_ERROR_PENDING,
      _ ("The list’s files are still in its previous folder. Move them, or choose to leave them there."));
  return FALSE;
}

gboolean
weir_whereabouts_accept (WeirIntake *intake, GError **error)
{
  const char *folder = intake->options->folder;

  if (folder == NULL)
    return TRUE;
  g_mkdir_with_parents (folder, 0777);
  if (!weir_file_system_check_folder (folder, 0, error))
    return FALSE;
  weir_store_set_fact (weir_intake_begin_batch (intake), FACT_ACCEPTED,
                       (gint64) weir_url_hash (folder));
  return TRUE;
}

gboolean
weir_whereabouts_is_obstacle (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND) ||
         g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PENDING);
}
