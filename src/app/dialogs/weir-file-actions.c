#include "config.h"

#include "weir-file-actions.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-command-line.h"
#include "weir-compat.h"
#include "weir-file-notes.h"
#include "weir-row-set.h"

#define EXPORT_KEY "weir-export"

/* An import or an export that waits for the engine. A request is reference-counted. */
typedef struct
{
  WeirWorkspace *workspace; /* (owned) */
  char *path;               /* (owned) (nullable) NULL until the user has chosen a file. */
  GArray *rows;             /* (owned) (nullable) The rows to export, as WeirSpan. */
  guint count;
  WeirExport what;
} Request;

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_object_unref (request->workspace);
  g_free (request->path);
  g_clear_pointer (&request->rows, g_array_unref);
}

static void
request_unref (gpointer request)
{
  g_rc_box_release_full (request, request_clear);
}

static void
tell_outcome (WeirWorkspace *workspace, const GError *error, const char *success)
{
  if (error != NULL)
    weir_workspace_report_problem (workspace, error->message);
  else
    weir_workspace_notify (workspace, success);
}

static void
on_folder_chosen (GtkWidget *parent, const char *path, gpointer user_data)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "folder",
                                  g_variant_new_string (uri));
}

void
weir_file_actions_choose_folder (GtkWidget *parent, WeirWorkspace *workspace)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));

  weir_compat_choose (parent, WEIR_CHOOSE_FOLDER, _ ("Choose Where Files Go"), options->folder,
                      on_folder_chosen, NULL);
}

static void
on_checksums_loaded (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);
  g_autofree char *loaded = g_strdup_printf (
      ngettext ("%'u checksum loaded", "%'u checksums loaded", report->added), report->added);
  g_autofree char *mismatched = g_strdup_printf (
      ngettext (
          "%'u saved file does not match its checksum. Start fetches it again, and keeps the old one as “%s”.",
          "%'u saved files do not match their checksums. Start fetches them again, and keeps the old ones as “%s”.",
          report->mismatched),
      report->mismatched, "…" WEIR_SET_ASIDE_SUFFIX);

  tell_outcome (workspace, report->error, loaded);
  if (report->mismatched > 0)
    weir_workspace_advise_start (workspace, mismatched);
}

static void
load_checksums (WeirEngine *engine, gpointer data)
{
  Request *request = data;

  weir_engine_import_async (engine, &(WeirImport){ .path = request->path, .holds_checksums = TRUE },
                            NULL, on_checksums_loaded, g_object_ref (request->workspace));
}

static void
on_checksums_chosen (GtkWidget *parent, const char *path, gpointer workspace)
{
  Request request = { .workspace = g_object_ref (workspace), .path = g_strdup (path) };

  weir_workspace_request (workspace, load_checksums, g_rc_box_dup (sizeof request, &request),
                          request_unref);
}

void
weir_file_actions_load_checksums (GtkWidget *parent, WeirWorkspace *workspace)
{
  weir_compat_choose (parent, WEIR_CHOOSE_FILE, _ ("Load Checksums"), NULL, on_checksums_chosen,
                      workspace);
}

char *
weir_file_actions_describe_export (guint count)
{
  return g_strdup_printf (ngettext ("%'u row exported", "%'u rows exported", count), count);
}

static void
on_exported (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Request *export = user_data;
  g_autofree char *success = weir_file_actions_describe_export (export->count);
  g_autoptr (GError) error = NULL;

  weir_engine_export_finish (WEIR_ENGINE (engine), result, &error);
  tell_outcome (export->workspace, error, success);
  request_unref (export);
}

static void
export_rows (WeirEngine *engine, gpointer data)
{
  Request *export = data;

  weir_engine_export_async (engine, export->what, export->rows, export->path, on_exported,
                            g_rc_box_acquire (export));
}

static void
on_export_chosen (GtkWidget *parent, const char *path, gpointer unused)
{
  Request *export = g_object_steal_data (G_OBJECT (parent), EXPORT_KEY);

  if (export == NULL)
    return;
  export->path = g_strdup (path);
  weir_workspace_request (export->workspace, export_rows, export, request_unref);
}

void
weir_file_actions_export (GtkWidget *parent,
                          WeirWorkspace *workspace,
                          WeirExport what,
                          const GtkBitset *rows)
{
  static const char *const words[][2] = {
    [WEIR_EXPORT_URLS] = { N_ ("Export URLs"), WEIR_URLS_FILE },
    [WEIR_EXPORT_FAILED] = { N_ ("Export Failed URLs"),
                             /* Translators: a file name. */
                             N_ ("failed.txt") },
    [WEIR_EXPORT_REPORT] = { N_ ("Export Report"),
                             /* Translators: a file name. */
                             N_ ("report.csv") },
  };
  g_autoptr (GtkBitset) wanted = gtk_bitset_copy (rows);
  Request export = { .workspace = g_object_ref (workspace), .what = what };

  if (what == WEIR_EXPORT_FAILED)
    gtk_bitset_intersect (
        wanted, weir_row_model_get_rows (weir_workspace_get_model (workspace), WEIR_FILTER_FAILED));
  export.count = gtk_bitset_get_size (wanted);
  export.rows = weir_row_set_to_spans (wanted);

  /* The file chooser makes no call when it is cancelled, so @parent owns the request until a
   * file is chosen. */
  g_object_set_data_full (G_OBJECT (parent), EXPORT_KEY, g_rc_box_dup (sizeof export, &export),
                          request_unref);
  weir_compat_choose (parent, WEIR_CHOOSE_NEW_FILE, _ (words[what][0]), _ (words[what][1]),
                      on_export_chosen, NULL);
}

/* The record knows a source once it has been listed, and a link once its file is saved. */
static gboolean
is_recorded (WeirWorkspace *workspace, const WeirOptions *options, const WeirOrigins *origins)
{
  const WeirProgress *progress = weir_workspace_get_progress (workspace);

  return options->record != WEIR_RECORD_READ_ONLY && progress->done > 0 &&
         progress->done + (origins->urls->len == 0 ? progress->failed : 0) == progress->total;
}

static void
on_origins_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirOrigins) origins = weir_engine_query_finish (WEIR_ENGINE (engine), result, &error);
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));
  g_autofree char *command = NULL;
  gboolean needs_file = FALSE;

  if (origins != NULL)
    {
      command = weir_command_line_new (options, origins, is_recorded (workspace, options, origins),
                                       &needs_file);
      gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), command);
    }
  tell_outcome (workspace, error,
                needs_file ? _ ("Command copied. Export URLs makes the file that it reads.")
                           : _ ("Command copied"));
}

static void
find_origins (WeirEngine *engine, gpointer workspace)
{
  weir_engine_find_origins_async (engine, on_origins_found, g_object_ref (workspace));
}

void
weir_file_actions_copy_command (GtkWidget *parent, WeirWorkspace *workspace)
{
  weir_workspace_request (workspace, find_origins, workspace, NULL);
}

static void
on_log_saved (GObject *file, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (GError) error = NULL;

  g_file_replace_contents_finish (G_FILE (file), result, NULL, &error);
  tell_outcome (workspace, error, _ ("Log saved"));
}

static void
on_log_chosen (GtkWidget *parent, const char *path, gpointer workspace)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  char *text = weir_log_dup_text (weir_workspace_get_log (workspace));
  g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

  g_file_replace_contents_bytes_async (file, bytes, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                       on_log_saved, g_object_ref (workspace));
}

void
weir_file_actions_save_log (GtkWidget *parent, WeirWorkspace *workspace)
{
  weir_compat_choose (parent, WEIR_CHOOSE_NEW_FILE, _ ("Save Log"), "weir.log", on_log_chosen,
                      workspace);
}
