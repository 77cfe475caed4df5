#pragma once

#include "weir-columns.h"
#include "weir-file.h"
#include "weir-import.h"
#include "weir-migrations.h"
#include "weir-spans.h"
#include "weir-tally.h"

G_BEGIN_DECLS

/* The store is the queue on disk. Every call blocks.
 *
 * Any thread may use the store between weir_store_begin() and weir_store_commit(). Once a
 * transaction has failed, further calls do nothing and find nothing, and the commit reports why.
 *
 * The queue remembers more rows than are in "the list". It also has the rows that the user
 * removed, and the rows of earlier commands. */
typedef struct _WeirStore WeirStore;

/* A host run is a series of rows of one host, in list order. A host can have several host runs.
 * The SQL column for a row's host run is called "lane". */
typedef struct
{
  guint number;
  char *first_url; /* (owned) */
} WeirHostRun;

/* Opens the queue, which has no list until one is continued or started. @notice is set if a
 * damaged file had to be set aside. */
WeirStore *
weir_store_open (const char *path, const WeirMigrationWatch *watch, char **notice, GError **error);
/* Opens a temporary store that starts as a copy of the queue at @path, if there is one. */
WeirStore *weir_store_open_copy (const char *path,
                                 const WeirMigrationWatch *watch,
                                 char **notice,
                                 GError **error);
void weir_store_free (WeirStore *store);
WeirTally *weir_store_get_tally (WeirStore *store);

/* Makes what has been committed survive a power cut. Call this outside a transaction. */
gboolean weir_store_flush (WeirStore *store, GError **error);

/* Returns the queue's absolute path, which is empty for a temporary queue. */
const char *weir_store_get_path (WeirStore *store);

void weir_store_begin (WeirStore *store);
gboolean weir_store_commit (WeirStore *store, GError **error);

/* Takes up the stored list, whose rows the tally then announces. */
void weir_store_continue_list (WeirStore *store);
/* Starts an empty list, without checksums. */
void weir_store_start_list (WeirStore *store);
/* Facts are numbers about the queue as a whole, and are 0 until set. docs/queue.md names them. */
gint64 weir_store_get_fact (WeirStore *store, const char *name);
void weir_store_set_fact (WeirStore *store, const char *name, gint64 value);

/* Returns the row with this @id if it is in the list, and otherwise NULL. */
WeirFile *weir_store_get (WeirStore *store, guint id);

/* Returns a number that changes whenever the row is moved to another list or state, or its flags
 * change. */
gint64 weir_store_get_standing (WeirStore *store, guint id);

/* Returns the row with @url or with another link to the same file, or NULL. @listed is set to
 * whether the row is in the list. */
WeirFile *weir_store_find (WeirStore *store, const char *url, gboolean *listed);
guint weir_store_add (WeirStore *store, const WeirEntry *entry, const char *host, WeirState state);
/* Adds a saved @file that the folder's record tells of, and gives it an id. */
void weir_store_insert (WeirStore *store, WeirFile *file, gboolean listed);
/* Writes all of @file in place of @row, which has the same id. */
void weir_store_overwrite (WeirStore *store, const WeirFile *row, const WeirFile *file);
void weir_store_delete (WeirStore *store, const WeirFile *file);
/* Puts a remembered row back in the list, in its state and with its list's details. */
void weir_store_relist (WeirStore *store, WeirFile *file, const char *host);
/* Gives a row of the list the links of @entry. A row that has failed waits again. */
void
weir_store_set_link (WeirStore *store, WeirFile *file, const WeirEntry *entry, const char *host);
/* Returns a table that maps each expired link, less its query, to its row's id. The id is 0 if
 * several rows share the key. */
GHashTable *weir_store_map_expired (WeirStore *store);
/* Makes the row with this @id be found by @url from now on, and returns the row as it was. */
WeirFile *weir_store_renew (WeirStore *store, guint id, const char *url, gboolean *listed);
/* Puts an unchanged done row back in the list without writing it. This works only for a list
 * begun by weir_store_start_list(), and lasts until the store is closed. The row cannot be
 * changed meanwhile. Returns FALSE for a row that is newer than the list. */
gboolean weir_store_carry_over (WeirStore *store, guint id);

/* Returns up to @max WeirHostRun that have waiting rows and are numbered above @after. */
GArray *weir_store_find_host_runs (WeirStore *store, guint after, guint max);
/* Calls @func with one URL from each of the list's first host runs, unless a web page or a
 * listing named that URL. */
void weir_store_each_listed_host (WeirStore *store, GFunc func, gpointer user_data);
/* Marks up to @max waiting rows of a host run as WEIR_STATE_TAKEN, and returns them as WeirFile. */
GPtrArray *weir_store_take (WeirStore *store, guint host_run, guint max);
/* Does the same for rows that have an id above @after and are not listing requests. */
GPtrArray *weir_store_take_files (WeirStore *store, guint host_run, guint after, guint max);
/* Takes up to @max waiting rows that are spread over the whole host run. */
GPtrArray *weir_store_take_samples (WeirStore *store, guint host_run, guint max);
/* Takes up to @max rows that the user wants next, from any host run. */
GPtrArray *weir_store_take_next (WeirStore *store, guint max);
/* Returns a WeirFile for each row of any list that an earlier process left taken or committing. */
GPtrArray *weir_store_load_unsettled (WeirStore *store);

/* Returns another row that has @name in the folder of @asker, in any letter case, or NULL. */
WeirFile *weir_store_find_name_holder (WeirStore *store,
                                       const WeirFile *asker,
                                       const char *name,
                                       gboolean *listed);
/* Writes one @set of columns. Use weir_store_save() or weir_store_relist() for a set that
 * includes the state. */
void weir_store_write (WeirStore *store, const WeirFile *file, WeirColumns set);
/* Converts the part files of a queue that was in format 1, unless that has been done. Each part
 * file is read. */
void
weir_store_convert_old_parts (WeirStore *store, const char *part_suffix, gboolean has_rebooted);
void weir_store_add_flags (WeirStore *store, guint id, WeirFileFlags flags);

/* Sets the row's name or checksum. Returns FALSE if it is too late to change that. */
gboolean weir_store_set_detail (WeirStore *store, guint id, WeirDetail detail, const char *text);

/* Writes every column except the links, the expected values and the name. */
void weir_store_save (WeirStore *store, const WeirFile *file);
/* Saves each WeirFile in @files. A committing file was saved as such already, and is now marked
 * done. */
void weir_store_settle (WeirStore *store, GPtrArray *files);

/* The functions below that take a @span work on the rows with those ids. The span should be
 * short enough for one transaction. */
guint weir_store_get_last_id (WeirStore *store);
/* Appends a WeirFile for each row that is in the list. */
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
/* Appends a WeirFile for each row that has a part file. With @removed, only removed rows count. */
void weir_store_load_partial (WeirStore *store, WeirSpan span, gboolean removed, GPtrArray *files);

/* Calls @func for each row that is in the list and has no name yet. @expected_name is nullable. */
typedef void (*WeirUnnamedFunc) (guint id,
                                 const char *url,
                                 const char *expected_name,
                                 gpointer user_data);
void
weir_store_each_unnamed (WeirStore *store, WeirSpan span, WeirUnnamedFunc func, gpointer user_data);

/* Adds the folders of the rows that have a name to the set @folders. */
void weir_store_find_folders (WeirStore *store, WeirSpan span, GHashTable *folders);
/* Appends a WeirFile for a few scattered rows of any list that have a file or a part file in
 * @folder. */
void
weir_store_load_examples (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files);
void weir_store_move_folder (WeirStore *store, WeirSpan span, const char *from, const char *to);

/* Deletes removed rows, apart from those with a saved file, which are remembered. */
void weir_store_forget (WeirStore *store, WeirSpan span);
/* Returns the WeirSpan of all rows that were removed and can still be restored. */
GArray *weir_store_find_removed (WeirStore *store);

void weir_store_add_sum (WeirStore *store, const char *name, const char *checksum);

/* Any thread may call this, also outside a transaction. */
gboolean weir_store_has_sums (WeirStore *store);

/* Returns the user's checksum for a @file that has a name, or NULL. The checksum comes from the
 * list or from a checksum file. */
char *weir_store_find_checksum (WeirStore *store, const WeirFile *file);
/* Returns the checksum for a file, or NULL. @paths are its possible names, best first, and end
 * with NULL. */
char *weir_store_find_sum (WeirStore *store, const char *const *paths);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirStore, weir_store_free)

G_END_DECLS
