#pragma once

#include "weir-engine.h"
#include "weir-runner.h"

G_BEGIN_DECLS

struct _WeirEngine
{
  GObject parent_instance;

  WeirEngineGroup *group; /* (owned) (nullable) NULL once the engine has closed. */
  WeirMailbox *mailbox;   /* (owned) Runs calls on the caller's context. */
  GTask *task;            /* (owned) (nullable) Set while the engine opens or closes. */
  GError *opening_error;  /* (owned) (nullable) */
  gboolean is_open;       /* TRUE until the caller asks to close the engine. */
  gboolean erases;        /* The queue is deleted when it has closed. */

  WeirListTools given; /* (owned) The tools that the runner is given. */
  WeirRunner *runner;  /* (owned) (nullable) Only the engine's thread may use the runner. */
  /* (owned) This worker opens and closes the queue, and loads the rows in view. */
  WeirWorker *worker;
  /* (owned) This worker runs the queries that read the whole queue, so that they do not hold up
   * the rows in view. */
  WeirWorker *scan_worker;
};

/* Returns a task that owns @data. If the engine is closed, the function returns NULL and the
 * callback gets an error. */
GTask *weir_engine_new_task (WeirEngine *self,
                             gpointer data,
                             GDestroyNotify destroy,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);

G_END_DECLS
