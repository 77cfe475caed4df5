#include "config.h"

#include "weir-row-dialogs.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-text-dialog.h"
#include "weir-text.h"
#include "weir-url.h"

/* A Change sets one detail of one row. It is reference-counted. */
typedef struct
{
  WeirWorkspace *workspace; /* (owned) */
  char *text;               /* (owned) (nullable) */
  guint id;
  WeirEngineFunc apply;
} Change;

static void
change_clear (gpointer data)
{
  Change *change = data;

  g_object_unref (change->workspace);
  g_free (change->text);
}

static void
change_unref (gpointer change)
{
  g_rc_box_release_full (change, change_clear);
}

static void
on_changed (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (WeirImportReport) report = weir_engine_import_finish (WEIR_ENGINE (engine), result);

  if (report->error != NULL)
    weir_workspace_report_problem (workspace, report->error->message);
  else
    weir_workspace_notify (workspace, _ ("Link changed"));
}

static void
change_link (WeirEngine *engine, gpointer data)
{
  Change *change = data;
  const char *urls[] = { change->text, NULL };

  weir_engine_import_async (engine, &(WeirImport){ .urls = urls, .replaces = change->id }, NULL,
                            on_changed, g_object_ref (change->workspace));
}

static void
on_answered (const char *text, gpointer user_data)
{
  Change *change = user_data;

  g_free (change->text);
  change->text = g_strdup (text);
  weir_workspace_request (change->workspace, change->apply, g_rc_box_acquire (change),
                          change_unref);
}

static void
ask (GtkWidget *parent,
     WeirWorkspace *workspace,
     const WeirFile *file,
     const WeirTextDialog *dialog,
     WeirEngineFunc apply)
{
  Change change = {
    .workspace = g_object_ref (workspace), .text = NULL, .id = file->id, .apply = apply
  };

  weir_text_dialog_present (parent, dialog, on_answered, g_rc_box_dup (sizeof change, &change),
                            change_unref);
}

static gboolean
check_link (const char *text, gpointer unused, GError **error)
{
  return weir_url_check (text, error);
}

void
weir_row_dialogs_change_link (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file)
{
  g_autofree char *bare = weir_url_strip_login (file->links.url);
  g_autofree char *shown = g_utf8_make_valid (bare, -1);
  WeirTextDialog dialog = { .heading = _ ("Change Link"),
                            .body =
                                _ ("What has been fetched is kept if the file is still the same."),
                            .label = _ ("Link"),
                            .text = shown,
                            .button = _ ("C_hange"),
                            .check = check_link };

  ask (parent, workspace, file, &dialog, change_link);
}

/* Refuses any name that Weir would have to alter before it could save the file. */
static gboolean
check_name (const char *text, gpointer unused, GError **error)
{
  g_autofree char *safe = weir_file_name_choose (
      &(WeirFileNameHints){ .url = "http://host/name", .listed_name = text }, ".part");

  if (!g_str_equal (safe, text))
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                 _ ("That cannot be a file’s name. Try “%s”."), safe);
  return g_str_equal (safe, text);
}

static void
set_name (WeirEngine *engine, gpointer data)
{
  Change *change = data;

  weir_engine_set_detail (engine, change->id, WEIR_DETAIL_NAME, change->text);
}

void
weir_row_dialogs_rename (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file)
{
  g_autofree char *title = weir_file_dup_title (file);
  g_autofree char *shown = weir_text_printable (title);
  WeirTextDialog dialog = { .heading = _ ("Rename"),
                            .body = _ ("The file will be saved under this name."),
                            .label = _ ("Name"),
                            .text = shown,
                            .button = _ ("_Rename"),
                            .check = check_name };

  ask (parent, workspace, file, &dialog, set_name);
}

/* Finds the checksum in text such as "sha256:…" or a whole line of md5sum's output. */
static char *
find_checksum (const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, " \t:=*", -1);
  char *checksum = NULL;

  for (GStrv word = words; *word != NULL && checksum == NULL; word++)
    checksum = weir_checksum_parse (*word);
  return checksum;
}

static gboolean
check_checksum (const char *text, gpointer unused, GError **error)
{
  g_autofree char *checksum = find_checksum (text);

  if (checksum == NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("That is no MD5, SHA-1, SHA-256, SHA-384 or SHA-512 in hexadecimal."));
  return checksum != NULL;
}

static void
set_checksum (WeirEngine *engine, gpointer data)
{
  Change *change = data;
  g_autofree char *checksum = find_checksum (change->text);

  weir_engine_set_detail (engine, change->id, WEIR_DETAIL_CHECKSUM, checksum);
}

void
weir_row_dialogs_set_checksum (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file)
{
  WeirTextDialog dialog = { .heading = _ ("Set Checksum"),
                            .body = _ ("The download fails unless the file matches it."),
                            .label = _ ("Checksum"),
                            .text = file->expected.checksum != NULL ? file->expected.checksum : "",
                            .button = _ ("_Set"),
                            .check = check_checksum };

  ask (parent, workspace, file, &dialog, set_checksum);
}
