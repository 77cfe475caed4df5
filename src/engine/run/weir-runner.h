#pragma once

#include "weir-importer.h"
#include "weir-scheduler.h"

G_BEGIN_DECLS

/* One list on the engine's thread. The runner makes the list's parts, and owns the state of its
 * run. No call blocks. The calls do what those of the same name in weir-engine.h do. */
typedef struct _WeirRunner WeirRunner;

/* @given has the members that a WeirListTools is given, and its queue has been opened as
 * weir-opening.h does. @access is from weir_access_load(). */
WeirRunner *weir_runner_new (const WeirListTools *given,
                             WeirScheduler *scheduler,
                             const WeirOptions *options,
                             gpointer access);

/* Nothing is published until this is first called, so that the caller has time to connect. */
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
/* See weir_importer_add(). */
void weir_runner_import (WeirRunner *self, WeirTaskKind kind, GTask *task);

/* Stops what is under way. Once all work that reports to the tools' mailbox is over, the runner
 * frees itself and calls @on_closed. */
void weir_runner_close (WeirRunner *self, WeirCall on_closed, gpointer user_data);

G_END_DECLS
