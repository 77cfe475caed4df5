#include "weir-row-sign-in.h"

#include "weir-sign-in-dialog.h"
#include "weir-sign-in-store.h"
#include "weir-spans.h"
#include "weir-url.h"

#define UNAUTHORIZED 401
#define FORBIDDEN 403

/* A workspace has the WeirPurpose of its incomplete update or check under this key. */
#define INCOMPLETE "weir-incomplete-update"

/* A request is reference-counted. */
typedef struct
{
  GtkWidget *parent;        /* (owned) */
  WeirWorkspace *workspace; /* (owned) */
  guint id;
  char *host;             /* (owned) (nullable) The host is NULL until the row has been loaded. */
  WeirSignInRowFunc func; /* (nullable) */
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

/* Calls @callback with a reference to @workspace for each cause that a sign-in may help. */
static void
search_host (WeirEngine *engine,
             WeirWorkspace *workspace,
             const char *host,
             GAsyncReadyCallback callback)
{
  for (WeirCause cause = 0; cause < WEIR_N_CAUSES; cause++)
    if (weir_row_sign_in_may_help (cause))
      {
        g_autofree char *search =
            g_strdup_printf ("cause:%s host:%s", weir_cause_get_name (cause), host);

        weir_engine_search_async (engine, search, NULL, callback, g_object_ref (workspace));
      }
}

/* Retrying only the failed rows would list a source again, and check none of its saved files. */
static gboolean
continue_update (WeirEngine *engine, WeirWorkspace *workspace)
{
  g_autofree WeirPurpose *purpose = g_object_steal_data (G_OBJECT (workspace), INCOMPLETE);

  if (purpose == NULL)
    return FALSE;
  /* The warning about the listing that failed is out of date now. */
  g_signal_emit_by_name (workspace, "problem", NULL);
  weir_engine_start_for (engine, *purpose);
  return TRUE;
}

static void
retry_host (WeirEngine *engine, gpointer data)
{
  const Request *request = data;

  if (!continue_update (engine, request->workspace))
    search_host (engine, request->workspace, request->host, on_found);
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

/* ---- Finding a row that needs a login ---- */

static void
on_first_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  Request *request = user_data;
  g_autoptr (GArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (rows != NULL && gtk_widget_get_root (request->parent) != NULL)
    request->func (request->parent, rows->len > 0 ? g_array_index (rows, WeirSpan, 0).first : 0);
  request_unref (request);
}

static void
find_first (WeirEngine *engine, gpointer request)
{
  weir_engine_search_async (engine, "cause:sign-in", NULL, on_first_found,
                            g_rc_box_acquire (request));
}

void
weir_row_sign_in_find (GtkWidget *widget, WeirWorkspace *workspace, WeirSignInRowFunc func)
{
  Request request = { .parent = g_object_ref (widget),
                      .workspace = g_object_ref (workspace),
                      .func = func };

  weir_workspace_request (workspace, find_first, g_rc_box_dup (sizeof request, &request),
                          request_unref);
}

/* ---- Continuing an update ---- */

typedef struct
{
  WeirWorkspace *workspace; /* (unowned) The workspace holds the request. */
  char *host;               /* (owned) */
} NewSignIn;

static void
new_sign_in_free (gpointer data)
{
  g_autofree NewSignIn *sign_in = data;

  g_free (sign_in->host);
}

static void
continue_if_idle (WeirEngine *engine, gpointer workspace)
{
  if (weir_workspace_get_progress (workspace)->state == WEIR_RUN_IDLE)
    continue_update (engine, workspace);
}

static void
on_refused_found (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (GArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (rows != NULL && rows->len > 0)
    weir_workspace_request (workspace, continue_if_idle, workspace, NULL);
}

static void
find_refused (WeirEngine *engine, gpointer data)
{
  const NewSignIn *sign_in = data;

  search_host (engine, sign_in->workspace, sign_in->host, on_refused_found);
}

static void
on_signed_in (WeirWorkspace *workspace, const WeirSignIn *answer)
{
  NewSignIn sign_in = { .workspace = workspace };

  if (g_object_get_data (G_OBJECT (workspace), INCOMPLETE) == NULL)
    return;
  sign_in.host = weir_url_dup_host (answer->origin);
  weir_workspace_request (workspace, find_refused, g_memdup2 (&sign_in, sizeof sign_in),
                          new_sign_in_free);
}

static void
on_finished (WeirWorkspace *workspace, const WeirSummary *summary)
{
  gboolean is_incomplete = !summary->is_complete && summary->ending == WEIR_ENDING_FINISHED;

  if (weir_purpose_seeks_changes (summary->purpose))
    g_object_set_data_full (
        G_OBJECT (workspace), INCOMPLETE,
        is_incomplete ? g_memdup2 (&summary->purpose, sizeof summary->purpose) : NULL, g_free);
}

void
weir_row_sign_in_attach (WeirWorkspace *workspace)
{
  g_signal_connect (workspace, "finished", G_CALLBACK (on_finished), NULL);
  g_signal_connect_object (weir_sign_in_store_get (), "added", G_CALLBACK (on_signed_in), workspace,
                           G_CONNECT_SWAPPED);
}
