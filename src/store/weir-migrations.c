#include "weir-migrations.h"

#include <string.h>

#include "weir-file.h"
#include "weir-signed-link.h"
#include "weir-source-facts.h"
#include "weir-url.h"

#define ROWS_PER_STEP 50000

/* Earlier formats made the keys of some URLs in another way. Those keys stay, and match nothing
 * that they should not. */
#define RENEW_KEYS                                                                                 \
  "INSERT OR IGNORE INTO url_keys SELECT renewed_key(url), id FROM files"                          \
  " WHERE id > ?1 AND id <= min(?2, (SELECT value FROM facts WHERE name = 'last keyed id'))"       \
  " AND renewed_key(url) NOTNULL"

/* Step N takes a queue from format N to N + 1. A released step never changes: add another, and a
 * sample in tests/store. */
static const struct
{
  const char *tables;
  /* This statement, if any, changes the rows with ids above ?1 and up to ?2. */
  const char *rows;
} steps[WEIR_QUEUE_FORMAT] = {
  {
      .tables =
          "CREATE TABLE facts (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;"
          "CREATE TABLE downloads ("
          "  id INTEGER PRIMARY KEY, state INTEGER NOT NULL, list INTEGER NOT NULL,"
          "  lane INTEGER NOT NULL, flags INTEGER NOT NULL DEFAULT 0,"
          "  url TEXT NOT NULL, mirrors TEXT, listed_name TEXT, checksum TEXT,"
          "  folder TEXT, name TEXT, folded_name TEXT,"
          "  validator TEXT, length INTEGER NOT NULL DEFAULT -1,"
          "  size INTEGER, part_born INTEGER, modified INTEGER, verified TEXT,"
          "  status INTEGER, final_url TEXT, content_type TEXT, elapsed INTEGER, error TEXT);"
          "CREATE INDEX downloads_by_state ON downloads (state, list, lane);"
          "CREATE INDEX downloads_by_name ON downloads (ifnull(folded_name, name) COLLATE NOCASE)"
          "  WHERE name IS NOT NULL;"
          "CREATE TABLE url_keys (key INTEGER, id INTEGER, PRIMARY KEY (key, id)) WITHOUT ROWID;"
          "CREATE TABLE sums (base TEXT, name TEXT, checksum TEXT NOT NULL,"
          "  PRIMARY KEY (base, name)) WITHOUT ROWID;"
          "PRAGMA application_id = " G_STRINGIFY (WEIR_APPLICATION_ID) ";",
  },

  /* Columns are renamed so that finished and waiting rows, which are most, need no rewriting. */
  {
      "ALTER TABLE downloads RENAME TO files;"
      "ALTER TABLE files RENAME listed_name TO expected_name;"
      "ALTER TABLE files RENAME checksum TO expected_checksum;"
      "ALTER TABLE files RENAME length TO part_length;"
      "ALTER TABLE files RENAME part_born TO part_btime;"
      "ALTER TABLE files RENAME size TO saved_size;"
      "ALTER TABLE files RENAME modified TO saved_time;"
      "ALTER TABLE files RENAME validator TO saved_validator;"
      "ALTER TABLE files RENAME verified TO saved_checksum;"
      "ALTER TABLE files RENAME error TO reason;"
      "ALTER TABLE files ADD saved_fingerprint INTEGER NOT NULL DEFAULT -1;"
      "ALTER TABLE files ADD part_claimed INTEGER NOT NULL DEFAULT 0;"
      "ALTER TABLE files ADD part_validator TEXT;"
      "ALTER TABLE files ADD part_digest TEXT;"
      "ALTER TABLE files ADD part_ranges TEXT;"
      "ALTER TABLE files ADD source INTEGER;"
      "ALTER TABLE files ADD page TEXT;"
      "ALTER TABLE files ADD seen INTEGER;"
      "ALTER TABLE files ADD expected_size INTEGER;"
      "ALTER TABLE files ADD expected_time INTEGER;"
      "ALTER TABLE files ADD cause TEXT;"
      "ALTER TABLE files ADD superseded_time INTEGER;"
      "CREATE TABLE sources (id INTEGER PRIMARY KEY, list INTEGER NOT NULL,"
      "  address TEXT NOT NULL UNIQUE, selection TEXT, round INTEGER NOT NULL DEFAULT 0,"
      "  n_pages INTEGER NOT NULL DEFAULT 0, n_read INTEGER NOT NULL DEFAULT 0);"
      "CREATE TABLE source_sums (source INTEGER, path TEXT, checksum TEXT NOT NULL,"
      "  PRIMARY KEY (source, path)) WITHOUT ROWID;"
      "CREATE INDEX files_by_source ON files (source, expected_name) WHERE source NOTNULL;"
      "CREATE INDEX pages_by_source ON files (source, url) WHERE page NOTNULL;"
      "CREATE INDEX files_next ON files (list) WHERE " WEIR_WAITS_AS_NEXT ";"
      "REPLACE INTO facts VALUES ('" WEIR_FACT_OLD_PARTS "', 1);",

      /* In format 1 a row that was not saved kept its part file's size and validator in the
       * columns of the saved file. The states are committing, 2, whose bytes were not flushed;
       * done, 3; and skipped, 4. */
      "UPDATE files SET part_claimed = ifnull(part_btime, 0) <> 0, part_btime = max(part_btime, 0),"
      "  part_validator = saved_validator,"
      "  part_ranges = iif(state <> 2 AND saved_size > 0, 'i0-' || saved_size || ':0', NULL),"
      "  saved_size = iif(state = 2, saved_size, 0),"
      "  saved_validator = iif(state = 2, saved_validator, NULL)"
      " WHERE id > ?1 AND id <= ?2 AND +name IS NOT NULL AND +state NOT IN (3, 4)",
  },
  {
      .tables =
          "ALTER TABLE files ADD superseded_size INTEGER;"
          "INSERT INTO facts VALUES ('" WEIR_FACT_OLD_PARTS
          "', 2) ON CONFLICT DO UPDATE SET value = 2 WHERE value = 0;"
          "ALTER TABLE files ADD superseded_fingerprint INTEGER NOT NULL DEFAULT -1;"
          "ALTER TABLE files ADD expected_tag TEXT;"
          "ALTER TABLE files ADD saved_entry INTEGER;"
          "ALTER TABLE files ADD fetched_at INTEGER;"
          "ALTER TABLE files ADD recorded INTEGER;"
          "ALTER TABLE files ADD contested TEXT;"
          "ALTER TABLE files ADD conflict_rule INTEGER;"
          "ALTER TABLE sources ADD forgotten INTEGER NOT NULL DEFAULT 0;"
          "ALTER TABLE sources ADD since INTEGER;"
          "ALTER TABLE sources ADD checked_at INTEGER;"
          "ALTER TABLE files ADD keywords TEXT;"
          "ALTER TABLE sources ADD public_address TEXT;"
          "ALTER TABLE sources ADD record_id TEXT;"
          "ALTER TABLE sources ADD choices TEXT;"
          "ALTER TABLE sources ADD own_top TEXT;"
          "ALTER TABLE sources ADD top TEXT;"
          "ALTER TABLE sources ADD doubts INTEGER NOT NULL DEFAULT 0;"
          "ALTER TABLE sources ADD whole_round INTEGER NOT NULL DEFAULT 0;"
          "ALTER TABLE sources ADD changed_at INTEGER;"
          "ALTER TABLE sources ADD recorded INTEGER;"
          "ALTER TABLE sources ADD n_sums_files INTEGER NOT NULL DEFAULT 0;"
          "CREATE TABLE unread_sums (source INTEGER, scope TEXT, request INTEGER,"
          "  PRIMARY KEY (source, scope, request)) WITHOUT ROWID;"
          "CREATE TABLE held_files (source INTEGER, path TEXT, url TEXT, tag TEXT, size INTEGER,"
          "  size_is_rough INTEGER, time INTEGER, name_may_repeat INTEGER, flags INTEGER,"
          "  PRIMARY KEY (source, path, url)) WITHOUT ROWID;"
          "CREATE TABLE late_sums (source INTEGER, id INTEGER, checksum TEXT NOT NULL,"
          "  PRIMARY KEY (source, id)) WITHOUT ROWID;"
          "UPDATE sources SET public_address = public_address(address), choices = selection,"
          "  record_id = lower(hex(randomblob(8))),"
          "  top = (SELECT substr(expected_name, 1, instr(expected_name, '/') - 1) FROM files"
          "    WHERE source = sources.id AND page ISNULL AND instr(expected_name, '/') LIMIT 1);"
          "UPDATE sources SET own_top = top;"
          "CREATE INDEX sources_by_public_address ON sources (public_address);"
          "CREATE INDEX sources_by_record_id ON sources (record_id);"
          "CREATE INDEX sources_by_own_top ON sources (own_top COLLATE NOCASE);"
          "CREATE INDEX sources_by_top ON sources (top COLLATE NOCASE);"
          "CREATE TABLE record_files (folder TEXT, name TEXT, position INTEGER NOT NULL,"
          "  PRIMARY KEY (folder, name)) WITHOUT ROWID;"
          /* Format 1 kept no cause for the failed states, which are 5, 6 and 9. */
          "UPDATE files SET cause = old_cause(flags, status) WHERE state IN (5, 6, 9) AND cause ISNULL;"
          /* This sets WEIR_FILE_LEFT_TLS on unencrypted links with WEIR_FILE_FOREIGN that came
           * from an encrypted source. */
          "UPDATE files SET flags = flags | 33554432 WHERE source IN (SELECT id FROM sources"
          "  WHERE address NOT LIKE 'http:%' AND address NOT LIKE 'ftp:%')"
          " AND flags & 16384 AND (url LIKE 'http:%' OR url LIKE 'ftp:%');",
      .rows = RENEW_KEYS,
  },
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)

/* The high half of a key ignores the last three digits, which puts the neighbours in a numbered
 * series on one database page. */
gint64
weir_migrations_make_key (const char *url)
{
  g_autofree char *public = strpbrk (url, "?#@") != NULL ? weir_signed_link_dup_public (url) : NULL;
  const char *identity = public != NULL ? public : url;
  g_autofree char *family = g_strdup (identity);
  guint digits = 0;

  for (char *p = family + strlen (family); p > family && digits < 3; p--)
    if (g_ascii_isdigit (p[-1]))
      {
        p[-1] = '0';
        digits++;
      }
  return (gint64) ((weir_url_hash (family) >> 33 << 32) | (weir_url_hash (identity) & G_MAXUINT32));
}

/* The SQL result is NULL for a URL whose key has been the same in every format. */
static void
compute_renewed_key (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  const char *url = (const char *) sqlite3_value_text (values[0]);

  if (strpbrk (url, "?#@") != NULL)
    sqlite3_result_int64 (context, weir_migrations_make_key (url));
}

static void
compute_public_address (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  sqlite3_result_text (context,
                       weir_source_facts_dup_public ((const char *) sqlite3_value_text (values[0])),
                       -1, g_free);
}

static void
compute_old_cause (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  guint status = sqlite3_value_int (values[1]);
  WeirCause cause = status == 0 ? WEIR_CAUSE_NETWORK : weir_cause_find (NULL, status);

  if (sqlite3_value_int (values[0]) & WEIR_FILE_WRONG_CONTENT)
    cause = WEIR_CAUSE_WRONG_CONTENT;
  sqlite3_result_text (context, weir_cause_get_name (cause), -1, SQLITE_STATIC);
}

static gboolean
change_some_rows (sqlite3 *connection, const char *sql, gint64 after)
{
  g_autoptr (sqlite3_stmt) change = NULL;

  return sqlite3_prepare_v2 (connection, sql, -1, &change, NULL) == SQLITE_OK &&
         sqlite3_bind_int64 (change, 1, after) == SQLITE_OK &&
         sqlite3_bind_int64 (change, 2, after + ROWS_PER_STEP) == SQLITE_OK &&
         sqlite3_step (change) == SQLITE_DONE;
}

static gboolean
change_rows (sqlite3 *connection, const char *sql, const WeirMigrationWatch *watch)
{
  g_autoptr (sqlite3_stmt) highest = NULL;
  gint64 last_id;

  if (sqlite3_prepare_v2 (connection, "SELECT max(id) FROM files", -1, &highest, NULL) !=
          SQLITE_OK ||
      sqlite3_step (highest) != SQLITE_ROW)
    return FALSE;

  last_id = sqlite3_column_int64 (highest, 0);
  sqlite3_reset (highest);
  for (gint64 done = 0; done < last_id; done += ROWS_PER_STEP)
    {
      if (watch != NULL && last_id > ROWS_PER_STEP)
        watch->func ((double) done / last_id, watch->user_data);
      if (!change_some_rows (connection, sql, done))
        return FALSE;
    }
  return TRUE;
}

gboolean
weir_migrations_run (sqlite3 *connection, gint64 format, const WeirMigrationWatch *watch)
{
  sqlite3_create_function (connection, "renewed_key", 1, SQLITE_UTF8, NULL, compute_renewed_key,
                           NULL, NULL);
  sqlite3_create_function (connection, "public_address", 1, SQLITE_UTF8, NULL,
                           compute_public_address, NULL, NULL);
  sqlite3_create_function (connection, "old_cause", 2, SQLITE_UTF8, NULL, compute_old_cause, NULL,
                           NULL);
  for (; format < WEIR_QUEUE_FORMAT; format++)
    if (sqlite3_exec (connection, steps[format].tables, NULL, NULL, NULL) != SQLITE_OK ||
        (steps[format].rows != NULL && !change_rows (connection, steps[format].rows, watch)))
      return FALSE;

  return sqlite3_exec (connection, "PRAGMA user_version = " G_STRINGIFY (WEIR_QUEUE_FORMAT), NULL,
                       NULL, NULL) == SQLITE_OK;
}
