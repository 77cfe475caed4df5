#pragma once

#include "weir-columns.h"
#include "weir-file.h"
#include "weir-import.h"
#include "weir-migrations.h"
#include "weir-spans.h"
#include "weir-tally.h"

G_BEGIN_DECLS

/* The queue on disk. Every call blocks. Any thread may use it, between begin and commit; calls in
 * a transaction that has failed do nothing and find nothing, and the commit reports why.
 *
 * The queue remembers more rows than are in "the list": those that the user removed, and those of
 * earlier commands. */
typedef struct _WeirStore WeirStore;

/* Rows of one host, in list order. A host can have several lanes. */
typedef struct
{
  guint number;
  char *first_url;
} WeirHostRun;

/* There is no list until one is continued or started. @notice tells of a damaged file. */
WeirStore *
weir_store_open (const char *path, const WeirMigrationWatch *watch, char **notice, GError **error);
/* A temporary one that starts as the queue at @path does, if there is one. */
WeirStore *weir_store_open_copy (const char *path,
                                 const WeirMigrationWatch *watch,
                                 char **notice,
                                 GError **error);
void weir_store_free (WeirStore *store);
WeirTally *weir_store_get_tally (WeirStore *store);

/* Outside a transaction: makes what has been committed survive a power cut. */
gboolean weir_store_flush (WeirStore *store, GError **error);

/* Absolute, or empty for a temporary queue. */
const char *weir_store_get_path (WeirStore *store);

void weir_store_begin (WeirStore *store);
gboolean weir_store_commit (WeirStore *store, GError **error);

/* Takes up the stored list, whose rows the tally then announces. */
void weir_store_continue_list (WeirStore *store);
/* Starts an empty list, without checksums. */
void weir_store_start_list (WeirStore *store);
/* Numbers about the queue as a whole; 0 if unset. docs/queue.md names them. */
gint64 weir_store_get_fact (WeirStore *store, const char *name);
void weir_store_set_fact (WeirStore *store, const char *name, gint64 value);

/* The row with this id if it is in the list; or NULL. */
WeirFile *weir_store_get (WeirStore *store, guint id);

/* A number that changes whenever the row is moved to another list or state, or its flags change. */
gint64 weir_store_get_standing (WeirStore *store, guint id);

/* The row with this URL or another link to the same file, in the list or not; or NULL. */
WeirFile *weir_store_find (WeirStore *store, const char *url, gboolean *listed);
guint weir_store_add (WeirStore *store, const WeirEntry *entry, const char *host, WeirState state);
/* Puts a remembered row back in the list, in its state and with its list's details. */
void weir_store_relist (WeirStore *store, WeirFile *file, const char *host);
/* Gives a row of the list the links of @entry. If it has failed, it waits again. */
void
weir_store_set_link (WeirStore *store, WeirFile *file, const WeirEntry *entry, const char *host);
/* Like relisting, for a done row that has not changed, without writing it. This holds only for a
 * list begun by weir_store_start_list(), until the store is closed, and the row cannot be changed.
 */
void weir_store_carry_over (WeirStore *store, guint id);

/* WeirHostRun: up to @max lanes with waiting rows, numbered above @after. */
GArray *weir_store_find_host_runs (WeirStore *store, guint after, guint max);
/* Calls @func with one URL from each of the list's first lanes, unless a page named that URL. */
void weir_store_each_listed_host (WeirStore *store, GFunc func, gpointer user_data);
/* WeirFile: up to @max waiting rows of a lane, which are now WEIR_STATE_TAKEN. */
GPtrArray *weir_store_take (WeirStore *store, guint host_run, guint max);
/* The same, but spread over the lane up to its end. */
GPtrArray *weir_store_take_samples (WeirStore *store, guint host_run, guint max);
/* The same, from any lane, for those that the user wants next. */
GPtrArray *weir_store_take_next (WeirStore *store, guint max);
/* WeirFile: what an earlier process left taken or landing, whatever its list. */
GPtrArray *weir_store_load_unsettled (WeirStore *store);

/* Another row that has @name in the asker's folder, in any letter case; or NULL. */
WeirFile *weir_store_find_name_holder (WeirStore *store,
                                       const WeirFile *asker,
                                       const char *name,
                                       gboolean *listed);
/* Writes one @set of columns. Use weir_store_save() or weir_store_relist() for those with the
 * state. */
void weir_store_write (WeirStore *store, const WeirFile *file, WeirColumns set);
/* Converts the part files of a queue that was in format 1, unless that has been done. It reads
 * them. */
void
weir_store_convert_old_parts (WeirStore *store, const char *part_suffix, gboolean has_rebooted);
void weir_store_add_flags (WeirStore *store, guint id, WeirFileFlags flags);

/* FALSE if it is too late for that. */
gboolean weir_store_set_detail (WeirStore *store, guint id, WeirDetail detail, const char *text);

/* Writes all but the links, what is expected and the name. */
void weir_store_save (WeirStore *store, const WeirFile *file);
/* Saves each WeirFile. One that is landing was saved as such already, and is now done. */
void weir_store_settle (WeirStore *store, GPtrArray *files);

/* The rest work on the rows with the ids in @span, which should be short enough for one turn. */
guint weir_store_get_last_id (WeirStore *store);
/* Appends a WeirFile for each that is in the list. */
void weir_store_load (WeirStore *store, WeirSpan span, GPtrArray *files);
void weir_store_load_failed (WeirStore *store, WeirSpan span, GPtrArray *files);
/* With a * in it, @text is a pattern for the whole name or path. */
void weir_store_search (WeirStore *store, WeirSpan span, const char *text, GArray *found);
void weir_store_cancel (WeirStore *store, WeirSpan span);
void weir_store_retry (WeirStore *store, WeirSpan span, WeirFileFlags flags);
void weir_store_take_up_interrupted (WeirStore *store, WeirSpan span);
void weir_store_take_back (WeirStore *store, WeirSpan span);
void weir_store_pause (WeirStore *store, WeirSpan span);
void weir_store_resume (WeirStore *store, WeirSpan span);
void weir_store_put_next (WeirStore *store, WeirSpan span);
void weir_store_remove (WeirStore *store, WeirSpan span);
void weir_store_restore (WeirStore *store, WeirSpan span);
/* Appends a WeirFile for each that has a part file: those that were removed, or any. */
void weir_store_load_partial (WeirStore *store, WeirSpan span, gboolean removed, GPtrArray *files);

/* Calls @func for each that is in the list and has no name yet. @expected_name is nullable. */
typedef void (*WeirUnnamedFunc) (guint id,
                                 const char *url,
                                 const char *expected_name,
                                 gpointer user_data);
void
weir_store_each_unnamed (WeirStore *store, WeirSpan span, WeirUnnamedFunc func, gpointer user_data);

/* Adds the folders of those that have a name to the set @folders. */
void weir_store_find_folders (WeirStore *store, WeirSpan span, GHashTable *folders);
/* Appends a WeirFile for a few, from all over, that have a file or a part file in @folder, in any
 * list. */
void
weir_store_load_examples (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);
void weir_store_move_folder (WeirStore *store, WeirSpan span, const char *from, const char *to);

/* Deletes removed rows, apart from those with a saved file, which are remembered. */
void weir_store_forget (WeirStore *store, WeirSpan span);
/* WeirSpan: all that were removed and are still remembered. */
GArray *weir_store_find_removed (WeirStore *store);

void weir_store_add_sum (WeirStore *store, const char *name, const char *checksum);

/* From any thread, at any time. */
gboolean weir_store_has_sums (WeirStore *store);

/* The user's checksum for a file that has a name, from its list or from those; or NULL. */
char *weir_store_find_checksum (WeirStore *store, const WeirFile *file);
/* The checksum for a file that the NULL-terminated @paths name, best first; or NULL. */
char *weir_store_find_sum (WeirStore *store, const char *const *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirStore, weir_store_free)

G_END_DECLS
