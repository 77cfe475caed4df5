#pragma once

#include "weir-access.h"
#include "weir-dispatcher.h"
#include "weir-importer.h"
#include "weir-row-edits.h"
#include "weir-runner.h"
#include "weir-sites.h"
#include "weir-size-counter.h"

G_BEGIN_DECLS

struct _WeirRunner
{
  WeirRunnerSetup setup;

  WeirOptions *options; /* Owned, as are all the parts. */
  char *part_suffix;
  GCancellable *closing;
  WeirAlarm *tick;
  gint64 tick_due;
  WeirNameRegistry *registry;
  WeirTransferTools tools;
  WeirResultWriter *writer;
  WeirScheduler *scheduler;
  WeirImporter *importer;
  WeirRowEdits *edits;
  WeirSetupWorker *setup_worker;
  WeirSizeCounter *sizes;

  WeirSites *sites;
  char *header_site; /* (owned) (nullable) The site that unbound headers have been bound to. */

  gboolean publishing;
  gboolean edit_awaits_writer; /* The rows that it stopped have been handed to the result writer. */

  WeirRunState state;
  WeirRunTotals totals;
  gboolean start_again;     /* Start came while it was ending. */
  WeirPurpose next_purpose; /* Likewise. */
  gboolean take_up;         /* The next run begins with what a cancelled one left. */
  char *trouble;            /* Owned; nullable. */
  gboolean waits_for_mending;
  gint64 watch_wait;
};

gboolean weir_runner_is_interactive (const WeirRunner *self);
/* The options as the transport gets them, with unbound headers bound or left out. */
WeirOptions *weir_runner_dup_bound_options (const WeirRunner *self);
void weir_runner_stop (WeirRunner *self, WeirEnding ending);

/* The parts call the rest back, with the runner as @user_data. */

gboolean weir_runner_expects_rows (gpointer user_data);
/* Something has changed, so a tick is due soon. There are none while nothing does. */
void weir_runner_touch (gpointer user_data);
void weir_runner_tick (gpointer user_data);
/* Call when anything has ended that admission, an edit or the run's end could be waiting for. */
void weir_runner_review (gpointer user_data);
void weir_runner_resume (gpointer user_data);
/* Nothing is left to run. */
void weir_runner_wind_down (gpointer user_data);
/* Pauses with one message for a fault that every download would meet. */
void weir_runner_meet_trouble (const char *message, gint64 room, gpointer user_data);

G_END_DECLS
