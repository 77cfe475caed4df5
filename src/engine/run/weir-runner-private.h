#pragma once

#include "weir-access.h"
#include "weir-dispatcher.h"
#include "weir-folder-watch.h"
#include "weir-record-keeper.h"
#include "weir-runner.h"
#include "weir-size-counter.h"

G_BEGIN_DECLS

#define WEIR_RUNNER_TICK (100 * G_TIME_SPAN_MILLISECOND)

struct _WeirRunner
{
  WeirListTools tools;
  WeirLimitMemory *memory; /* (unowned) */
  WeirFeeder *feeder;      /* (unowned) */

  WeirResultWriter *writer;      /* (owned) */
  WeirRowEdits *edits;           /* (owned) */
  WeirDispatcher *dispatcher;    /* (owned) */
  WeirImporter *importer;        /* (owned) */
  WeirAccess *access;            /* (owned) */
  WeirFolderWatch *folder_watch; /* (owned) */
  WeirRecordKeeper *keeper;      /* (owned) */
  WeirSizeCounter *sizes;        /* (owned) */
  WeirAlarm *tick;               /* (owned) */
  char *trouble;                 /* (owned) (nullable) Why the run has paused by itself. */
  char *obstacle;                /* (owned) (nullable) Why the list cannot be updated. */

  gint64 tick_due;
  gboolean is_publishing;
  gboolean has_run;
  gboolean awaits_mending;
  gboolean is_summing_up;
  gboolean starts_again;    /* Start came while the run was ending. */
  WeirPurpose next_purpose; /* The purpose of the run that follows the one that is ending. */
  gboolean takes_up;        /* The next run begins with the rows that a cancelled one left. */
  WeirCall on_closed;
  gpointer user_data; /* (unowned) */
};

void weir_runner_review (WeirRunner *self);
void weir_runner_resume (WeirRunner *self);
void weir_runner_stop (WeirRunner *self, WeirEnding ending);
void weir_runner_set_state (WeirRunner *self, WeirRunState state);
void weir_runner_tick_within (WeirRunner *self, gint64 wait);
gboolean weir_runner_is_under_way (const WeirRunner *self);
gboolean weir_runner_is_interactive (const WeirRunner *self);

G_END_DECLS
