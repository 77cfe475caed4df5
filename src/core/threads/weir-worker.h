#pragma once

#include "weir-mailbox.h"

G_BEGIN_DECLS

/* Runs blocking work off the caller's thread, one piece at a time and in order. It has a thread
 * to itself from its first piece on, so it never waits behind GIO's shared pool. */
typedef struct _WeirWorker WeirWorker;

WeirWorker *weir_worker_new (WeirMailbox *home);
/* The same with a thread for each core, and so in no order. */
WeirWorker *weir_worker_new_on_all_cores (WeirMailbox *home);
guint weir_worker_count_cores (void);
/* Waits for the work that was pushed. */
void weir_worker_free (WeirWorker *worker);
/* Calls @work on the worker, then @done at home. Either may be NULL. */
void weir_worker_push (WeirWorker *worker, WeirCall work, WeirCall done, gpointer data);

G_END_DECLS
