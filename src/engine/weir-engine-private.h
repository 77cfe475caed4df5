#pragma once

#include "weir-engine.h"
#include "weir-runner.h"

G_BEGIN_DECLS

/* Every pointer is owned. */
struct _WeirEngine
{
  GObject parent_instance;

  WeirEngineGroup *group; /* NULL once the engine has closed. */
  WeirMailbox *mailbox;   /* On the caller's context. */
  GTask *task;            /* While the engine opens or closes. */
  GError *opening_error;
  gboolean is_open; /* Until the call to close. */
  gboolean erases;  /* The queue is deleted when it has closed. */

  WeirListTools given; /* What the runner is given. */
  WeirRunner *runner;  /* Only the engine's thread may use it. */
  /* It opens and closes the queue, and loads the rows in view. */
  WeirWorker *worker;
  /* It does the queries that read the whole queue, which would hold up the rows in view. */
  WeirWorker *scan_worker;
};

/* Takes over @data. If the engine is closed, it returns NULL and the callback gets an error. */
GTask *weir_engine_new_task (WeirEngine *self,
                             gpointer data,
                             GDestroyNotify destroy,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);

G_END_DECLS
