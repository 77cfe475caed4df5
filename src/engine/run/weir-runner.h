#pragma once

#include "weir-clock.h"
#include "weir-engine-mode.h"
#include "weir-publisher.h"
#include "weir-shared.h"
#include "weir-spans.h"
#include "weir-store.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* Everything behind a WeirEngine, on the engine's thread. It alone knows all the parts, and it owns
 * the run's state and the tick. Its calls do what their namesakes in weir-engine.h do. */
typedef struct _WeirRunner WeirRunner;

/* The world as the runner meets it, so that a test can give it another. All of it is borrowed. */
typedef struct
{
  WeirEngineMode mode;
  WeirStore *store;
  WeirTransport *transport;
  WeirClock *clock;
  GRand *random;
  WeirMailbox *home; /* On the runner's thread. */
  WeirPublisher *publisher;
  WeirShared *shared;
} WeirRunnerSetup;

/* Blocks while the queue recovers. */
WeirRunner *
weir_runner_new (const WeirRunnerSetup *setup, const WeirOptions *options, GError **error);
void weir_runner_free (WeirRunner *self);

/* Nothing is published by itself until this is called, so that the caller has time to connect. */
void weir_runner_publish (WeirRunner *self);

void weir_runner_set_options (WeirRunner *self, const WeirOptions *options);
void weir_runner_set_online (WeirRunner *self, gboolean online);
void weir_runner_answer_login (WeirRunner *self,
                               const char *origin,
                               const char *user,
                               const char *password);

void weir_runner_start (WeirRunner *self);
void weir_runner_start_all (WeirRunner *self);
void weir_runner_start_for (WeirRunner *self, WeirPurpose purpose);
void weir_runner_pause (WeirRunner *self);
void weir_runner_cancel (WeirRunner *self);
void weir_runner_change_rows (WeirRunner *self, WeirRowsChange change, GArray *rows);

void weir_runner_set_detail (WeirRunner *self, guint id, WeirDetail detail, const char *text);

/* As weir_importer_add(). */
void weir_runner_import (WeirRunner *self, GTask *task, WeirChore chore);

/* Stops what is under way. It can be freed once it is closed. */
void weir_runner_close (WeirRunner *self);
gboolean weir_runner_is_closed (WeirRunner *self);

G_END_DECLS
