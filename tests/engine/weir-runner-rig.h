#pragma once

#include "weir-fake-clock.h"
#include "weir-fake-transport.h"
#include "weir-runner.h"

G_BEGIN_DECLS

/* The engine on the fake clock and the fake transport, with real files and a real queue. */

#define SECOND G_TIME_SPAN_SECOND
#define MINUTE G_TIME_SPAN_MINUTE
#define HOUR G_TIME_SPAN_HOUR

typedef struct
{
  WeirFakeClock *clock;
  WeirFakeServer server;
  WeirListTools setup;
  WeirScheduler *scheduler;
  WeirOptions *options;
  WeirRunner *runner;

  WeirProgress *progress;
  gboolean finished;
  WeirSummary summary; /* This is about the last run that has finished. */
} WeirRunnerRig;

void weir_runner_rig_add_test (const char *path,
                               void (*test) (WeirRunnerRig *, gconstpointer),
                               gconstpointer data);

/* A test that is not added as above sets the server and the options, and calls these itself. The
 * queue's path is nullable. Closing leaves the folder and the options. */
void weir_runner_rig_open (WeirRunnerRig *rig, WeirEngineMode mode, const char *queue);
void weir_runner_rig_close (WeirRunnerRig *rig);

void weir_runner_rig_settle (WeirRunnerRig *rig);
void weir_runner_rig_pass (WeirRunnerRig *rig, GTimeSpan span);

/* Lets the run end, within an hour, and checks the counts. */
void weir_runner_rig_finish (WeirRunnerRig *rig, guint done, guint failed);

/* Returns the number of files and sources that were added. */
guint weir_runner_rig_import (WeirRunnerRig *rig, const WeirImport *what, gboolean checksums);

/* With http://data.test/1.bin and so on. */
void weir_runner_rig_start (WeirRunnerRig *rig, guint count);

WeirFile *weir_runner_rig_load_first (WeirRunnerRig *rig);

G_END_DECLS
