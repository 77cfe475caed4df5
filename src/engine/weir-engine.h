#pragma once

#include <gio/gio.h>

#include "weir-engine-mode.h"
#include "weir-event.h"
#include "weir-file.h"
#include "weir-import.h"
#include "weir-list-views.h"
#include "weir-options.h"
#include "weir-progress.h"
#include "weir-spans.h"

G_BEGIN_DECLS

/* A queue and the threads that download it. No call blocks. Calls that change something take
 * effect in order, and signals and callbacks arrive on the main context that opened it.
 *
 * Signals come in batches about every 100 ms, in this order, and not at all while idle. Each
 * argument is borrowed for the emission.
 *   events       (GPtrArray of WeirEvent)     log lines; none is ever dropped
 *   rows-changed (GArray of WeirSpan)         these rows are now in the WeirGroup in .tag, and what
 *                                             was loaded about them is stale; apply in order
 *   progress     (WeirProgress)
 *   login-needed (string origin, gboolean a_login_was_turned_down)
 *   problem      (string message)             an option or a change could not be applied
 *   finished     (WeirSummary)                the run is over, and its results are in the queue
 */
#define WEIR_TYPE_ENGINE (weir_engine_get_type ())
G_DECLARE_FINAL_TYPE (WeirEngine, weir_engine, WEIR, ENGINE, GObject)

#define WEIR_TYPE_PROGRESS (weir_progress_get_type ())
#define WEIR_TYPE_SUMMARY (weir_summary_get_type ())
GType weir_progress_get_type (void);
GType weir_summary_get_type (void);

/* Call first in main(), before any thread starts. Fails if the system would not let an engine run.
 */
gboolean weir_engine_prepare_process (GError **error);

/* Tells how far a long queue of an older format has been brought up to date. */
typedef void (*WeirUpdateFunc) (double fraction, gpointer user_data);

/* Opens or creates the queue at @queue_path; NULL makes one that is not kept. @group and @on_update
 * are nullable. */
void weir_engine_open_async (WeirEngineGroup *group,
                             const char *queue_path,
                             WeirEngineMode mode,
                             const WeirOptions *options,
                             WeirUpdateFunc on_update,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
/* Connect to the signals at once: the first come right after this. In interactive mode, options
 * that cannot be used are a problem signal instead of an error. */
WeirEngine *weir_engine_open_finish (GAsyncResult *result, GError **error);
/* Stops imports and transfers, and commits. Running rows go back to waiting and keep their part
 * files. Pending calls complete first. It must finish before the last reference is dropped. */
void weir_engine_close_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
/* The same, and the queue and its part files are deleted. Saved files stay. */
void weir_engine_erase_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
gboolean weir_engine_close_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* Acts at once, also during a run. A new folder is for downloads that have not started. */
void weir_engine_set_options (WeirEngine *self, const WeirOptions *options);
/* While offline, hosts that fail wait for the network and use up no retries. */
void weir_engine_set_online (WeirEngine *self, gboolean online);
/* Answers login-needed. A NULL @user declines, and that origin's downloads fail. */
void weir_engine_answer_login (WeirEngine *self,
                               const char *origin,
                               const char *user,
                               const char *password);

/* Starts or continues. The run lasts until no row waits and no import is under way. */
void weir_engine_start (WeirEngine *self);
/* The same, and a new run also takes up the files that a cancelled one left unfinished. */
void weir_engine_start_all (WeirEngine *self);
/* The same, for another purpose than that in its options. */
void weir_engine_start_for (WeirEngine *self, WeirPurpose purpose);
void weir_engine_pause (WeirEngine *self);
void weir_engine_cancel (WeirEngine *self);

/* @rows is a GArray of WeirSpan, which must not change afterwards; NULL means every row. */
void weir_engine_change_rows (WeirEngine *self, WeirRowsChange what, GArray *rows);

void weir_engine_set_detail (WeirEngine *self, guint id, WeirDetail what, const char *text);

/* Imports run one after another. There is always a report: see its error. */
void weir_engine_import_async (WeirEngine *self,
                               const WeirImport *import,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
WeirImportReport *weir_engine_import_finish (WeirEngine *self, GAsyncResult *result);
/* In line with imports, and it ends with weir_engine_import_finish(). @path is that of the
 * checksums, whose number is then .added, or of the manifest; else NULL. A manifest is of the
 * nullable @rows. */
void weir_engine_do_chore_async (WeirEngine *self,
                                 WeirChore chore,
                                 const char *path,
                                 GArray *rows,
                                 GCancellable *cancellable,
                                 GAsyncReadyCallback callback,
                                 gpointer user_data);

/* Gives a GPtrArray of WeirFile for those of @rows (WeirSpan) that exist. It sees every
 * change that rows-changed has announced. */
void weir_engine_load_rows_async (WeirEngine *self,
                                  GArray *rows,
                                  GCancellable *cancellable,
                                  GAsyncReadyCallback callback,
                                  gpointer user_data);

/* The same for those that have a part file, whether they are in the list or not. */
void weir_engine_load_partial_async (WeirEngine *self,
                                     GArray *rows,
                                     GAsyncReadyCallback callback,
                                     gpointer user_data);
GPtrArray *weir_engine_load_rows_finish (WeirEngine *self, GAsyncResult *result, GError **error);
/* Gives the rows (WeirSpan, ascending) with @text in their URL, name or error, in any case; or
 * whose name matches it, if it has a *; or those of the WeirFailureGroup whose search it is. */
void weir_engine_search_async (WeirEngine *self,
                               const char *text,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
GArray *weir_engine_search_finish (WeirEngine *self, GAsyncResult *result, GError **error);

void weir_engine_sort_async (WeirEngine *self,
                             WeirSort sort,
                             gboolean descending,
                             GCancellable *cancellable,
                             GAsyncReadyCallback callback,
                             gpointer user_data);
WeirOrder *weir_engine_sort_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* Gives a WeirFailureGroup for each cause, the largest first, each followed by its parts. */
void weir_engine_group_failures_async (WeirEngine *self,
                                       GAsyncReadyCallback callback,
                                       gpointer user_data);
GPtrArray *
weir_engine_group_failures_finish (WeirEngine *self, GAsyncResult *result, GError **error);

void
weir_engine_find_origins_async (WeirEngine *self, GAsyncReadyCallback callback, gpointer user_data);
WeirOrigins *
weir_engine_find_origins_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* @rows are ascending WeirSpan; NULL means all. */
void weir_engine_export_async (WeirEngine *self,
                               WeirExport what,
                               GArray *rows,
                               const char *path,
                               GAsyncReadyCallback callback,
                               gpointer user_data);
gboolean weir_engine_export_finish (WeirEngine *self, GAsyncResult *result, GError **error);

/* "404 Not Found" for a file's last.status. */
char *weir_engine_describe_status (guint status);

/* The address in a pasted @text, if that is one that may be of a folder or a record; else NULL. */
char *weir_engine_dup_source_address (const char *text);

/* The first few URLs of a series and its last, for a preview. */
GStrv weir_engine_preview_series (const char *pattern, guint *count, GError **error);

G_END_DECLS
