#include "config.h"

#include "weir-workspace.h"

#include <glib/gi18n-lib.h>

#include "weir-download-folder.h"
#include "weir-error.h"
#include "weir-row-feed.h"
#include "weir-sign-in-store.h"
#include "weir-standing.h"

#define UP_TO_DATE_KEY "up-to-date-at"

typedef struct
{
  WeirEngineFunc func;
  gpointer data; /* (owned) (nullable) */
  GDestroyNotify destroy;
} Request;

struct _WeirWorkspace
{
  GObject parent_instance;

  WeirSettings *settings; /* (owned) */
  char *queue_path;       /* (owned) (nullable) */
  WeirEngineGroup *group; /* (owned) (nullable) */
  WeirRowModel *model;    /* (owned) */
  WeirLog *log;           /* (owned) */
  WeirProgress *progress; /* (owned) */
  WeirEngine *engine;     /* (owned) (nullable) Set while the queue is open. */
  WeirRowFeed *feed;      /* (owned) (nullable) Set while the queue is open. */
  GQueue requests;
  gboolean closed;
  gboolean erased;
  gboolean unattended;
  gboolean counted; /* The engine has said how many rows there are. */

  char *folder;         /* (owned) (nullable) The last folder that passed the check. */
  char *checked_folder; /* (owned) (nullable) The last folder that was checked. */
  gboolean checking;
  guint hang_timer; /* The timer rings if the check takes too long. */

  WeirUndoFunc undo_func; /* (nullable) NULL if there is nothing to undo. */
  gpointer undo_data;     /* (owned) (nullable) */
  gboolean undo_until_start;
};

enum
{
  OPENED,
  OPEN_FAILED,
  UPDATING,
  STARTED,
  PROGRESS,
  FINISHED,
  FOLDER_NEEDED,
  PROBLEM,
  ADVICE,
  NOTICE,
  SETTLED,
  CLOSING,
  CLOSED,
  N_SIGNALS,
};

G_DEFINE_FINAL_TYPE (WeirWorkspace, weir_workspace, G_TYPE_OBJECT)

static guint signals[N_SIGNALS];

static void on_options_changed (WeirWorkspace *self);

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  if (request->destroy != NULL)
    request->destroy (request->data);
}

static void
serve_requests (WeirWorkspace *self)
{
  if (self->closed)
    g_queue_clear_full (&self->requests, request_free);
  while (self->engine != NULL && !self->checking && !weir_settings_is_loading (self->settings) &&
         weir_sign_in_store_is_loaded () && !g_queue_is_empty (&self->requests))
    {
      Request *request = g_queue_pop_head (&self->requests);

      request->func (self->engine, request->data);
      request_free (request);
    }
}

static gboolean
require_folder (WeirWorkspace *self)
{
  if (self->folder == NULL)
    g_signal_emit (self, signals[FOLDER_NEEDED], 0,
                   _ ("Weir needs a folder to save the files in."));
  return self->folder != NULL;
}

static void
start_all (WeirEngine *engine, gpointer self)
{
  if (!require_folder (self))
    return;
  weir_engine_start_all (engine);
  g_signal_emit (self, signals[STARTED], 0);
}

static void
start_waiting (WeirEngine *engine, gpointer self)
{
  if (!require_folder (self))
    return;
  weir_engine_start (engine);
  g_signal_emit (self, signals[STARTED], 0);
}

static void
start_rows (WeirEngine *engine, gpointer rows)
{
  weir_engine_change_rows (engine, WEIR_ROWS_START, rows);
}

/* Goes back to the previous folder. Requests to start are dropped, because they were meant for
 * the refused folder. */
static void
refuse_folder (WeirWorkspace *self, const char *message)
{
  for (GList *link = self->requests.head, *next; link != NULL; link = next)
    {
      const Request *request = link->data;

      next = link->next;
      if (request->func == start_all || request->func == start_rows ||
          request->func == start_waiting)
        {
          request_free (link->data);
          g_queue_delete_link (&self->requests, link);
        }
    }
  weir_settings_set_path (self->settings, "folder", self->folder);
  g_signal_emit (self, signals[FOLDER_NEEDED], 0, message);
}

static void
set_up_to_date_at (WeirWorkspace *self, gint64 time)
{
  if (time != weir_workspace_get_up_to_date_at (self))
    g_settings_set_int64 (weir_settings_get_keys_with (self->settings, UP_TO_DATE_KEY),
                          UP_TO_DATE_KEY, time);
}

static void
on_folder_checked (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) self = user_data;
  g_autoptr (GError) error = NULL;

  if (self->hang_timer == 0)
    weir_workspace_report_problem (self, NULL);
  g_clear_handle_id (&self->hang_timer, g_source_remove);
  if (weir_download_folder_check_finish (result, &error))
    {
      /* What a run has shown of one folder says nothing about another. */
      if (self->folder != NULL && !g_str_equal (self->folder, self->checked_folder))
        set_up_to_date_at (self, 0);
      g_free (self->folder);
      self->folder = g_strdup (self->checked_folder);
    }
  else if (!self->closed)
    refuse_folder (self, error->message);
  self->checking = FALSE;
  on_options_changed (self);
}

static gboolean
on_check_hanging (gpointer user_data)
{
  WeirWorkspace *self = user_data;
  g_autofree char *message = weir_error_describe_hang (self->checked_folder);

  self->hang_timer = 0;
  weir_workspace_report_problem (self, message);
  return G_SOURCE_REMOVE;
}

static void
check_folder (WeirWorkspace *self, const char *folder)
{
  if (self->checking || folder == NULL || g_strcmp0 (folder, self->checked_folder) == 0)
    return;
  g_free (self->checked_folder);
  self->checked_folder = g_strdup (folder);
  self->checking = TRUE;
  self->hang_timer =
      g_timeout_add_seconds (WEIR_FOLDER_HANG_TIME / G_TIME_SPAN_SECOND, on_check_hanging, self);
  weir_download_folder_check_async (folder, NULL, on_folder_checked, g_object_ref (self));
}

/* The engine keeps the folder that it has until another has passed the check. */
static void
apply_options (WeirWorkspace *self)
{
  g_autoptr (WeirOptions) options = weir_settings_dup_options (self->settings);

  if (self->engine == NULL)
    return;
  if (!weir_workspace_is_scratch (self))
    check_folder (self, options->folder);
  else if (self->folder == NULL)
    self->folder = g_strdup (options->folder);
  if (self->folder == NULL)
    return;
  g_free (options->folder);
  options->folder = g_strdup (self->folder);
  g_free (options->backup_folder);
  options->backup_folder = weir_settings_dup_backup_folder (self->settings, self->folder);
  options->no_proxy = weir_workspace_is_scratch (self);
  weir_engine_set_options (self->engine, options);
}

static void
on_options_changed (WeirWorkspace *self)
{
  apply_options (self);
  serve_requests (self);
}

static void
on_progress (WeirWorkspace *self, WeirProgress *progress)
{
  g_autoptr (WeirProgress) before = self->progress;

  self->progress = weir_progress_ref (progress);
  self->counted = TRUE;
  if (progress->total == 0 && before->total > 0)
    set_up_to_date_at (self, 0);
  g_signal_emit (self, signals[PROGRESS], 0, progress);
}

static void
on_finished (WeirWorkspace *self, const WeirSummary *summary)
{
  set_up_to_date_at (self, weir_standing_date_run (summary, self->progress->total,
                                                   weir_workspace_get_up_to_date_at (self),
                                                   g_get_real_time () / G_USEC_PER_SEC));
  if (summary->ending == WEIR_ENDING_FAIL_FAST)
    weir_workspace_advise_start (
        self, _ ("Stopped at the first failure, as set in Preferences. Start again to go on."));
  g_signal_emit (self, signals[FINISHED], 0, summary);
}

static void
on_closed (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) self = user_data;
  g_autoptr (GError) error = NULL;

  if (!weir_engine_close_finish (WEIR_ENGINE (engine), result, &error))
    g_printerr ("%s: %s\n", g_get_prgname (), error->message);
  g_object_unref (engine);
  g_signal_emit (self, signals[CLOSED], 0);
  g_application_release (g_application_get_default ());
}

/* Takes over the reference to @engine. */
static void
close_engine (WeirWorkspace *self, WeirEngine *engine)
{
  g_signal_handlers_disconnect_by_data (engine, self);
  g_signal_handlers_disconnect_by_data (engine, self->log);
  g_application_hold (g_application_get_default ());
  (self->erased ? weir_engine_erase_async : weir_engine_close_async) (engine, on_closed,
                                                                      g_object_ref (self));
}

static void
adopt_engine (WeirWorkspace *self, WeirEngine *engine)
{
  self->engine = engine;
  self->feed = weir_row_feed_new (engine, self->model);
  g_signal_connect_swapped (engine, "events", G_CALLBACK (weir_log_append), self->log);
  g_signal_connect_swapped (engine, "progress", G_CALLBACK (on_progress), self);
  g_signal_connect_swapped (engine, "problem", G_CALLBACK (weir_workspace_report_problem), self);
  g_signal_connect_swapped (engine, "finished", G_CALLBACK (on_finished), self);
  g_signal_emit (self, signals[OPENED], 0, engine);
  on_options_changed (self);
}

static void
on_update (double fraction, gpointer self)
{
  g_signal_emit (self, signals[UPDATING], 0, fraction);
}

static void
on_opened (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) self = user_data;
  g_autoptr (GError) error = NULL;
  WeirEngine *engine = weir_engine_open_finish (result, &error);

  on_update (1, self);
  if (engine == NULL)
    g_signal_emit (self, signals[OPEN_FAILED], 0, error->message);
  else if (self->closed)
    close_engine (self, engine);
  else
    adopt_engine (self, engine);
  g_application_release (g_application_get_default ());
}

static void
weir_workspace_finalize (GObject *object)
{
  WeirWorkspace *self = WEIR_WORKSPACE (object);

  g_object_unref (self->settings);
  g_object_unref (self->model);
  g_object_unref (self->log);
  weir_progress_unref (self->progress);
  g_clear_pointer (&self->group, weir_engine_group_unref);
  g_free (self->queue_path);
  g_free (self->folder);
  g_free (self->checked_folder);
  G_OBJECT_CLASS (weir_workspace_parent_class)->finalize (object);
}

static guint
new_signal (const char *name, guint n_parameters, GType first, GType second)
{
  return g_signal_newv (name, WEIR_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, NULL, NULL, NULL, NULL,
                        G_TYPE_NONE, n_parameters, (GType[]){ first, second });
}

static void
weir_workspace_class_init (WeirWorkspaceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_workspace_finalize;

  signals[OPENED] = new_signal ("opened", 1, WEIR_TYPE_ENGINE, 0);
  signals[OPEN_FAILED] = new_signal ("open-failed", 1, G_TYPE_STRING, 0);
  signals[UPDATING] = new_signal ("updating", 1, G_TYPE_DOUBLE, 0);
  signals[STARTED] = new_signal ("started", 0, 0, 0);
  signals[PROGRESS] = new_signal ("progress", 1, WEIR_TYPE_PROGRESS, 0);
  signals[FINISHED] = new_signal ("finished", 1, WEIR_TYPE_SUMMARY, 0);
  signals[FOLDER_NEEDED] = new_signal ("folder-needed", 1, G_TYPE_STRING, 0);
  signals[PROBLEM] = new_signal ("problem", 1, G_TYPE_STRING, 0);
  signals[ADVICE] = new_signal ("advice", 1, G_TYPE_STRING, 0);
  signals[NOTICE] = new_signal ("notice", 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
  new_signal ("covered", 1, G_TYPE_BOOLEAN, 0);
  signals[SETTLED] = new_signal ("settled", 0, 0, 0);
  signals[CLOSING] = new_signal ("closing", 0, 0, 0);
  signals[CLOSED] = new_signal ("closed", 0, 0, 0);
}

static void
weir_workspace_init (WeirWorkspace *self)
{
  self->model = weir_row_model_new ();
  self->log = weir_log_new ();
  self->progress = weir_progress_new ();
}

WeirWorkspace *
weir_workspace_new (WeirSettings *settings, const char *queue_path, WeirEngineGroup *group)
{
  WeirWorkspace *self = g_object_new (WEIR_TYPE_WORKSPACE, NULL);

  self->settings = g_object_ref (settings);
  self->queue_path = g_strdup (queue_path);
  self->group = group != NULL ? weir_engine_group_ref (group) : NULL;
  g_signal_connect_object (weir_sign_in_store_get (), "loaded", G_CALLBACK (serve_requests), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (on_options_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}

void
weir_workspace_open (WeirWorkspace *self)
{
  g_autoptr (WeirOptions) options = weir_settings_dup_options (self->settings);

  /* The check starts first, so that it can tell the user if the opening hangs on the folder. */
  if (!weir_workspace_is_scratch (self))
    check_folder (self, options->folder);
  g_application_hold (g_application_get_default ());
  weir_engine_open_async (self->group, self->queue_path, WEIR_ENGINE_INTERACTIVE, options,
                          on_update, on_opened, g_object_ref (self));
}

void
weir_workspace_close (WeirWorkspace *self)
{
  g_signal_emit (self, signals[CLOSING], 0);
  self->closed = TRUE;
  serve_requests (self);
  g_clear_object (&self->feed);
  if (self->engine != NULL)
    close_engine (self, g_steal_pointer (&self->engine));
}

void
weir_workspace_erase (WeirWorkspace *self)
{
  self->erased = TRUE;
  weir_workspace_close (self);
  weir_settings_erase (self->settings);
}

gboolean
weir_workspace_is_empty (WeirWorkspace *self)
{
  return self->counted && self->progress->total == 0;
}

gboolean
weir_workspace_is_scratch (WeirWorkspace *self)
{
  return self->queue_path == NULL;
}

gboolean
weir_workspace_is_unattended (WeirWorkspace *self)
{
  return self->unattended;
}

void
weir_workspace_set_unattended (WeirWorkspace *self, gboolean unattended)
{
  self->unattended = unattended;
}

WeirSettings *
weir_workspace_get_settings (WeirWorkspace *self)
{
  return self->settings;
}

WeirRowModel *
weir_workspace_get_model (WeirWorkspace *self)
{
  return self->model;
}

WeirLog *
weir_workspace_get_log (WeirWorkspace *self)
{
  return self->log;
}

const WeirProgress *
weir_workspace_get_progress (WeirWorkspace *self)
{
  return self->progress;
}

gint64
weir_workspace_get_up_to_date_at (WeirWorkspace *self)
{
  return g_settings_get_int64 (weir_settings_get_keys_with (self->settings, UP_TO_DATE_KEY),
                               UP_TO_DATE_KEY);
}

void
weir_workspace_request (WeirWorkspace *self,
                        WeirEngineFunc func,
                        gpointer data,
                        GDestroyNotify destroy)
{
  Request request = { func, data, destroy };

  g_queue_push_tail (&self->requests, g_memdup2 (&request, sizeof request));
  serve_requests (self);
}

void
weir_workspace_start (WeirWorkspace *self)
{
  if (self->undo_until_start)
    weir_workspace_settle (self);
  weir_workspace_request (self, start_all, self, NULL);
}

void
weir_workspace_start_waiting (WeirWorkspace *self)
{
  weir_workspace_request (self, start_waiting, self, NULL);
}

void
weir_workspace_start_rows (WeirWorkspace *self, GArray *rows)
{
  if (self->undo_until_start)
    weir_workspace_settle (self);
  if (require_folder (self))
    weir_workspace_request (self, start_rows, g_array_ref (rows), (GDestroyNotify) g_array_unref);
}

void
weir_workspace_search (WeirWorkspace *self, const char *text)
{
  if (self->feed != NULL)
    weir_row_feed_search (self->feed, text);
}

void
weir_workspace_sort (WeirWorkspace *self, WeirSort sort, gboolean descending)
{
  if (self->feed != NULL)
    weir_row_feed_sort (self->feed, sort, descending);
}

void
weir_workspace_report_problem (WeirWorkspace *self, const char *message)
{
  g_signal_emit (self, signals[PROBLEM], 0, message);
}

void
weir_workspace_advise_start (WeirWorkspace *self, const char *message)
{
  g_signal_emit (self, signals[ADVICE], 0, message);
}

void
weir_workspace_notify (WeirWorkspace *self, const char *message)
{
  g_signal_emit (self, signals[NOTICE], 0, message, FALSE);
}

static void
decide (WeirWorkspace *self, gboolean undone)
{
  WeirUndoFunc func = self->undo_func;

  self->undo_func = NULL;
  if (func != NULL)
    func (self, undone, self->undo_data);
  g_signal_emit (self, signals[SETTLED], 0);
}

void
weir_workspace_offer_undo (WeirWorkspace *self,
                           const char *message,
                           WeirUndoFunc func,
                           gpointer data,
                           gboolean until_start)
{
  weir_workspace_settle (self);
  self->undo_func = func;
  self->undo_data = data;
  self->undo_until_start = until_start;
  weir_workspace_reword_undo (self, message);
}

void
weir_workspace_reword_undo (WeirWorkspace *self, const char *message)
{
  g_signal_emit (self, signals[NOTICE], 0, message, TRUE);
}

void
weir_workspace_undo (WeirWorkspace *self)
{
  decide (self, TRUE);
}

void
weir_workspace_settle (WeirWorkspace *self)
{
  decide (self, FALSE);
}
