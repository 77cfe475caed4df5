#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <limits.h>
#include <unistd.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-letter-case.h"
#include "weir-schema.h"
#include "weir-signed-link.h"
#include "weir-store-private.h"
#include "weir-url.h"

/* Past this many hosts the host runs start afresh, which bounds both memory and the part of the
 * index that an import writes to. */
#define MAX_OPEN_HOST_RUNS 50000
#define ID_COLUMN 0
#define LIST_COLUMN 1

#define ENTRY_COLUMNS                                                                              \
  "id, state, list, lane, url, mirrors, expected_name, expected_checksum, expected_size"

/* Takes over the nullable @connection. */
static WeirStore *
new_store (sqlite3 *connection, GError **error)
{
  g_autoptr (WeirStore) store = NULL;

  if (connection == NULL)
    return NULL;

  store = g_new0 (WeirStore, 1);
  store->database = weir_database_new (connection);
  store->urls = weir_url_index_new (store->database);
  store->tally = weir_tally_new ();
  store->host_runs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  store->list = WEIR_LIST_NONE;
  store->path = g_strdup (sqlite3_db_filename (connection, "main"));

  weir_store_begin (store);
  store->last_id =
      weir_database_run (store->database, "SELECT max(?, ifnull(max(id), 0)) FROM files",
                         WEIR_VALUES (WEIR_INT (weir_url_index_get_last_id (store->urls))));
  store->has_sums = weir_database_run (store->database, "SELECT 1 FROM sums LIMIT 1", NULL);
  store->may_have_unsettled_sums = weir_database_run (
      store->database, "SELECT 1 FROM held_files UNION ALL SELECT 1 FROM late_sums LIMIT 1", NULL);
  return weir_store_commit (store, error) ? g_steal_pointer (&store) : NULL;
}

WeirStore *
weir_store_open (const char *path, const WeirMigrationWatch *watch, char **notice, GError **error)
{
  return new_store (weir_schema_open (path, watch, notice, error), error);
}

WeirStore *
weir_store_open_copy (const char *path,
                      const WeirMigrationWatch *watch,
                      char **notice,
                      GError **error)
{
  return new_store (weir_schema_open_copy (path, watch, notice, error), error);
}

void
weir_store_free (WeirStore *store)
{
  g_hash_table_unref (store->host_runs);
  g_free (store->carried);
  g_free (store->path);
  weir_tally_free (store->tally);
  weir_url_index_free (store->urls);
  weir_database_free (store->database);
  g_free (store);
}

WeirTally *
weir_store_get_tally (WeirStore *store)
{
  return store->tally;
}

const char *
weir_store_get_path (WeirStore *store)
{
  return store->path;
}

/* SQLite keeps no lock on its log, so closing a descriptor of the log drops no lock. */
gboolean
weir_store_flush (WeirStore *store, GError **error)
{
  g_autofree char *log = g_strconcat (store->path, "-wal", NULL);
  int fd = store->path[0] != '\0' ? open (log, O_RDONLY | O_CLOEXEC) : -1;
  int code;

  if (fd < 0)
    return TRUE;
  code = fdatasync (fd) == 0 || errno == EINVAL || errno == ENOSYS ? 0 : errno;
  close (fd);
  if (code != 0)
    g_propagate_error (error, weir_schema_new_error (store->path, g_strerror (code)));
  return code == 0;
}

void
weir_store_begin (WeirStore *store)
{
  weir_database_begin (store->database);
}

gboolean
weir_store_commit (WeirStore *store, GError **error)
{
  gboolean committed = weir_database_commit (store->database, error);

  if (committed)
    weir_tally_commit (store->tally);
  else
    {
      weir_tally_roll_back (store->tally);
      weir_url_index_reset (store->urls);
      g_hash_table_remove_all (store->host_runs);
    }
  weir_database_unlock (store->database);
  return committed;
}

void
weir_store_start_list (WeirStore *store)
{
  store->list = weir_database_get_fact (store->database, "list") + 1;
  store->has_sums = FALSE;
  store->n_carriable = store->last_id + 1;
  g_free (store->carried);
  store->carried = g_malloc0 (store->n_carriable / CHAR_BIT + 1);
  weir_database_set_fact (store->database, "list", store->list);
  weir_database_run (store->database, "DELETE FROM sums", NULL);
}

gint64
weir_store_get_fact (WeirStore *store, const char *name)
{
  return weir_database_get_fact (store->database, name);
}

void
weir_store_set_fact (WeirStore *store, const char *name, gint64 value)
{
  weir_database_set_fact (store->database, name, value);
}

void
weir_store_read_files (WeirStore *store, const char *sql, const WeirValue *values, GPtrArray *files)
{
  sqlite3_stmt *rows = weir_database_query (store->database, sql, values);

  while (weir_database_step (store->database, rows))
    g_ptr_array_add (files, weir_store_read_file (rows));
}

gboolean
weir_store_is_listed (WeirStore *store, sqlite3_stmt *row)
{
  guint id = sqlite3_column_int64 (row, ID_COLUMN);

  return sqlite3_column_int64 (row, LIST_COLUMN) == store->list ||
         (id < store->n_carriable && (store->carried[id / CHAR_BIT] >> id % CHAR_BIT & 1));
}

WeirFile *
weir_store_read_first (WeirStore *store, const char *sql, const WeirValue *values, gboolean *listed)
{
  sqlite3_stmt *row = weir_database_query (store->database, sql, values);
  WeirFile *file = weir_database_step (store->database, row) ? weir_store_read_file (row) : NULL;

  if (listed != NULL)
    *listed = file != NULL && weir_store_is_listed (store, row);
  sqlite3_reset (row);
  return file;
}

WeirFile *
weir_store_get (WeirStore *store, guint id)
{
  gboolean listed = FALSE;
  g_autoptr (WeirFile) file = weir_store_read_first (store, WEIR_SELECT_FILES " WHERE id = ?",
                                                     WEIR_VALUES (WEIR_INT (id)), &listed);

  return listed ? g_steal_pointer (&file) : NULL;
}

gint64
weir_store_get_standing (WeirStore *store, guint id)
{
  return weir_database_run (
      store->database, "SELECT (list << 40) + (state << 32) + flags + 1 FROM files WHERE id = ?",
      WEIR_VALUES (WEIR_INT (id)));
}

static WeirFile *
find_at (WeirStore *store, guint id, const char *url, gboolean *listed)
{
  if (id == 0)
    return NULL;
  return weir_store_read_first (
      store, WEIR_SELECT_FILES " WHERE id = ?1 AND (url = ?2 OR ?2 IS NULL) AND page ISNULL",
      WEIR_VALUES (WEIR_INT (id), WEIR_TEXT (url)), listed);
}

WeirFile *
weir_store_find (WeirStore *store, const char *url, gboolean *listed)
{
  /* A list that is read again mostly comes in the same order, which spares the index. */
  WeirFile *file =
      store->last_found > 0 ? find_at (store, store->last_found + 1, url, listed) : NULL;

  if (file == NULL)
    file = find_at (store, weir_url_index_find (store->urls, url), NULL, listed);
  store->last_found = file != NULL ? file->id : 0;
  return file;
}

/* A host run takes the number of its first row, so host runs come in list order and need no
 * table. */
static guint
choose_host_run (WeirStore *store, const char *host, guint id)
{
  const guint *host_run = g_hash_table_lookup (store->host_runs, host);

  if (host_run != NULL)
    return *host_run;
  if (g_hash_table_size (store->host_runs) == MAX_OPEN_HOST_RUNS)
    g_hash_table_remove_all (store->host_runs);
  g_hash_table_insert (store->host_runs, g_strdup (host), g_memdup2 (&id, sizeof id));
  return id;
}

guint
weir_store_add (WeirStore *store, const WeirEntry *entry, const char *host, WeirState state)
{
  guint id = ++store->last_id;
  const WeirValue values[] = {
    WEIR_INT (id),
    WEIR_INT (state),
    WEIR_INT (store->list),
    WEIR_INT (choose_host_run (store, host, id)),
    WEIR_TEXT (entry->url),
    WEIR_TEXT (entry->mirrors),
    WEIR_TEXT (entry->name),
    WEIR_TEXT (entry->checksum),
    WEIR_STORED_SIZE (*entry),
    WEIR_INT (entry->time),
    WEIR_INT (entry->source),
    WEIR_TEXT (entry->listing),
    WEIR_INT (weir_provenance_to_flags (entry->provenance)),
    WEIR_TEXT (entry->tag),
  };

  /* Long lists have no source, and are added faster without its columns. */
  weir_database_run (
      store->database,
      entry->source == 0
          ? "INSERT INTO files (" ENTRY_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
          : "INSERT INTO files (" ENTRY_COLUMNS
            ", expected_time, source, page, flags, expected_tag, seen) VALUES"
            " (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT round FROM sources WHERE id = ?11))",
      values);
  if (entry->source == 0 && entry->provenance.named_by != WEIR_NAMED_BY_USER)
    weir_database_run (
        store->database, "UPDATE files SET flags = ? WHERE id = ?",
        WEIR_VALUES (WEIR_INT (weir_provenance_to_flags (entry->provenance)), WEIR_INT (id)));
  if (entry->keywords != NULL)
    weir_database_run (store->database, "UPDATE files SET keywords = ? WHERE id = ?",
                       WEIR_VALUES (WEIR_TEXT (entry->keywords), WEIR_INT (id)));
  if (entry->listing == NULL)
    weir_url_index_add (store->urls, entry->url, id);
  weir_tally_move (store->tally, id, WEIR_STATE_UNLISTED, state);
  return id;
}

void
weir_store_insert (WeirStore *store, WeirFile *file, gboolean listed)
{
  g_autofree char *host = listed ? weir_url_dup_host (file->links.url) : NULL;

  file->id = ++store->last_id;
  weir_store_write_new (store, file, listed ? store->list : WEIR_LIST_RECORDED,
                        listed ? choose_host_run (store, host, file->id) : 0);
  weir_url_index_add (store->urls, file->links.url, file->id);
  weir_tally_move (store->tally, file->id, WEIR_STATE_UNLISTED,
                   listed ? file->state : WEIR_STATE_UNLISTED);
}

/* Returns the state that the queue has for @file, or WEIR_STATE_UNLISTED. */
static WeirState
get_stored_state (WeirStore *store, const WeirFile *file)
{
  gint64 stored =
      weir_database_run (store->database, "SELECT state + 1 FROM files WHERE id = ? AND list = ?",
                         WEIR_VALUES (WEIR_INT (file->id), WEIR_INT (store->list)));

  return stored > 0 ? stored - 1 : WEIR_STATE_UNLISTED;
}

void
weir_store_overwrite (WeirStore *store, const WeirFile *row, const WeirFile *file)
{
  WeirState before = get_stored_state (store, row);

  if (!weir_signed_link_is_same_file (row->links.url, file->links.url))
    weir_url_index_move (store->urls, row->links.url, file->links.url, row->id);
  weir_store_write (store, file, WEIR_COLUMNS_ALL);
  if (before != WEIR_STATE_UNLISTED)
    weir_tally_move (store->tally, row->id, before, file->state);
}

void
weir_store_delete (WeirStore *store, const WeirFile *file)
{
  weir_tally_move (store->tally, file->id, get_stored_state (store, file), WEIR_STATE_UNLISTED);
  weir_database_run (store->database, "DELETE FROM files WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (file->id)));
  weir_url_index_remove (store->urls, file->links.url, file->id);
}

void
weir_store_relist (WeirStore *store, WeirFile *file, const char *host)
{
  weir_tally_move (store->tally, file->id, get_stored_state (store, file), file->state);
  if (!weir_state_is_failure (file->state))
    g_clear_pointer (&file->reason, g_free);
  weir_store_write (store, file, WEIR_COLUMNS_ENTRY);
  weir_database_run (store->database, "UPDATE files SET list = ?, lane = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (store->list),
                                  WEIR_INT (choose_host_run (store, host, file->id)),
                                  WEIR_INT (file->id)));
}

/* Files of one data set can share their length and validator, so those alone do not show that
 * another link leads to the same file. */
static gboolean
may_resume_from (const WeirFile *file, const char *url)
{
  g_autofree char *path = weir_file_name_dup_url_path (file->links.url);
  g_autofree char *other = weir_file_name_dup_url_path (url);

  return file->expected.checksum != NULL || weir_signed_link_is_same_file (file->links.url, url) ||
         (path != NULL && other != NULL && weir_file_name_is_data_file (path) &&
          g_str_equal (strchr (path, '/'), strchr (other, '/')));
}

void
weir_store_set_link (WeirStore *store, WeirFile *file, const WeirEntry *entry, const char *host)
{
  WeirState state = weir_state_is_failure (file->state) ? WEIR_STATE_WAITING : file->state;

  if (!may_resume_from (file, entry->url))
    weir_database_run (store->database, "UPDATE files SET part_validator = NULL WHERE id = ?",
                       WEIR_VALUES (WEIR_INT (file->id)));
  if (!weir_signed_link_is_same_file (file->links.url, entry->url))
    weir_url_index_move (store->urls, file->links.url, entry->url, file->id);
  weir_database_run (store->database,
                     "UPDATE files SET url = ?1, mirrors = ifnull(?2, mirrors), lane = ?3,"
                     " state = ?4, reason = iif(state = ?4, reason, NULL) WHERE id = ?5",
                     WEIR_VALUES (WEIR_TEXT (entry->url), WEIR_TEXT (entry->mirrors),
                                  WEIR_INT (choose_host_run (store, host, file->id)),
                                  WEIR_INT (state), WEIR_INT (file->id)));
  weir_tally_move (store->tally, file->id, file->state, state);
}

GHashTable *
weir_store_map_expired (WeirStore *store)
{
  GHashTable *ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  sqlite3_stmt *rows = weir_database_query (
      store->database, "SELECT id, url FROM files WHERE state = ? AND page ISNULL",
      WEIR_VALUES (WEIR_INT (WEIR_STATE_EXPIRED)));

  while (weir_database_step (store->database, rows))
    {
      const char *url = (const char *) sqlite3_column_text (rows, 1);
      char *bare = g_strndup (url, strcspn (url, "?"));
      gsize id = g_hash_table_contains (ids, bare) ? 0 : sqlite3_column_int64 (rows, 0);

      g_hash_table_replace (ids, bare,
                            GSIZE_TO_POINTER (id)); /* NOLINT(performance-no-int-to-ptr) */
    }
  return ids;
}

WeirFile *
weir_store_renew (WeirStore *store, guint id, const char *url, gboolean *listed)
{
  WeirFile *file = find_at (store, id, NULL, listed);

  if (file != NULL)
    weir_url_index_move (store->urls, file->links.url, url, id);
  return file;
}

gboolean
weir_store_carry_over (WeirStore *store, guint id)
{
  if (id >= store->n_carriable)
    return FALSE;

  store->carried[id / CHAR_BIT] |= 1 << id % CHAR_BIT;
  weir_tally_move (store->tally, id, WEIR_STATE_UNLISTED, WEIR_STATE_DONE);
  return TRUE;
}

GPtrArray *
weir_store_load_unsettled (WeirStore *store)
{
  GPtrArray *files = weir_files_new ();

  weir_store_read_files (
      store, WEIR_SELECT_FILES " WHERE state IN (?, ?)",
      WEIR_VALUES (WEIR_INT (WEIR_STATE_TAKEN), WEIR_INT (WEIR_STATE_COMMITTING)), files);
  return files;
}

WeirFile *
weir_store_find_name_holder (WeirStore *store,
                             const WeirFile *asker,
                             const char *name,
                             gboolean *listed)
{
  g_autofree char *folded = weir_file_name_dup_folded (name);

  return weir_store_read_first (
      store,
      WEIR_SELECT_FILES " WHERE ifnull(folded_name, name) = ?1 COLLATE NOCASE"
                        " AND name IS NOT NULL AND folder = ?2 AND id <> ?3"
                        " AND (NOT ?4 OR +name = ?5 OR (+source ISNULL AND NOT ?6))",
      WEIR_VALUES (WEIR_TEXT (folded != NULL ? folded : name), WEIR_TEXT (asker->folder),
                   WEIR_INT (asker->id), WEIR_INT (weir_letter_case_matters (asker->folder)),
                   WEIR_TEXT (name), WEIR_INT (asker->expected.source != 0)),
      listed);
}

void
weir_store_add_flags (WeirStore *store, guint id, WeirFileFlags flags)
{
  sqlite3_stmt *row = weir_database_query (
      store->database,
      "UPDATE files SET flags = flags | ? WHERE id = ? AND list = ? RETURNING state",
      WEIR_VALUES (WEIR_INT (flags), WEIR_INT (id), WEIR_INT (store->list)));

  while (weir_database_step (store->database, row))
    weir_tally_move (store->tally, id, sqlite3_column_int (row, 0), sqlite3_column_int (row, 0));
}

void
weir_store_save (WeirStore *store, const WeirFile *file)
{
  WeirState before = get_stored_state (store, file);

  if (before != WEIR_STATE_UNLISTED)
    weir_tally_move (store->tally, file->id, before, file->state);
  if (file->state == WEIR_STATE_PASSED_OVER)
    weir_database_run (
        store->database,
        "UPDATE files SET expected_size = ?, expected_name = ifnull(expected_name, ?) WHERE id = ?",
        WEIR_VALUES (WEIR_STORED_SIZE (file->expected), WEIR_TEXT (file->expected.name),
                     WEIR_INT (file->id)));
  /* A small file becomes committing in the same write that gives it its name. */
  weir_store_write (store, file,
                    WEIR_COLUMNS_RESULT |
                        (file->state == WEIR_STATE_COMMITTING ? WEIR_COLUMNS_NAME : 0));
}

gboolean
weir_store_set_detail (WeirStore *store, guint id, WeirDetail detail, const char *text)
{
  g_autoptr (WeirFile) file = weir_store_get (store, id);

  if (file == NULL || weir_state_get_group (file->state) == WEIR_GROUP_DONE ||
      (detail == WEIR_DETAIL_NAME && file->name != NULL))
    return FALSE;

  weir_database_run (store->database,
                     detail == WEIR_DETAIL_NAME
                         ? "UPDATE files SET expected_name = ? WHERE id = ?"
                         : "UPDATE files SET expected_checksum = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_TEXT (text), WEIR_INT (id)));
  weir_tally_move (store->tally, id, file->state, file->state);
  return TRUE;
}

static void
mark_done (WeirStore *store, const WeirFile *file)
{
  weir_database_run (
      store->database,
      "UPDATE files SET state = ?, flags = flags & ? | ?, recorded = ?, saved_entry = ?, part_claimed = 0,"
      " part_validator = NULL, part_digest = NULL, part_ranges = NULL WHERE id = ? AND state IN (?1, ?)",
      WEIR_VALUES (
          WEIR_INT (WEIR_STATE_DONE), WEIR_INT (~(WEIR_FILE_UNTIL_DONE | WEIR_FILE_DOUBTED)),
          WEIR_INT (file->flags & WEIR_FILE_DOUBTED), WEIR_INT (file->saved.recorded),
          WEIR_INT (file->saved.entry), WEIR_INT (file->id), WEIR_INT (WEIR_STATE_COMMITTING)));
}

/* The row may have been given another link since it was taken. */
static void
follow_new_link (WeirStore *store, WeirFile *file)
{
  g_autofree char *url =
      weir_database_dup_text (store->database, "SELECT url FROM files WHERE id = ? AND url <> ?",
                              WEIR_VALUES (WEIR_INT (file->id), WEIR_TEXT (file->links.url)));

  if (url != NULL && !may_resume_from (file, url))
    g_clear_pointer (&file->partial.validator, g_free);
  if (url != NULL && weir_state_is_failure (file->state))
    weir_file_conclude (file, WEIR_STATE_WAITING, NULL);
}

void
weir_store_settle (WeirStore *store, GPtrArray *files)
{
  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      /* Settling a conflict may have changed the name. */
      if ((file->state == WEIR_STATE_DONE || weir_file_awaits_mending (file)) && file->name != NULL)
        weir_store_write (store, file, WEIR_COLUMNS_NAME);
      if (file->state != WEIR_STATE_COMMITTING && file->cause != WEIR_CAUSE_CONFLICT)
        follow_new_link (store, file);
      if (file->state == WEIR_STATE_COMMITTING)
        mark_done (store, file);
      else if (file->state == WEIR_STATE_DONE && file->expected.listing != NULL)
        weir_store_retire_listing (store, file->id);
      else
        weir_store_save (store, file);
    }
}
