#pragma once

#include "weir-importer.h"
#include "weir-scheduler.h"

G_BEGIN_DECLS

/* The runner is one list on the engine's thread. It makes the list's parts, and owns the state
 * of the run. No call blocks. Each call does what the call of the same name in weir-engine.h
 * does.
 *
 * A run is idle, running, paused or stopping. A run begins to stop when it is cancelled or has
 * nothing left to do. It stays in that state until every attempt has ended and every result is
 * in the queue. A request to start during that time is remembered, and begins a new run
 * afterwards. */
typedef struct _WeirRunner WeirRunner;

/* @given must have the members that the runner does not make itself, and its store must come
 * from weir_opening_open(). @access comes from weir_access_load(). */
WeirRunner *weir_runner_new (const WeirListTools *given,
                             WeirScheduler *scheduler,
                             const WeirOptions *options,
                             gpointer access);

/* Nothing is published until this is first called, so that the caller has time to connect. */
void weir_runner_publish (WeirRunner *self);

void weir_runner_set_options (WeirRunner *self, const WeirOptions *options);
void weir_runner_set_online (WeirRunner *self, gboolean online);
/* A NULL @answer declines. */
void weir_runner_answer_login (WeirRunner *self, const char *origin, const WeirSignIn *answer);

void weir_runner_start (WeirRunner *self);
void weir_runner_start_all (WeirRunner *self);
void weir_runner_start_for (WeirRunner *self, WeirPurpose purpose);
void weir_runner_fetch_found (WeirRunner *self);
void weir_runner_pause (WeirRunner *self);
void weir_runner_cancel (WeirRunner *self);

void weir_runner_change_rows (WeirRunner *self, WeirRowsChange change, GArray *rows);
void weir_runner_set_detail (WeirRunner *self, guint id, WeirDetail detail, const char *text);
/* See weir_importer_add(). */
void weir_runner_import (WeirRunner *self, WeirTaskKind kind, GTask *task);

/* Stops what is under way. Once all work that reports to the tools' mailbox is over, the runner
 * frees itself and calls @on_closed. */
void weir_runner_close (WeirRunner *self, WeirCall on_closed, gpointer user_data);

G_END_DECLS
