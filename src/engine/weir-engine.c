/* The engine as an object: its signals, and the thread that opens and closes its queue. */

#include "config.h"

#include "weir-engine.h"

#include <glib/gstdio.h>

#include "weir-engine-group.h"
#include "weir-engine-private.h"
#include "weir-ftp-transport.h"
#include "weir-http-transport.h"
#include "weir-moved-folder.h"
#include "weir-part-file.h"
#include "weir-process-limits.h"
#include "weir-queries.h"
#include "weir-runner.h"
#include "weir-transport-switch.h"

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
  WeirEngineGroup *group; /* The thread's. */
  int permille;           /* Atomic. */
  GError *error;
} Opening;

/* An engine's stay on its group's thread. */
typedef struct
{
  WeirEngine *engine;
  Opening *opening; /* Until it has opened. */
  char *notice;
  WeirRunnerSetup setup;
} Residence;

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

static WeirStore *
open_store (Opening *opening, char **notice)
{
  g_autofree char *part_suffix = weir_options_dup_part_suffix (opening->options);

  g_autofree char *moved = NULL;
  WeirMigrationWatch watch = { .func = on_migrating, .user_data = opening };

  if (opening->queue_path != NULL && opening->options->queue_follows_folder)
    moved =
        weir_moved_folder_find_queue (opening->queue_path, opening->options->folder, part_suffix);
  if (!weir_purpose_saves (opening->options->purpose))
    return weir_store_open_copy (moved != NULL ? moved : opening->queue_path, &watch, notice,
                                 &opening->error);

  if (moved != NULL)
    g_rename (moved, opening->queue_path);
  return weir_store_open (opening->queue_path, &watch, notice, &opening->error);
}

static gboolean
find_memory (WeirShared *shared, WeirClock *clock, gpointer data)
{
  ((Residence *) data)->setup.shared = shared;
  ((Residence *) data)->setup.clock = clock;
  return TRUE;
}

static gboolean
move_in (WeirShared *shared, WeirClock *clock, gpointer data)
{
  Residence *residence = data;
  WeirRunnerSetup *setup = &residence->setup;
  WeirEngine *self = residence->engine;

  setup->transport =
      weir_transport_switch_new (weir_http_transport_new (), weir_ftp_transport_new ());
  setup->random = g_rand_new ();
  setup->home = self->home = weir_mailbox_new (g_main_context_get_thread_default ());
  setup->publisher = weir_publisher_new (self->mailbox, emit_news, self);
  if (residence->notice != NULL)
    weir_publisher_add_problem (setup->publisher, residence->notice);
  self->runner = weir_runner_new (setup, residence->opening->options, &residence->opening->error);
  return TRUE;
}

static gboolean
is_closed (WeirShared *shared, WeirClock *clock, gpointer runner)
{
  return weir_runner_is_closed (runner);
}

static gboolean
move_out (WeirShared *shared, WeirClock *clock, gpointer data)
{
  Residence *residence = data;
  WeirRunnerSetup *setup = &residence->setup;

  if (residence->engine->runner != NULL)
    weir_runner_free (residence->engine->runner);
  while (weir_mailbox_is_busy (setup->home))
    g_main_context_iteration (g_main_context_get_thread_default (), FALSE);

  weir_publisher_free (setup->publisher);
  weir_mailbox_free (setup->home);
  g_rand_free (setup->random);
  g_object_unref (setup->transport);
  return TRUE;
}

static void
serve (Residence *residence, WeirEngineGroup *group)
{
  WeirEngine *self = residence->engine;

  weir_engine_group_wait (group, find_memory, residence);
  weir_limit_memory_load (residence->setup.shared->memory,
                          residence->opening->options->limits_file);
  weir_engine_group_wait (group, move_in, residence);
  if (self->runner != NULL)
    {
      self->page_worker = weir_worker_new (self->home);
      self->scan_worker = weir_worker_new (self->home);
      weir_mailbox_post (self->mailbox, on_opened, residence->opening);
      weir_engine_group_wait (group, is_closed, self->runner);
      weir_worker_free (self->page_worker);
      weir_worker_free (self->scan_worker);
    }
  weir_engine_group_wait (group, move_out, residence);
}

static void
erase_queue (WeirStore *store)
{
  g_autofree char *path = g_strdup (weir_store_get_path (store));
  g_autofree char *suffix = weir_options_dup_part_suffix (&(WeirOptions){ 0 });
  g_autoptr (GPtrArray) unfinished = weir_query_partial (store, NULL, FALSE, NULL, NULL);

  for (guint i = 0; unfinished != NULL && i < unfinished->len; i++)
    {
      WeirFile *file = unfinished->pdata[i];

      weir_part_file_delete (file->folder, file->name, suffix, &file->partial);
    }
  weir_store_free (store);
  g_unlink (path);
}

/* Opening and closing a queue can take seconds, which the group's other engines must not feel. */
static gpointer
run_thread (gpointer data)
{
  Opening *opening = data;
  WeirEngine *self = opening->engine;
  WeirEngineGroup *group = opening->group;
  Residence residence = { self, opening, .setup.mode = opening->mode };

  self->store = residence.setup.store = open_store (opening, &residence.notice);
  if (self->store != NULL)
    {
      serve (&residence, group);
      (self->erases ? erase_queue : weir_store_free) (self->store);
    }
  g_free (residence.notice);
  weir_engine_group_unref (group);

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
weir_engine_open_async (WeirEngineGroup *group,
                        const char *queue_path,
                        WeirEngineMode mode,
                        const WeirOptions *options,
                        WeirUpdateFunc on_update,
                        GAsyncReadyCallback callback,
                        gpointer user_data)
{
  WeirEngine *self = g_object_new (WEIR_TYPE_ENGINE, NULL);
  Opening opening = { self,
                      g_strdup (queue_path),
                      weir_options_copy (options),
                      mode,
                      on_update,
                      user_data,
                      group != NULL ? weir_engine_group_ref (group) : weir_engine_group_new () };

  self->task = g_task_new (NULL, NULL, callback, user_data);
  self->mailbox = weir_mailbox_new (g_task_get_context (self->task));
  self->thread = g_thread_new ("weir-queue", run_thread, g_memdup2 (&opening, sizeof opening));
}

WeirEngine *
weir_engine_open_finish (GAsyncResult *result, GError **error)
{
  WeirEngine *self = g_task_propagate_pointer (G_TASK (result), error);

  if (self != NULL)
    weir_engine_call_runner (self, weir_runner_publish);
  return self;
}

void
weir_engine_close_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data)
{
  g_return_if_fail (self->is_open);

  self->task = g_task_new (self, NULL, callback, user_data);
  weir_engine_call_runner (self, weir_runner_close);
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
