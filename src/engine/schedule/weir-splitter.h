#pragma once

#include "weir-run-totals.h"
#include "weir-scheduler.h"

G_BEGIN_DECLS

/* Lends the slots that no waiting file can use to running files, and takes them back. */
typedef struct _WeirSplitter WeirSplitter;

/* One piece's time in a slot. */
typedef struct _WeirLoan WeirLoan;

/* It borrows all of these. */
WeirSplitter *weir_splitter_new (WeirHostWatch *watch,
                                 WeirThrottle *throttle,
                                 WeirTurns *turns,
                                 WeirMailbox *home,
                                 WeirRunTotals *totals);
void weir_splitter_free (WeirSplitter *self);

/* Call about every 100 ms. */
void weir_splitter_review (WeirSplitter *self);

/* For a pause. */
void weir_splitter_take_all_back (WeirSplitter *self);

/* For a free slot at @host, or NULL. It must be started at once. */
WeirLoan *weir_splitter_take (WeirSplitter *self, WeirHost *host);

/* Takes over @task. */
void weir_loan_start (WeirLoan *loan, GTask *task);

/* Once its item has ended. It frees the loan. */
void weir_loan_finish (WeirLoan *loan);

G_END_DECLS
