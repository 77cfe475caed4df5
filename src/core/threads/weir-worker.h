#pragma once

#include "weir-mailbox.h"

G_BEGIN_DECLS

/* A line of blocking tasks that run off the caller's thread, one at a time and in order.
 *
 * All workers in the process share one pool of threads. A worker has a thread only while it has
 * tasks, so idle lists cost no threads. The pool has no upper limit, so a task that hangs on a dead
 * mount holds up its own worker and no other. */
typedef struct _WeirWorker WeirWorker;

/* The worker borrows @home, the mailbox where its tasks report that they are done. */
WeirWorker *weir_worker_new (WeirMailbox *home);
/* Makes a worker that runs one task on each core at once, and so keeps no order. */
WeirWorker *weir_worker_new_on_all_cores (WeirMailbox *home);
guint weir_worker_count_cores (void);
/* Waits for the tasks that were pushed. */
void weir_worker_free (WeirWorker *worker);

/* Calls @work on the worker, then @done on the thread of its mailbox. Either may be NULL. */
void weir_worker_push (WeirWorker *worker, WeirCall work, WeirCall done, gpointer data);

G_END_DECLS
