#pragma once

#include "weir-jobs.h"
#include "weir-publisher.h"
#include "weir-result-writer.h"
#include "weir-run-totals.h"
#include "weir-shared.h"

G_BEGIN_DECLS

/* Takes waiting rows from the queue, runs their attempts through the throttle, and hands each row
 * on when it has ended. */
typedef struct _WeirScheduler WeirScheduler;

typedef struct
{
  /* Whether a change that is under way stops this row. */
  WeirStop (*is_stopped) (guint id, gpointer owner);

  /* Whether one puts it before the others. */
  gboolean (*is_next) (guint id, gpointer owner);

  /* Whether more rows may come. The run then stays open. */
  gboolean (*expects_rows) (gpointer owner);

  /* Whether a host that was given up on deserves a try for rows that have just come. */
  gboolean (*forgives) (gpointer owner);

  /* A fault that every download would meet, until the folder has so much @room. */
  void (*trouble) (const char *message, gint64 room, gpointer owner);

  /* A row has failed under the option to fail fast. */
  WeirCall failed_fast;

  /* Something has ended that the run's next step could be waiting for. */
  WeirCall changed;

  /* Nothing runs any more, and nothing will start. */
  WeirCall drained;

  /* Something runs, after a time in which nothing did. */
  WeirCall woke;
} WeirSchedulerFuncs;

/* Every pointer is borrowed. */
typedef struct
{
  const WeirShared *shared;
  const WeirTransferTools *tools;
  WeirStore *store;
  WeirMailbox *home;
  WeirPublisher *publisher;
  WeirResultWriter *writer;
  WeirRunTotals *totals;
  GRand *random;
  gboolean asks_logins;
  const WeirSchedulerFuncs *funcs;
  gpointer owner;
} WeirSchedulerSetup;

WeirScheduler *weir_scheduler_new (const WeirSchedulerSetup *setup);
void weir_scheduler_free (WeirScheduler *self);

/* It borrows @options until the next call. */
void weir_scheduler_set_options (WeirScheduler *self, const WeirOptions *options);
void weir_scheduler_set_online (WeirScheduler *self, gboolean online);
void weir_scheduler_note_login (WeirScheduler *self, const char *origin, gboolean declined);

/* Gives hosts that were given up on, and logins that were declined, another chance. */
void weir_scheduler_forgive (WeirScheduler *self);

void weir_scheduler_start (WeirScheduler *self);
void weir_scheduler_set_paused (WeirScheduler *self, gboolean paused);

/* Whether anything new may start. Call it again whenever the run may have come to its end. */
void weir_scheduler_set_admitting (WeirScheduler *self, gboolean admitting);

/* The rows that run end in @state. */
void weir_scheduler_stop (WeirScheduler *self, WeirState state);

/* Once it has drained: returns every row to the queue. FALSE means not yet. */
gboolean weir_scheduler_give_back (WeirScheduler *self);

/* Asks is_stopped() and is_next() about every row in memory. */
void weir_scheduler_stop_rows (WeirScheduler *self);

/* Whether the attempt of such a row has yet to end. */
gboolean weir_scheduler_is_stopping_rows (WeirScheduler *self);

/* Takes over the row of a @page that is taken, while a slot is in use. */
void weir_scheduler_add_page (WeirScheduler *self, WeirFile *page);
guint weir_scheduler_get_room_for_pages (WeirScheduler *self);

/* Rows may be waiting in the queue where there were none. */
void weir_scheduler_look_again (WeirScheduler *self);

/* Leaves out all rows but those that the user wants next. */
void weir_scheduler_set_only_next (WeirScheduler *self, gboolean only_next);

/* Calls @call once the rows that are on their way from the queue have arrived. */
void weir_scheduler_call_after_arrivals (WeirScheduler *self, WeirCall call, gpointer data);

/* Returns the rows that wait in memory to the queue, where their links have changed. */
void weir_scheduler_reload_rows (WeirScheduler *self);

/* The process has stood still for @span, which is no server's fault. */
void weir_scheduler_note_sleep (WeirScheduler *self, gint64 span);

/* Call about every 100 ms while it says that something runs. */
gboolean weir_scheduler_tick (WeirScheduler *self);

/* Fills in a @progress that has its state and counts; in @detail, with hosts and resting rows. */
void weir_scheduler_describe (WeirScheduler *self, WeirProgress *progress, gboolean detail);

G_END_DECLS
