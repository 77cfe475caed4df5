#pragma once

#include <gio/gio.h>

#include "weir-engine-mode.h"
#include "weir-event.h"
#include "weir-file.h"
#include "weir-import.h"
#include "weir-options.h"
#include "weir-progress.h"
#include "weir-query-results.h"
#include "weir-sign-in.h"
#include "weir-spans.h"
#include "weir-upkeep-reports.h"

G_BEGIN_DECLS

/* An engine is a queue and the threads that download it. No call blocks. Calls that change
 * something take effect in order, and signals and callbacks arrive on the main context that opened
 * the engine.
 *
 * Signals come in batches about every 100 ms, in this order, and not at all while idle. Each
 * argument is borrowed for the emission.
 *   events       (GPtrArray of WeirEvent)     log lines; none is ever dropped
 *   rows-changed (GArray of WeirSpan)         these rows are now in the WeirGroup in .tag, and what
 *                                             was loaded about them is stale; apply in order
 *   progress     (WeirProgress)
 *   login-needed (WeirSignIn, gboolean)       the question, which has a kind, an origin and maybe a
 *                                             prompt; and whether its last answer was turned down
 *   problem      (string message)             an option or a change could not be applied
 *   finished     (WeirSummary)                the run is over, and its results are in the queue
 */
#define WEIR_TYPE_ENGINE (weir_engine_get_type ())
G_DECLARE_FINAL_TYPE (WeirEngine, weir_engine, WEIR, ENGINE, GObject)

#define WEIR_TYPE_PROGRESS (weir_progress_get_type ())
#define WEIR_TYPE_SUMMARY (weir_summary_get_type ())
GType weir_progress_get_type (void);
GType weir_summary_get_type (void);

/* Call this first in main(), before any thread starts. The call fails if the system would not
 * let an engine run. */
gboolean weir_engine_prepare_process (GError **error);

/* The engine calls this function while it migrates a queue from an older format. */
typedef void (*WeirMigrationFunc) (double fraction, gpointer user_data);

/* Opens or creates the queue at @queue_path. A NULL path makes a queue that is not kept. @group
 * and @on_migration are nullable. */
void weir_engine_open_async (WeirEngineGroup *group,
                             const char *queue_path,
                             WeirEngineMode mode,
                             const WeirOptions *options,
                             WeirMigrationFunc on_migration,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
/* Connect to the engine's signals at once, because the first ones come right after this call. In
 * interactive mode, options that cannot be used cause a problem signal instead of an error. */
WeirEngine *weir_engine_open_finish (GAsyncResult *result, GError **error);
/* Stops imports and transfers, and commits the queue. Running rows go back to waiting and keep
 * their part files. Pending calls complete first. Closing must finish before the last reference
 * to the engine is dropped. */
void weir_engine_close_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
/* Closes the engine like weir_engine_close_async(), and deletes the queue and its part files.
 * Saved files stay. */
void weir_engine_erase_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
gboolean weir_engine_close_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* New options apply at once, also during a run. A new folder applies to the downloads that have
 * not started. */
void weir_engine_set_options (WeirEngine *self, const WeirOptions *options);
/* While the machine is offline, hosts that fail wait for the network and use up no retries. */
void weir_engine_set_online (WeirEngine *self, gboolean online);
/* Gives the transport @answer, whether or not login-needed has asked for it. The rows that wait for
 * its origin go on. */
void weir_engine_answer_login (WeirEngine *self, const WeirSignIn *answer);
/* Leaves login-needed unanswered, so the downloads that need the login fail. */
void weir_engine_decline_login (WeirEngine *self, const char *origin);

/* Starts a run or continues a paused one. The run lasts until no row waits and no import is
 * under way. */
void weir_engine_start (WeirEngine *self);
/* Works like weir_engine_start(), but a new run also takes up the files that a cancelled run
 * left unfinished. */
void weir_engine_start_all (WeirEngine *self);
/* Starts a run that measures, compares or updates the list. Its summary has the findings. A command
 * gives its purpose in the options instead, because an update must begin before its lists are
 * imported. */
void weir_engine_start_for (WeirEngine *self, WeirPurpose purpose);
/* A run for WEIR_PURPOSE_COMPARE changes no file, and leaves what it finds waiting. This call then
 * fetches those files as an update, without listing again. If the check leaves nothing to fetch,
 * its summary is already that of an update. The call does nothing during a run. */
void weir_engine_fetch_found (WeirEngine *self);
void weir_engine_pause (WeirEngine *self);
void weir_engine_cancel (WeirEngine *self);

/* @rows is a GArray of WeirSpan, which must not change afterwards. NULL means every row. */
void weir_engine_change_rows (WeirEngine *self, WeirRowsChange what, GArray *rows);

void weir_engine_set_detail (WeirEngine *self, guint id, WeirDetail what, const char *text);

/* Imports run one after another. Every import ends with a report, which holds the error if there
 * was one. */
void weir_engine_import_async (WeirEngine *self,
                               const WeirImport *import,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
WeirImportReport *weir_engine_import_finish (WeirEngine *self, GAsyncResult *result);
/* Reads the saved files among @rows, or all saved files if @rows is NULL. If @manifest is a
 * path, their checksums are written there. The task waits in line with imports, and
 * weir_engine_import_finish() returns its findings. */
void weir_engine_verify_async (WeirEngine *self,
                               const char *manifest,
                               GArray *rows,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);

/* Finds how the folder stands, and logs each file that needs attention. The task waits in line with
 * imports, and the report of weir_engine_import_finish() has the status. */
void weir_engine_find_status_async (WeirEngine *self,
                                    GCancellable *cancellable,
                                    GAsyncReadyCallback callback,
                                    gpointer user_data);

/* The next four tasks wait in line with imports, and end with weir_engine_import_finish(). */

/* Makes the list and its folder forget the source at @address. The files stay. The report has the
 * rows that were removed, which WEIR_ROWS_RESTORE or WEIR_ROWS_FORGET then deals with. */
void weir_engine_remove_source_async (WeirEngine *self,
                                      const char *address,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
/* Follows a removed source again, with the choices that it had. */
void weir_engine_restore_source_async (WeirEngine *self,
                                       const char *address,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
/* Lets updates fetch again what the list's folder lacks, and makes the folder if it is gone. Until
 * then, an update of such a list stops at once, and the progress has the reason as its trouble. */
void weir_engine_accept_folder_async (WeirEngine *self,
                                      GAsyncReadyCallback callback,
                                      gpointer user_data);
/* The report's findings count the files that the list has in other folders than its own. Its error
 * is G_IO_ERROR_NOT_FOUND if the list's folder is gone. */
void
weir_engine_count_move_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
/* Moves those files, with their part files and the record. A run waits meanwhile. Each file that
 * stays is logged. */
void weir_engine_move_async (WeirEngine *self,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);

/* Ends any of the queries below and returns its result, which the caller owns. */
gpointer weir_engine_query_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* The result is a GPtrArray with a WeirFile for each existing row among @rows (WeirSpan). The
 * query sees every change that rows-changed has announced. */
void weir_engine_load_rows_async (WeirEngine *self,
                                  GArray *rows,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

/* The result is a GPtrArray with a WeirFile for each of @rows that has a part file, even if the
 * row has been removed from the list. */
void weir_engine_load_partial_async (WeirEngine *self,
                                     GArray *rows,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);
/* The result is a GArray of ascending WeirSpan. It holds the rows that have @text in their URL,
 * name or error, ignoring case. If @text has a *, it is a pattern for names instead. If @text is
 * the search of a WeirFailureGroup, the result holds that group's rows. */
void weir_engine_search_async (WeirEngine *self,
                               const char *text,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);

/* The result is a WeirOrder. */
void weir_engine_sort_async (WeirEngine *self,
                             WeirSort sort,
                             gboolean descending,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);

/* The result is a GPtrArray with a WeirFailureGroup for each cause, the largest first. After
 * those come the groups that hold one host's part of a cause. */
void weir_engine_group_failures_async (WeirEngine *self,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);

/* The result is a GHashTable that is a set. It holds the path of each file of the source at
 * @address that is saved and still there. The paths leave out the source's own folder. */
void weir_engine_find_saved_async (WeirEngine *self,
                                   const char *address,
                                   GAsyncReadyCallback callback,
                                   gpointer user_data);

/* The result is a WeirOrigins. */
void
weir_engine_find_origins_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);

/* The result is a GPtrArray with a WeirSourceStanding for each source. If there is any, a last one
 * is for the links. */
void
weir_engine_find_sources_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
/* The result is a WeirUpdatePreview of what the last check or update has found. */
void weir_engine_preview_update_async (WeirEngine *self,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
/* The result is a GArray with a WeirPastRun for each run in the folder's record, the latest first.
 */
void
weir_engine_load_runs_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
/* The result is not owned, and is NULL unless a kill or a fault has ended the last move. */
void weir_engine_find_unfinished_move_async (WeirEngine *self,
                                             GAsyncReadyCallback callback,
                                             gpointer user_data);

/* @rows holds ascending WeirSpans. NULL means every row. */
void weir_engine_export_async (WeirEngine *self,
                               WeirExport what,
                               GArray *rows,
                               const char *path,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
gboolean weir_engine_export_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* Returns a text such as "404 Not Found" for a file's last.status. */
char *weir_engine_describe_status (guint status);

/* Returns the address in a pasted @text if it may name a folder or a record, and otherwise NULL. */
char *weir_engine_dup_source_address (const char *text);

/* Reads a pasted @text that starts with a curl command, or else returns NULL. The nullable @url is
 * set if the text has one URL, and no name for its file. */
WeirImportReport *weir_engine_read_curl (const char *text, char **url);

/* Returns the first few URLs of a series and its last URL, for a preview. */
GStrv weir_engine_preview_series (const char *pattern, guint *count, GError **error);

G_END_DECLS
