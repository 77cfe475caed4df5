#pragma once

#include "weir-engine.h"
#include "weir-log.h"
#include "weir-row-model.h"
#include "weir-settings.h"

G_BEGIN_DECLS

/* A workspace is one list, together with its engine, its settings, its row model and its log.
 * The list is one of the user's own, or the demo.
 *
 * Opening the queue takes time, and so does checking the folder. The widgets therefore do not
 * call the engine directly. They make requests, which the workspace keeps in order until the
 * engine is ready.
 *
 * The latest change to the rows can be undone until it is "settled", which makes it final.
 * Offering another undo settles the previous change.
 *
 * Signals:
 *   opened (WeirEngine)
 *   open-failed (string message)
 *   updating (double fraction)      A queue of an older format is being converted; 1 ends that.
 *   started ()                      The user has started or continued the run.
 *   progress (WeirProgress)
 *   finished (WeirSummary)
 *   folder-needed (string message)  The folder cannot be used, or there is none.
 *   problem (string message)        The message must stay until the user dismisses it.
 *   advice (string message)         The message applies until the list is started.
 *   notice (string message, gboolean can_undo)
 *   covered (gboolean is_covered)   The list's Properties have opened or closed.
 *   settled ()                      There is nothing to undo any more.
 *   closing ()                      This is the last moment to use the engine.
 *   closed () */
#define WEIR_TYPE_WORKSPACE (weir_workspace_get_type ())
G_DECLARE_FINAL_TYPE (WeirWorkspace, weir_workspace, WEIR, WORKSPACE, GObject)

typedef void (*WeirEngineFunc) (WeirEngine *engine, gpointer data);

/* A NULL @queue_path makes a scratch workspace for the demo: it is not kept, it uses no proxy, and
 * its folder may be inside the sandbox. @group is nullable. */
WeirWorkspace *
weir_workspace_new (WeirSettings *settings, const char *queue_path, WeirEngineGroup *group);
/* After the signal open-failed, this function may be called again. */
void weir_workspace_open (WeirWorkspace *self);
/* Closes the queue, and keeps the application alive until everything is committed. Later
 * requests are dropped. */
void weir_workspace_close (WeirWorkspace *self);

/* Closes the workspace, and deletes its queue and its settings. The saved files stay. */
void weir_workspace_erase (WeirWorkspace *self);

/* Returns FALSE until the queue has opened, because the number of rows is not known before then. */
gboolean weir_workspace_is_empty (WeirWorkspace *self);
gboolean weir_workspace_is_scratch (WeirWorkspace *self);
/* A run that the list's schedule has started is unattended, and must not wait for a dialog. */
gboolean weir_workspace_is_unattended (WeirWorkspace *self);
void weir_workspace_set_unattended (WeirWorkspace *self, gboolean unattended);
WeirSettings *weir_workspace_get_settings (WeirWorkspace *self);
WeirRowModel *weir_workspace_get_model (WeirWorkspace *self);
WeirLog *weir_workspace_get_log (WeirWorkspace *self);
const WeirProgress *weir_workspace_get_progress (WeirWorkspace *self);
/* Returns when a run last showed that the list is up to date, in seconds since 1970, or 0. */
gint64 weir_workspace_get_up_to_date_at (WeirWorkspace *self);

/* Calls @func once the queue is open, the folder has been checked and the headers are loaded.
 * Requests are served in order, and never after closing. @destroy gets @data whether or not
 * @func was called. */
void weir_workspace_request (WeirWorkspace *self,
                             WeirEngineFunc func,
                             gpointer data,
                             GDestroyNotify destroy);
void weir_workspace_start (WeirWorkspace *self);
/* Starts the waiting rows. Unlike weir_workspace_start(), this function does not restart the
 * rows that a cancelled run left unfinished. */
void weir_workspace_start_waiting (WeirWorkspace *self);
/* Starts @rows, as described at WEIR_ROWS_START. */
void weir_workspace_start_rows (WeirWorkspace *self, GArray *rows);
void weir_workspace_pause (WeirWorkspace *self);
void weir_workspace_cancel (WeirWorkspace *self);
/* The arguments are those of weir_engine_change_rows(). */
void weir_workspace_change_rows (WeirWorkspace *self, WeirRowsChange change, GArray *rows);
void weir_workspace_search (WeirWorkspace *self, const char *text);
/* The arguments are those of weir_row_feed_sort(). */
void weir_workspace_sort (WeirWorkspace *self, WeirSort sort, gboolean descending);

void weir_workspace_report_problem (WeirWorkspace *self, const char *message);
void weir_workspace_advise_start (WeirWorkspace *self, const char *message);
void weir_workspace_notify (WeirWorkspace *self, const char *message);

/* This function is called once, when the change is undone or settled. */
typedef void (*WeirUndoFunc) (WeirWorkspace *workspace, gboolean undone, gpointer data);

/* Shows @message with an offer to undo a change. With @until_start, starting a run settles the
 * change. */
void weir_workspace_offer_undo (WeirWorkspace *self,
                                const char *message,
                                WeirUndoFunc func,
                                gpointer data,
                                gboolean until_start);
void weir_workspace_reword_undo (WeirWorkspace *self, const char *message);
void weir_workspace_undo (WeirWorkspace *self);
void weir_workspace_settle (WeirWorkspace *self);

/* Removes @rows from the list. WEIR_ROWS_RESTORE brings them back. */
void weir_workspace_take_out_rows (WeirWorkspace *self, GArray *rows);
/* Removes @rows from the list permanently. */
void weir_workspace_discard_rows (WeirWorkspace *self, GArray *rows);

G_END_DECLS
