/* The caller's side of the engine: it owns the thread and carries calls across to it. */

#include "config.h"

#include "weir-engine.h"

#include <glib/gi18n-lib.h>

#include "weir-export.h"
#include "weir-ftp-transport.h"
#include "weir-http-transport.h"
#include "weir-moved-folder.h"
#include "weir-process-limits.h"
#include "weir-queries.h"
#include "weir-runner.h"
#include "weir-series.h"
#include "weir-source.h"
#include "weir-transport-switch.h"
#include "weir-url.h"
#include "weir-worker.h"

#define PREVIEW_URLS 4

struct _WeirEngine
{
  GObject parent_instance;

  GThread *thread;      /* Owned. */
  WeirMailbox *mailbox; /* Owned: on the caller's context. */
  GTask *task;          /* Owned while it opens or closes. */
  gboolean is_open;     /* Until the call to close. */

  /* The thread's, and there for as long as it is open. */
  WeirRunner *runner;
  WeirMailbox *home;
  WeirStore *store;
  WeirWorker *page_worker; /* So that a long search does not hold up the rows in view. */
  WeirWorker *scan_worker;
};

enum
{
  EVENTS,
  ROWS_CHANGED,
  PROGRESS,
  LOGIN_NEEDED,
  PROBLEM,
  FINISHED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

static WeirSummary *
copy_summary (const WeirSummary *summary)
{
  return g_memdup2 (summary, sizeof *summary);
}

G_DEFINE_FINAL_TYPE (WeirEngine, weir_engine, G_TYPE_OBJECT)
G_DEFINE_BOXED_TYPE (WeirProgress, weir_progress, weir_progress_ref, weir_progress_unref)
G_DEFINE_BOXED_TYPE (WeirSummary, weir_summary, copy_summary, g_free)

/* ---- Crossing threads ---- */

typedef struct
{
  WeirRunner *runner;
  void (*plain) (WeirRunner *runner);
  void (*with_data) (WeirRunner *runner, gpointer data);
  gpointer data;
  GDestroyNotify destroy;
} Call;

static void
make_call (gpointer data)
{
  g_autofree Call *call = data;

  if (call->runner != NULL && call->plain != NULL)
    call->plain (call->runner);
  else if (call->runner != NULL)
    call->with_data (call->runner, call->data);

  if (call->destroy != NULL)
    call->destroy (call->data);
}

/* Has the runner called on its thread. Once the engine is closed, only the data is freed. */
static void
call_runner (WeirEngine *self, Call call)
{
  call.runner = self->is_open ? self->runner : NULL;
  if (self->is_open)
    weir_mailbox_post (self->home, make_call, g_memdup2 (&call, sizeof call));
  else
    make_call (g_memdup2 (&call, sizeof call));
}

/* NULL, with the error on its way, if the engine is closed. It takes over @data. */
static GTask *
new_task (WeirEngine *self,
          gpointer data,
          GDestroyNotify destroy,
          GCancellable *cancellable,
          GAsyncReadyCallback callback,
          gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_task_data (task, data, destroy);
  if (self->is_open)
    return g_steal_pointer (&task);

  g_task_return_new_error (task, G_IO_ERROR, G_IO_ERROR_CANCELLED, "%s", _ ("The queue is closed"));
  return NULL;
}

static void
emit_news (const WeirNews *news, gpointer self)
{
  if (news->events->len > 0)
    g_signal_emit (self, signals[EVENTS], 0, news->events);
  if (news->moves->len > 0)
    g_signal_emit (self, signals[ROWS_CHANGED], 0, news->moves);
  g_signal_emit (self, signals[PROGRESS], 0, news->progress);

  for (guint i = 0; i < news->logins->len; i++)
    {
      const WeirLoginRequest *login = &g_array_index (news->logins, WeirLoginRequest, i);

      g_signal_emit (self, signals[LOGIN_NEEDED], 0, login->origin, login->turned_down);
    }
  for (guint i = 0; i < news->problems->len; i++)
    g_signal_emit (self, signals[PROBLEM], 0, news->problems->pdata[i]);
  if (news->summary != NULL)
    g_signal_emit (self, signals[FINISHED], 0, news->summary);
}

/* ---- Opening and closing ---- */

typedef struct
{
  WeirEngine *engine;
  char *queue_path; /* Owned, as is the next. */
  WeirOptions *options;
  WeirEngineMode mode;
  WeirUpdateFunc on_update;
  gpointer user_data;
  int permille; /* Atomic. */
  GError *error;
} Opening;

static void
join_thread (WeirEngine *self)
{
  g_thread_join (g_steal_pointer (&self->thread));
  g_clear_pointer (&self->mailbox, weir_mailbox_free);
}

static void
tell_update (gpointer data)
{
  Opening *opening = data;

  opening->on_update (g_atomic_int_get (&opening->permille) / 1000.0, opening->user_data);
}

static void
on_migrating (double fraction, gpointer data)
{
  Opening *opening = data;

  g_atomic_int_set (&opening->permille, (int) (fraction * 1000));
  if (opening->on_update != NULL)
    weir_mailbox_post (opening->engine->mailbox, tell_update, opening);
}

static void
on_opened (gpointer data)
{
  g_autofree Opening *opening = data;
  WeirEngine *self = opening->engine;
  g_autoptr (GTask) task = g_steal_pointer (&self->task);

  g_free (opening->queue_path);
  weir_options_free (opening->options);

  self->is_open = opening->error == NULL;
  if (self->is_open)
    {
      g_task_return_pointer (task, self, g_object_unref);
      return;
    }

  join_thread (self);
  g_object_unref (self);
  g_task_return_error (task, opening->error);
}

static gboolean
return_closed (gpointer task)
{
  g_task_return_boolean (task, TRUE);
  return G_SOURCE_REMOVE;
}

static void
on_closed (gpointer data)
{
  WeirEngine *self = data;
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  g_autoptr (GSource) idle = g_idle_source_new ();

  join_thread (self);

  /* From an idle, which puts it behind the results that the workers have returned. */
  g_task_attach_source (task, idle, return_closed);
}

static void
serve (WeirEngine *self, Opening *opening, GMainContext *context)
{
  self->page_worker = weir_worker_new (self->home);
  self->scan_worker = weir_worker_new (self->home);
  weir_mailbox_post (self->mailbox, on_opened, opening);

  while (!weir_runner_is_closed (self->runner))
    g_main_context_iteration (context, TRUE);

  weir_worker_free (self->page_worker);
  weir_worker_free (self->scan_worker);
  weir_runner_free (self->runner);

  /* The transport lets go of its last requests from the main context. */
  while (g_main_context_iteration (context, FALSE))
    continue;
}

static WeirStore *
open_store (Opening *opening, char **notice)
{
  g_autofree char *part_suffix = weir_options_dup_part_suffix (opening->options);

  if (opening->queue_path != NULL && opening->options->queue_follows_folder)
    weir_moved_folder_bring_queue (opening->queue_path, opening->options->folder, part_suffix);
  return (weir_purpose_saves (opening->options->purpose) ? weir_store_open : weir_store_open_copy) (
      opening->queue_path, &(WeirMigrationWatch){ on_migrating, opening }, notice, &opening->error);
}

static gpointer
run_thread (gpointer data)
{
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GMainContextPusher) pusher = g_main_context_pusher_new (context);
  Opening *opening = data;
  WeirEngine *self = opening->engine;
  g_autofree char *notice = NULL;
  g_autoptr (WeirStore) store = open_store (opening, &notice);
  g_autoptr (WeirTransport) transport =
      weir_transport_switch_new (weir_http_transport_new (), weir_ftp_transport_new ());
  g_autoptr (WeirClock) clock = weir_clock_new ();
  g_autoptr (GRand) random = g_rand_new ();
  WeirRunnerSetup setup = { opening->mode,
                            store,
                            transport,
                            clock,
                            random,
                            weir_mailbox_new (context),
                            weir_publisher_new (self->mailbox, emit_news, self) };

  self->home = setup.home;
  self->store = store;
  if (notice != NULL)
    weir_publisher_add_problem (setup.publisher, notice);
  if (store != NULL)
    self->runner = weir_runner_new (&setup, opening->options, &opening->error);
  if (self->runner != NULL)
    serve (self, opening, context);

  weir_publisher_free (setup.publisher);
  weir_mailbox_free (setup.home);
  g_clear_pointer (&store, weir_store_free);
  if (self->runner != NULL)
    weir_mailbox_post (self->mailbox, on_closed, self);
  else
    weir_mailbox_post (self->mailbox, on_opened, opening);
  return NULL;
}

gboolean
weir_engine_prepare_process (GError **error)
{
  weir_http_transport_prepare_process ();
  return weir_process_limits_prepare (error);
}

void
weir_engine_open_async (const char *queue_path,
                        WeirEngineMode mode,
                        const WeirOptions *options,
                        WeirUpdateFunc on_update,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  WeirEngine *self = g_object_new (WEIR_TYPE_ENGINE, NULL);
  Opening opening = { self,     g_strdup (queue_path), weir_options_copy (options), mode, on_update,
                      user_data };

  self->task = g_task_new (NULL, NULL, callback, user_data);
  self->mailbox = weir_mailbox_new (g_task_get_context (self->task));
  self->thread = g_thread_new ("weir-engine", run_thread, g_memdup2 (&opening, sizeof opening));
}

WeirEngine *
weir_engine_open_finish (GAsyncResult *result, GError **error)
{
  WeirEngine *self = g_task_propagate_pointer (G_TASK (result), error);

  if (self != NULL)
    call_runner (self, (Call){ .plain = weir_runner_publish });
  return self;
}

void
weir_engine_close_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->is_open);

  self->task = g_task_new (self, NULL, callback, user_data);
  call_runner (self, (Call){ .plain = weir_runner_close });
  self->is_open = FALSE;
}

gboolean
weir_engine_close_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

/* ---- Steering ---- */

static void
set_options (WeirRunner *runner, gpointer options)
{
  weir_runner_set_options (runner, options);
}

void
weir_engine_set_options (WeirEngine *self, const WeirOptions *options)
{
  call_runner (self, (Call){ .with_data = set_options,
                             weir_options_copy (options),
                             (GDestroyNotify) weir_options_free });
}

static void
set_online (WeirRunner *runner, gpointer online)
{
  weir_runner_set_online (runner, *(gboolean *) online);
}

void
weir_engine_set_online (WeirEngine *self, gboolean online)
{
  call_runner (self, (Call){ .with_data = set_online, g_memdup2 (&online, sizeof online), g_free });
}

typedef struct
{
  char *origin;
  char *user;
  char *password;
} Login;

static void
free_login (gpointer data)
{
  g_autofree Login *login = data;

  g_free (login->origin);
  g_free (login->user);
  g_free (login->password);
}

static void
answer_login (WeirRunner *runner, gpointer data)
{
  const Login *login = data;

  weir_runner_answer_login (runner, login->origin, login->user, login->password);
}

void
weir_engine_answer_login (WeirEngine *self,
                          const char *origin,
                          const char *user,
                          const char *password)
{
  Login login = { g_strdup (origin), g_strdup (user), g_strdup (password) };

  call_runner (self,
               (Call){ .with_data = answer_login, g_memdup2 (&login, sizeof login), free_login });
}

void
weir_engine_start (WeirEngine *self)
{
  call_runner (self, (Call){ .plain = weir_runner_start });
}

void
weir_engine_start_all (WeirEngine *self)
{
  call_runner (self, (Call){ .plain = weir_runner_start_all });
}

static void
start_for (WeirRunner *runner, gpointer purpose)
{
  weir_runner_start_for (runner, *(WeirPurpose *) purpose);
}

void
weir_engine_start_for (WeirEngine *self, WeirPurpose purpose)
{
  call_runner (self,
               (Call){ .with_data = start_for, g_memdup2 (&purpose, sizeof purpose), g_free });
}

void
weir_engine_pause (WeirEngine *self)
{
  call_runner (self, (Call){ .plain = weir_runner_pause });
}

void
weir_engine_cancel (WeirEngine *self)
{
  call_runner (self, (Call){ .plain = weir_runner_cancel });
}

typedef struct
{
  WeirRowsChange change;
  GArray *rows; /* Nullable. */
} Change;

static void
free_change (gpointer data)
{
  g_autofree Change *change = data;

  g_clear_pointer (&change->rows, g_array_unref);
}

static void
change_rows (WeirRunner *runner, gpointer data)
{
  const Change *change = data;

  weir_runner_change_rows (runner, change->change, change->rows);
}

void
weir_engine_change_rows (WeirEngine *self, WeirRowsChange what, GArray *rows)
{
  Change change = { what, rows != NULL ? g_array_ref (rows) : NULL };

  call_runner (self,
               (Call){ .with_data = change_rows, g_memdup2 (&change, sizeof change), free_change });
}

/* ---- Imports ---- */

typedef struct
{
  GTask *task;
  WeirChore chore;
} Import;

static void
start_import (WeirRunner *runner, gpointer data)
{
  const Import *import = data;

  weir_runner_import (runner, import->task, import->chore);
}

static void
import_as (WeirEngine *self,
           WeirChore chore,
           const WeirImport *what,
           GCancellable *cancellable,
           GAsyncReadyCallback callback,
           gpointer user_data)
{
  Import import = { new_task (self, weir_import_copy (what), (GDestroyNotify) weir_import_free,
                              cancellable, callback, user_data),
                    chore };

  call_runner (self,
               (Call){ .with_data = start_import, g_memdup2 (&import, sizeof import), g_free });
}

void
weir_engine_import_async (WeirEngine *self,
                          const WeirImport *import,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  import_as (self, WEIR_CHORE_NONE, import, cancellable, callback, user_data);
}

void
weir_engine_do_chore_async (WeirEngine *self,
                            WeirChore chore,
                            const char *path,
                            GCancellable *cancellable,
                            GAsyncReadyCallback callback,
                            gpointer user_data)
{
  import_as (self, chore, &(WeirImport){ .path = path }, cancellable, callback, user_data);
}

WeirImportReport *
weir_engine_import_finish (WeirEngine *self, GAsyncResult *result)
{
  GError *error = NULL;
  WeirImportReport *report = g_task_propagate_pointer (G_TASK (result), &error);

  if (report == NULL)
    {
      report = weir_import_report_new ();
      report->error = error;
    }
  return report;
}

char *
weir_engine_dup_source_address (const char *text)
{
  g_autofree char *line = g_strstrip (g_strndup (text, strnlen (text, WEIR_MAX_URL_LENGTH + 1)));
  g_autofree char *doi = weir_url_dup_for_doi (line);

  if (doi != NULL)
    return g_steal_pointer (&doi);
  return strpbrk (line, " \t\r\n") == NULL && weir_source_is_possible (line)
             ? g_steal_pointer (&line)
             : NULL;
}

GStrv
weir_engine_preview_series (const char *pattern, guint *count, GError **error)
{
  g_autoptr (WeirSeries) series = weir_series_parse (pattern, error);
  GStrv urls;
  guint n;

  if (series == NULL)
    return NULL;

  *count = weir_series_get_count (series);
  n = MIN (*count, PREVIEW_URLS);
  urls = g_new0 (char *, n + 1);
  for (guint i = 0; i < n; i++)
    urls[i] = weir_series_dup_nth (series, i + 1 < n ? i : *count - 1);
  return urls;
}

/* ---- Reading the queue ---- */

static void
push (WeirWorker *worker, WeirCall work, GTask *task)
{
  if (task != NULL)
    weir_worker_push (worker, work, NULL, task);
}

static WeirStore *
get_store (GTask *task)
{
  return WEIR_ENGINE (g_task_get_source_object (task))->store;
}

/* Takes over all but @destroy. */
static void
return_pointer (GTask *task, gpointer result, GDestroyNotify destroy, GError *error)
{
  if (error == NULL)
    g_task_return_pointer (task, result, destroy);
  else
    g_task_return_error (task, error);
  g_object_unref (task);
}

static void
load_rows (gpointer task)
{
  GError *error = NULL;
  GPtrArray *files = weir_query_rows (get_store (task), g_task_get_task_data (task),
                                      g_task_get_cancellable (task), &error);

  return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_load_rows_async (WeirEngine *self,
                             GArray *rows,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data)
{
  push (self->page_worker, load_rows,
        new_task (self, g_array_ref (rows), (GDestroyNotify) g_array_unref, cancellable, callback,
                  user_data));
}

static void
load_partial (gpointer task)
{
  GError *error = NULL;
  GPtrArray *files =
      weir_query_partial (get_store (task), g_task_get_task_data (task), FALSE, NULL, &error);

  return_pointer (task, files, (GDestroyNotify) g_ptr_array_unref, error);
}

void
weir_engine_load_partial_async (WeirEngine *self,
                                GArray *rows,
                                GAsyncReadyCallback callback,
                                gpointer user_data)
{
  push (self->scan_worker, load_partial,
        new_task (self, g_array_ref (rows), (GDestroyNotify) g_array_unref, NULL, callback,
                  user_data));
}

GPtrArray *
weir_engine_load_rows_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
search (gpointer task)
{
  GError *error = NULL;
  GArray *found = weir_query_search (get_store (task), g_task_get_task_data (task),
                                     g_task_get_cancellable (task), &error);

  return_pointer (task, found, (GDestroyNotify) g_array_unref, error);
}

void
weir_engine_search_async (WeirEngine *self,
                          const char *text,
                          GCancellable *cancellable,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  push (self->scan_worker, search,
        new_task (self, g_strdup (text), g_free, cancellable, callback, user_data));
}

GArray *
weir_engine_search_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}

static void
export_failed (gpointer task)
{
  GError *error = NULL;

  weir_export_failed (get_store (task), g_task_get_task_data (task), &error);
  return_pointer (task, task, NULL, error);
}

static void
export_report (gpointer task)
{
  GError *error = NULL;

  weir_export_report (get_store (task), g_task_get_task_data (task), &error);
  return_pointer (task, task, NULL, error);
}

void
weir_engine_export_async (WeirEngine *self,
                          WeirExport what,
                          const char *path,
                          GAsyncReadyCallback callback,
                          gpointer user_data)
{
  push (self->scan_worker, what == WEIR_EXPORT_REPORT ? export_report : export_failed,
        new_task (self, g_strdup (path), g_free, NULL, callback, user_data));
}

gboolean
weir_engine_export_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error) != NULL;
}

static void
weir_engine_finalize (GObject *object)
{
  g_warn_if_fail (WEIR_ENGINE (object)->thread == NULL);

  G_OBJECT_CLASS (weir_engine_parent_class)->finalize (object);
}

static guint
new_signal (const char *name, GType first, GType second)
{
  return g_signal_new (name, WEIR_TYPE_ENGINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       second != G_TYPE_NONE ? 2 : 1, first | G_SIGNAL_TYPE_STATIC_SCOPE, second);
}

static void
weir_engine_class_init (WeirEngineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_engine_finalize;

  signals[EVENTS] = new_signal ("events", G_TYPE_PTR_ARRAY, G_TYPE_NONE);
  signals[ROWS_CHANGED] = new_signal ("rows-changed", G_TYPE_ARRAY, G_TYPE_NONE);
  signals[PROGRESS] = new_signal ("progress", WEIR_TYPE_PROGRESS, G_TYPE_NONE);
  signals[LOGIN_NEEDED] = new_signal ("login-needed", G_TYPE_STRING, G_TYPE_BOOLEAN);
  signals[PROBLEM] = new_signal ("problem", G_TYPE_STRING, G_TYPE_NONE);
  signals[FINISHED] = new_signal ("finished", WEIR_TYPE_SUMMARY, G_TYPE_NONE);
}

static void
weir_engine_init (WeirEngine *self)
{
}

char *
weir_engine_describe_status (guint status)
{
  return weir_http_transport_describe_status (status);
}
