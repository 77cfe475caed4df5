#include "weir-row-sign-in.h"

#include "weir-sign-in-dialog.h"
#include "weir-spans.h"
#include "weir-url.h"

#define UNAUTHORIZED 401
#define FORBIDDEN 403

/* A request is reference-counted. */
typedef struct
{
  GtkWidget *parent;        /* (owned) */
  WeirWorkspace *workspace; /* (owned) */
  guint id;
  char *host; /* (owned) (nullable) The host is NULL until the row has been loaded. */
} Request;

gboolean
weir_row_sign_in_may_help (WeirCause cause)
{
  return cause == WEIR_CAUSE_SIGN_IN || cause == WEIR_CAUSE_FORBIDDEN ||
         cause == WEIR_CAUSE_WRONG_CONTENT;
}

static void
request_clear (gpointer data)
{
  Request *request = data;

  g_object_unref (request->parent);
  g_object_unref (request->workspace);
  g_free (request->host);
}

static void
request_unref (gpointer request)
{
  g_rc_box_release_full (request, request_clear);
}

static void
on_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (GArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (rows == NULL || rows->len == 0)
    return;
  weir_workspace_change_rows (workspace, WEIR_ROWS_RETRY, rows);
  weir_workspace_start_rows (workspace, rows);
}

static void
retry_host (WeirEngine *engine, gpointer data)
{
  const Request *request = data;

  for (WeirCause cause = 0; cause < WEIR_N_CAUSES; cause++)
    if (weir_row_sign_in_may_help (cause))
      {
        g_autofree char *search =
            g_strdup_printf ("cause:%s host:%s", weir_cause_get_name (cause), request->host);

        weir_engine_search_async (engine, search, NULL, on_found,
                                  g_object_ref (request->workspace));
      }
}

static void
go_on (Request *request)
{
  weir_workspace_request (request->workspace, retry_host, g_rc_box_acquire (request),
                          request_unref);
}

static void
on_response (GtkWidget *dialog, const char *response, gpointer request)
{
  if (weir_sign_in_dialog_conclude (dialog, response))
    go_on (request);
}

/* A 403 comes from the end of the redirects. A sign-in page there speaks for their start. */
static WeirUrl *
find_refuser (const WeirFile *file)
{
  return weir_url_parse (file->last.status == FORBIDDEN && file->last.final_url != NULL
                             ? file->last.final_url
                             : file->links.url,
                         NULL);
}

static void
ask (Request *request, const WeirFile *file)
{
  g_autoptr (WeirUrl) url = find_refuser (file);
  g_autofree char *origin = url != NULL ? weir_url_dup_origin (url) : NULL;
  GtkWidget *dialog;

  request->host = weir_url_dup_host (file->links.url);
  /* A server that has asked a question asks it again, and so says what it wants. */
  if (origin == NULL || file->last.status == UNAUTHORIZED || !g_str_has_prefix (origin, "http"))
    {
      go_on (request);
      return;
    }
  dialog = weir_sign_in_dialog_present_after_failure (request->parent, origin);
  g_object_set_data_full (G_OBJECT (dialog), "weir-request", g_rc_box_acquire (request),
                          request_unref);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), request);
}

static void
on_loaded (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Request *request = user_data;
  g_autoptr (GPtrArray) files = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (files != NULL && files->len > 0 && gtk_widget_get_root (request->parent) != NULL)
    ask (request, files->pdata[0]);
  request_unref (request);
}

static void
load_row (WeirEngine *engine, gpointer request)
{
  g_autoptr (GArray) rows = weir_spans_new ();

  weir_spans_add (rows, ((Request *) request)->id, 0);
  weir_engine_load_rows_async (engine, rows, NULL, on_loaded, g_rc_box_acquire (request));
}

void
weir_row_sign_in_begin (GtkWidget *parent, WeirWorkspace *workspace, guint id)
{
  Request request = { .parent = g_object_ref (parent),
                      .workspace = g_object_ref (workspace),
                      .id = id };

  weir_workspace_request (workspace, load_row, g_rc_box_dup (sizeof request, &request),
                          request_unref);
}
