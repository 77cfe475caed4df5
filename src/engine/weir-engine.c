/* This file defines the engine's object and signals, and the steps that open and close its
 * queue. */

#include "config.h"

#include "weir-engine.h"

#include "weir-access.h"
#include "weir-checksum.h"
#include "weir-engine-group.h"
#include "weir-engine-private.h"
#include "weir-ftp-transport.h"
#include "weir-http-transport.h"
#include "weir-opening.h"
#include "weir-process-limits.h"
#include "weir-sftp-transport.h"
#include "weir-transport-switch.h"
#include "weir-zip-transport.h"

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

      g_signal_emit (self, signals[LOGIN_NEEDED], 0, login->question, login->turned_down);
    }
  for (guint i = 0; i < news->problems->len; i++)
    g_signal_emit (self, signals[PROBLEM], 0, news->problems->pdata[i]);
  if (news->summary != NULL)
    g_signal_emit (self, signals[FINISHED], 0, news->summary);
}

/* ---- Closing ---- */

static gboolean
return_closed (gpointer task)
{
  g_task_return_boolean (task, TRUE);
  return G_SOURCE_REMOVE;
}

/* This last step runs on the caller's thread, also for an engine that could not be opened. */
static void
on_closed (gpointer data)
{
  WeirEngine *self = data;
  g_autoptr (GTask) task = g_steal_pointer (&self->task);
  g_autoptr (GSource) idle = g_idle_source_new ();

  g_clear_pointer (&self->group, weir_engine_group_unref);
  weir_publisher_free (self->given.publisher);
  weir_mailbox_free (self->mailbox);

  /* An idle source puts the answer behind the results that the workers have returned. */
  if (self->opening_error == NULL)
    g_task_attach_source (task, idle, return_closed);
  else
    {
      g_task_return_error (task, self->opening_error);
      g_object_unref (self);
    }
}

static void
close_store (gpointer data)
{
  WeirEngine *self = data;

  g_clear_pointer (&self->given.record, weir_record_free);
  if (self->given.store != NULL)
    (self->erases ? weir_opening_erase : weir_store_free) (self->given.store);
}

static void
on_store_closed (gpointer data)
{
  WeirEngine *self = data;

  weir_worker_free (self->worker);
  weir_worker_free (self->scan_worker);
  weir_sites_free (self->given.sites);
  weir_mailbox_free (self->given.home);
  g_rand_free (self->given.random);
  g_object_unref (self->given.transport);
  weir_mailbox_post (self->mailbox, on_closed, self);
}

static void
on_runner_closed (gpointer data)
{
  weir_worker_push (((WeirEngine *) data)->worker, close_store, on_store_closed, data);
}

static void
close_runner (gpointer data)
{
  weir_runner_close (((WeirEngine *) data)->runner, on_runner_closed, data);
}

/* ---- Opening ---- */

typedef struct
{
  WeirEngine *engine;   /* (unowned) */
  char *queue_path;     /* (owned) (nullable) */
  WeirOptions *options; /* (owned) */
  WeirMigrationFunc on_migration;
  gpointer user_data; /* (unowned) */
  int permille;       /* Atomic. How far the queue's migration has got. */

  /* The worker sets the following members. */
  char *notice;         /* (owned) (nullable) */
  gpointer access;      /* (owned) The result of weir_access_load(). */
  GError *access_error; /* (owned) (nullable) */
} Opening;

static void
tell_migration (gpointer data)
{
  Opening *opening = data;

  opening->on_migration (g_atomic_int_get (&opening->permille) / 1000.0, opening->user_data);
}

static void
on_migrating (double fraction, gpointer data)
{
  Opening *opening = data;

  g_atomic_int_set (&opening->permille, (int) (fraction * 1000));
  if (opening->on_migration != NULL)
    weir_mailbox_post (opening->engine->mailbox, tell_migration, opening);
}

/* This last step of opening runs on the caller's thread. */
static void
on_opened (gpointer data)
{
  g_autofree Opening *opening = data;
  WeirEngine *self = opening->engine;
  g_autoptr (GTask) task = NULL;

  g_free (opening->queue_path);
  g_free (opening->notice);
  weir_options_free (opening->options);

  self->is_open = self->opening_error == NULL;
  if (self->is_open)
    {
      task = g_steal_pointer (&self->task);
      g_task_return_pointer (task, self, g_object_unref);
    }
  else
    on_runner_closed (self);
}

static void
on_store_opened (gpointer data)
{
  Opening *opening = data;
  WeirEngine *self = opening->engine;
  g_autoptr (GError) problem = opening->access_error;

  if (opening->notice != NULL)
    weir_publisher_add_problem (self->given.publisher, opening->notice);
  if (problem != NULL)
    weir_publisher_add_problem (self->given.publisher, problem->message);
  if (self->opening_error == NULL)
    self->runner =
        weir_runner_new (&self->given, self->group->scheduler, opening->options, opening->access);
  else
    WEIR_TRANSPORT_GET_IFACE (self->given.transport)
        ->set_access (self->given.transport, opening->access);
  weir_mailbox_post (self->mailbox, on_opened, opening);
}

/* This step runs on a worker. Opening a queue can take seconds or hang on its folder, and that
 * must not hold up the other lists. */
static void
open_store (gpointer data)
{
  Opening *opening = data;
  WeirEngine *self = opening->engine;

  weir_limit_memory_load (weir_scheduler_get_memory (self->group->scheduler),
                          opening->options->limits_file);
  opening->access = weir_access_load (
      self->given.transport, opening->options,
      self->given.mode == WEIR_ENGINE_INTERACTIVE ? &opening->access_error : &self->opening_error);
  if (self->opening_error == NULL)
    weir_opening_open (&self->given, opening->queue_path, opening->options,
                       &(WeirMigrationWatch){ on_migrating, opening }, &opening->notice,
                       &self->opening_error);
}

/* A transport must be made on the thread that uses it. */
static void
make_transport (gpointer data)
{
  WeirEngine *self = ((Opening *) data)->engine;

  self->given.clock = self->group->clock;
  self->given.transport = weir_transport_switch_new (
      weir_http_transport_new (), weir_ftp_transport_new (), weir_sftp_transport_new ());
  self->given.transport = weir_zip_transport_new (self->given.transport);
  weir_worker_push (self->worker, open_store, on_store_opened, data);
}

gboolean
weir_engine_prepare_process (GError **error)
{
  weir_checksum_prepare_process ();
  weir_http_transport_prepare_process ();
  return weir_process_limits_prepare (error);
}

void
weir_engine_open_async (WeirEngineGroup *group,
                        const char *queue_path,
                        WeirEngineMode mode,
                        const WeirOptions *options,
                        WeirMigrationFunc on_migration,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  WeirEngine *self = g_object_new (WEIR_TYPE_ENGINE, NULL);
  Opening *opening = g_new (Opening, 1);

  self->group = group != NULL ? weir_engine_group_ref (group) : weir_engine_group_new ();
  self->task = g_task_new (NULL, NULL, callback, user_data);
  self->mailbox = weir_mailbox_new (g_task_get_context (self->task));
  self->given = (WeirListTools){ .mode = mode,
                                 .random = g_rand_new (),
                                 .home = weir_mailbox_new (self->group->context),
                                 .publisher = weir_publisher_new (self->mailbox, emit_news, self),
                                 .sites = weir_sites_new () };
  self->worker = weir_worker_new (self->given.home);
  self->scan_worker = weir_worker_new (self->given.home);

  *opening = (Opening){ .engine = self,
                        .queue_path = g_strdup (queue_path),
                        .options = weir_options_copy (options),
                        .on_migration = on_migration,
                        .user_data = user_data };
  weir_mailbox_post (self->given.home, make_transport, opening);
}

WeirEngine *
weir_engine_open_finish (GAsyncResult *result, GError **error)
{
  WeirEngine *self = g_task_propagate_pointer (G_TASK (result), error);

  if (self != NULL)
    weir_mailbox_post (self->given.home, (WeirCall) weir_runner_publish, self->runner);
  return self;
}

void
weir_engine_close_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->is_open);

  self->task = g_task_new (self, NULL, callback, user_data);
  weir_mailbox_post (self->given.home, close_runner, self);
  self->is_open = FALSE;
}

void
weir_engine_erase_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  self->erases = TRUE;
  weir_engine_close_async (self, callback, user_data);
}

gboolean
weir_engine_close_finish (WeirEngine *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
weir_engine_finalize (GObject *object)
{
  g_warn_if_fail (WEIR_ENGINE (object)->group == NULL);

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
  signals[LOGIN_NEEDED] = new_signal ("login-needed", G_TYPE_POINTER, G_TYPE_BOOLEAN);
  signals[PROBLEM] = new_signal ("problem", G_TYPE_STRING, G_TYPE_NONE);
  signals[FINISHED] = new_signal ("finished", WEIR_TYPE_SUMMARY, G_TYPE_NONE);
}

static void
weir_engine_init (WeirEngine *self)
{
}
