#pragma once

#include "weir-engine.h"
#include "weir-log.h"
#include "weir-row-model.h"
#include "weir-settings.h"

G_BEGIN_DECLS

/* One list with its engine, settings and log: the user's own, or the demo's. It can be told what
 * to do before its queue has opened.
 *
 *   opened        (WeirEngine)
 *   open-failed   (string message)
 *   progress      (WeirProgress)
 *   finished      (WeirSummary)
 *   folder-needed (string message)   the folder cannot be used, or there is none
 *   problem       (string message)   something that the user must get to read
 *   notice        (string message, gboolean can_undo)
 *   settled       ()                 there is nothing to undo any more
 *   closing       ()                 the last moment to use the engine
 *   closed        ()
 *
 * Properties: has-rows and is-empty, which are both false until the queue has opened; updating and
 * updated-fraction, for a queue of an older format.
 */
#define WEIR_TYPE_WORKSPACE (weir_workspace_get_type ())
G_DECLARE_FINAL_TYPE (WeirWorkspace, weir_workspace, WEIR, WORKSPACE, GObject)

typedef void (*WeirEngineFunc) (WeirEngine *engine, gpointer data);

/* A NULL @queue_path makes a scratch workspace for the demo: it is not kept, it uses no proxy, and
 * its folder may be inside the sandbox. @group is nullable. */
WeirWorkspace *
weir_workspace_new (WeirSettings *settings, const char *queue_path, WeirEngineGroup *group);
/* Call it again after open-failed to try again. */
void weir_workspace_open (WeirWorkspace *self);
/* Keeps the application alive until everything is committed. Later requests are dropped. */
void weir_workspace_close (WeirWorkspace *self);

/* The same, and all is deleted but the saved files. */
void weir_workspace_erase (WeirWorkspace *self);

/* Returns FALSE until the queue has opened, because the number of rows is not known before then. */
gboolean weir_workspace_is_empty (WeirWorkspace *self);
gboolean weir_workspace_is_scratch (WeirWorkspace *self);
WeirSettings *weir_workspace_get_settings (WeirWorkspace *self);
WeirRowModel *weir_workspace_get_model (WeirWorkspace *self);
WeirLog *weir_workspace_get_log (WeirWorkspace *self);
const WeirProgress *weir_workspace_get_progress (WeirWorkspace *self);

/* Calls @func, in order, once the queue is open, the folder checked and the headers there; never
 * after closing.
 * @destroy gets @data either way. */
void weir_workspace_request (WeirWorkspace *self,
                             WeirEngineFunc func,
                             gpointer data,
                             GDestroyNotify destroy);
void weir_workspace_start (WeirWorkspace *self);
/* Unlike Start, it leaves what a cancelled run left. */
void weir_workspace_start_waiting (WeirWorkspace *self);
/* See WEIR_ROWS_START. */
void weir_workspace_start_rows (WeirWorkspace *self, GArray *rows);
void weir_workspace_pause (WeirWorkspace *self);
void weir_workspace_cancel (WeirWorkspace *self);
/* As weir_engine_change_rows(). */
void weir_workspace_change_rows (WeirWorkspace *self, WeirRowsChange change, GArray *rows);
void weir_workspace_search (WeirWorkspace *self, const char *text);
/* As weir_row_feed_sort(). */
void weir_workspace_sort (WeirWorkspace *self, WeirSort sort, gboolean descending);

void weir_workspace_report_problem (WeirWorkspace *self, const char *message);
void weir_workspace_notify (WeirWorkspace *self, const char *message);

/* Called once: when the change is undone, or can no longer be. */
typedef void (*WeirUndoFunc) (WeirWorkspace *workspace, gboolean undone, gpointer data);

/* Gives notice of a change that can be undone. Only the latest can, until it is settled. */
void weir_workspace_offer_undo (WeirWorkspace *self,
                                const char *message,
                                WeirUndoFunc func,
                                gpointer data,
                                gboolean until_start);
void weir_workspace_reword_undo (WeirWorkspace *self, const char *message);
void weir_workspace_undo (WeirWorkspace *self);
void weir_workspace_settle (WeirWorkspace *self);

/* WEIR_ROWS_RESTORE brings them back. */
void weir_workspace_take_out_rows (WeirWorkspace *self, GArray *rows);
/* Takes rows out for good. */
void weir_workspace_discard_rows (WeirWorkspace *self, GArray *rows);

G_END_DECLS
