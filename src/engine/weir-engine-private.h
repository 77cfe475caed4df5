#pragma once

#include "weir-engine.h"
#include "weir-runner.h"
#include "weir-worker.h"

G_BEGIN_DECLS

struct _WeirEngine
{
  GObject parent_instance;

  GThread *thread;      /* Owned. */
  WeirMailbox *mailbox; /* Owned: on the caller's context. */
  GTask *task;          /* Owned while it opens or closes. */
  gboolean erases;      /* The queue goes when it has closed. */
  gboolean is_open;     /* Until the call to close. */

  /* The thread's, and there for as long as it is open. */
  WeirRunner *runner;
  WeirMailbox *home;
  WeirStore *store;
  WeirWorker *page_worker; /* So that a long search does not hold up the rows in view. */
  WeirWorker *scan_worker;
};

/* Has @func called on the runner's thread, unless the engine is closed. */
void weir_engine_call_runner (WeirEngine *self, void (*func) (WeirRunner *runner));

/* NULL, with the error on its way, if the engine is closed. It takes over @data. */
GTask *weir_engine_new_task (WeirEngine *self,
                             gpointer data,
                             GDestroyNotify destroy,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);

G_END_DECLS
