#include "config.h"

#include "weir-change-link.h"

#include <glib/gi18n-lib.h>

#include "weir-text-question.h"
#include "weir-url.h"

/* Reference-counted. */
typedef struct
{
  WeirWorkspace *workspace; /* Owned, as is the next. */
  char *url;
  guint id;
} LinkChange;

static void
change_clear (gpointer data)
{
  LinkChange *change = data;

  g_object_unref (change->workspace);
  g_free (change->url);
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
  LinkChange *change = data;
  const char *urls[] = { change->url, NULL };

  weir_engine_import_async (engine, &(WeirImport){ .urls = urls, .replaces = change->id }, NULL,
                            on_changed, g_object_ref (change->workspace));
}

static void
on_answered (const char *text, gpointer user_data)
{
  LinkChange *change = user_data;

  g_free (change->url);
  change->url = g_strdup (text);
  weir_workspace_request (change->workspace, change_link, g_rc_box_acquire (change), change_unref);
}

void
weir_change_link_present (GtkWidget *parent, WeirWorkspace *workspace, const WeirFile *file)
{
  LinkChange change = { g_object_ref (workspace), NULL, file->id };
  g_autofree char *bare = weir_url_strip_login (file->links.url);
  g_autofree char *shown = g_utf8_make_valid (bare, -1);
  WeirTextQuestion question = {
    _ ("Change Link"), _ ("What has been fetched is kept if the file is still the same."),
    _ ("Link"),        shown,
    _ ("C_hange"),     weir_url_check
  };

  weir_text_question_present (parent, &question, on_answered, g_rc_box_dup (sizeof change, &change),
                              change_unref);
}
