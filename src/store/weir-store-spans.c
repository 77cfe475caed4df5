/* These functions read and change the queue's rows a span at a time. */

#include <fnmatch.h>
#include <string.h>

#include "weir-store-private.h"
#include "weir-store-upkeep.h"

/* The plus sign keeps SQLite from walking the whole state index for each span. */
#define IN_SPAN " WHERE id >= ?1 AND id < ?2 AND +list = ?3"
#define SPAN_VALUES(span, list)                                                                    \
  WEIR_INT ((span).first), WEIR_INT ((gint64) (span).first + (span).count), WEIR_INT (list)

guint
weir_store_get_last_id (WeirStore *store)
{
  return store->last_id;
}

/* Returns an array that holds, for each id, the row's state plus 1 if the row is in @list, and
 * otherwise 0. Only the state index is read. */
static guint8 *
scan_list (WeirStore *store, gint64 list)
{
  guint8 *states = g_malloc0 (store->last_id + 1);

  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    {
      sqlite3_stmt *rows =
          weir_database_query (store->database, "SELECT id FROM files WHERE state = ? AND list = ?",
                               WEIR_VALUES (WEIR_INT (state), WEIR_INT (list)));

      while (weir_database_step (store->database, rows))
        states[CLAMP (sqlite3_column_int64 (rows, 0), 0, store->last_id)] = state + 1;
    }

  return states;
}

void
weir_store_continue_list (WeirStore *store)
{
  g_autofree guint8 *states = NULL;

  store->list = weir_database_get_fact (store->database, "list");
  states = scan_list (store, store->list);
  for (guint id = 1; id <= store->last_id; id++)
    if (states[id] != 0)
      weir_tally_move (store->tally, id, WEIR_STATE_UNLISTED, states[id] - 1);
}

GArray *
weir_store_find_removed (WeirStore *store)
{
  g_autofree guint8 *states = scan_list (store, WEIR_LIST_REMOVED);
  GArray *spans = weir_spans_new ();

  for (guint id = 1; id <= store->last_id; id++)
    if (states[id] != 0)
      weir_spans_add (spans, id, 0);
  return spans;
}

void
weir_store_load (WeirStore *store, WeirSpan span, GPtrArray *files)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database, WEIR_SELECT_FILES " WHERE id >= ? AND id < ?",
      WEIR_VALUES (WEIR_INT (span.first), WEIR_INT ((gint64) span.first + span.count)));

  while (weir_database_step (store->database, rows))
    if (weir_store_is_listed (store, rows))
      g_ptr_array_add (files, weir_store_read_file (rows));
}

void
weir_store_load_failed (WeirStore *store, WeirSpan span, GPtrArray *files)
{
  guint states = 0;

  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    states |= (weir_state_get_group (state) == WEIR_GROUP_FAILED) << state;
  weir_store_read_files (store, WEIR_SELECT_FILES IN_SPAN " AND ?4 >> state & 1",
                         WEIR_VALUES (SPAN_VALUES (span, store->list), WEIR_INT (states)), files);
}

/* @needle is folded already. Most text is ASCII and needs no folding of its own. */
static gboolean
contains (const char *text, const char *needle)
{
  g_autofree char *folded = NULL;

  if (text == NULL)
    return FALSE;
  if (g_str_is_ascii (needle) || !g_utf8_validate (text, -1, NULL))
    return strcasestr (text, needle) != NULL;
  folded = g_str_is_ascii (text) ? NULL : g_utf8_casefold (text, -1);
  return folded != NULL && strstr (folded, needle) != NULL;
}

static gboolean
has_words (sqlite3_stmt *row, const char *needle)
{
  for (int column = 1; column < sqlite3_column_count (row); column++)
    if (contains ((const char *) sqlite3_column_text (row, column), needle))
      return TRUE;
  return FALSE;
}

static gboolean
matches_pattern (sqlite3_stmt *row, const char *pattern)
{
  WeirFile file = { .links.url = (char *) sqlite3_column_text (row, 1),
                    .name = (char *) sqlite3_column_text (row, 2),
                    .expected.name = (char *) sqlite3_column_text (row, 3) };
  g_autofree char *title = weir_file_dup_title (&file);

  for (const char *rest = title; fnmatch (pattern, rest, FNM_CASEFOLD) != 0; rest++)
    if ((rest = strchr (rest, '/')) == NULL)
      return FALSE;
  return TRUE;
}

void
weir_store_search (WeirStore *store, WeirSpan span, const char *text, GArray *found)
{
  g_autofree char *needle = g_utf8_casefold (text, -1);
  sqlite3_stmt *rows;

  if (weir_store_search_changes (store, span, needle, found))
    return;

  rows = weir_database_query (
      store->database, "SELECT id, url, name, expected_name, reason, keywords FROM files" IN_SPAN,
      WEIR_VALUES (SPAN_VALUES (span, store->list)));

  while (weir_database_step (store->database, rows))
    if (strchr (text, '*') != NULL ? matches_pattern (rows, text) : has_words (rows, needle))
      weir_spans_add (found, sqlite3_column_int64 (rows, 0), 0);
}

static void
change_state (WeirStore *store, WeirSpan span, WeirState from, WeirState to, WeirFileFlags flags)
{
  sqlite3_stmt *rows =
      weir_database_query (store->database,
                           "UPDATE files SET state = ?4, flags = flags | ?5, reason = NULL" IN_SPAN
                           " AND +state = ?6 RETURNING id",
                           WEIR_VALUES (SPAN_VALUES (span, store->list), WEIR_INT (to),
                                        WEIR_INT (flags), WEIR_INT (from)));

  while (weir_database_step (store->database, rows))
    weir_tally_move (store->tally, sqlite3_column_int64 (rows, 0), from, to);
}

void
weir_store_cancel (WeirStore *store, WeirSpan span)
{
  change_state (store, span, WEIR_STATE_WAITING, WEIR_STATE_CANCELLED, 0);
  change_state (store, span, WEIR_STATE_PASSED_OVER, WEIR_STATE_CANCELLED, 0);
  change_state (store, span, WEIR_STATE_PAUSED, WEIR_STATE_CANCELLED, 0);
}

void
weir_store_pause (WeirStore *store, WeirSpan span)
{
  change_state (store, span, WEIR_STATE_WAITING, WEIR_STATE_PAUSED, 0);
  change_state (store, span, WEIR_STATE_PASSED_OVER, WEIR_STATE_PAUSED, 0);
}

void
weir_store_resume (WeirStore *store, WeirSpan span)
{
  change_state (store, span, WEIR_STATE_PAUSED, WEIR_STATE_WAITING, 0);
}

void
weir_store_put_next (WeirStore *store, WeirSpan span)
{
  weir_store_resume (store, span);
  weir_store_take_back (store, span);
  change_state (store, span, WEIR_STATE_WAITING, WEIR_STATE_WAITING, WEIR_FILE_NEXT);
  change_state (store, span, WEIR_STATE_TAKEN, WEIR_STATE_TAKEN, WEIR_FILE_NEXT);
}

void
weir_store_retry (WeirStore *store, WeirSpan span, WeirFileFlags flags)
{
  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    if (weir_state_get_group (state) == WEIR_GROUP_FAILED)
      change_state (store, span, state, WEIR_STATE_WAITING, flags);
}

void
weir_store_take_up_interrupted (WeirStore *store, WeirSpan span)
{
  change_state (store, span, WEIR_STATE_INTERRUPTED, WEIR_STATE_WAITING, 0);
}

void
weir_store_take_back (WeirStore *store, WeirSpan span)
{
  change_state (store, span, WEIR_STATE_PASSED_OVER, WEIR_STATE_WAITING, 0);
}

static void
change_list (WeirStore *store, WeirSpan span, gint64 from, gint64 to)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database, "UPDATE files SET list = ?4" IN_SPAN " RETURNING id, state",
      WEIR_VALUES (SPAN_VALUES (span, from), WEIR_INT (to)));

  while (weir_database_step (store->database, rows))
    {
      WeirState state = sqlite3_column_int (rows, 1);

      weir_tally_move (store->tally, sqlite3_column_int64 (rows, 0),
                       from == store->list ? state : WEIR_STATE_UNLISTED,
                       to == store->list ? state : WEIR_STATE_UNLISTED);
    }
}

void
weir_store_remove (WeirStore *store, WeirSpan span)
{
  change_list (store, span, store->list, WEIR_LIST_REMOVED);
}

void
weir_store_restore (WeirStore *store, WeirSpan span)
{
  change_list (store, span, WEIR_LIST_REMOVED, store->list);
}

void
weir_store_load_partial (WeirStore *store, WeirSpan span, gboolean removed, GPtrArray *files)
{

  weir_store_read_files (store,
                         WEIR_SELECT_FILES
                         " WHERE id >= ?1 AND id < ?2 AND (+list = ?3 OR NOT ?4) AND part_claimed"
                         " AND +name IS NOT NULL AND +state <> ?5",
                         WEIR_VALUES (SPAN_VALUES (span, WEIR_LIST_REMOVED), WEIR_INT (removed),
                                      WEIR_INT (WEIR_STATE_COMMITTING)),
                         files);
}

void
weir_store_each_unnamed (WeirStore *store, WeirSpan span, WeirUnnamedFunc func, gpointer user_data)
{
  sqlite3_stmt *rows = weir_database_query (store->database,
                                            "SELECT id, url, expected_name FROM files" IN_SPAN
                                            " AND +name IS NULL AND page IS NULL",
                                            WEIR_VALUES (SPAN_VALUES (span, store->list)));

  while (weir_database_step (store->database, rows))
    func (sqlite3_column_int64 (rows, 0), (const char *) sqlite3_column_text (rows, 1),
          (const char *) sqlite3_column_text (rows, 2), user_data);
}

void
weir_store_find_folders (WeirStore *store, WeirSpan span, GHashTable *folders)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT DISTINCT folder FROM files WHERE id >= ? AND id < ? AND +name NOTNULL",
      WEIR_VALUES (SPAN_VALUES (span, 0)));

  while (weir_database_step (store->database, rows))
    g_hash_table_add (folders, g_strdup ((const char *) sqlite3_column_text (rows, 0)));
}

void
weir_store_load_examples (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files)
{

  weir_store_read_files (
      store,
      WEIR_SELECT_FILES " WHERE id >= ? AND id < ? AND (+state = ? OR part_claimed) AND folder = ?"
                        " AND +name NOTNULL ORDER BY id * 7919 % 2048 LIMIT 16",
      WEIR_VALUES (SPAN_VALUES (span, WEIR_STATE_DONE), WEIR_TEXT (folder)), files);
}

void
weir_store_move_folder (WeirStore *store, WeirSpan span, const char *from, const char *to)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "UPDATE files SET folder = ?5 WHERE id >= ?1 AND id < ?2 AND folder = ?4"
      " RETURNING id, state, list = ?3",
      WEIR_VALUES (SPAN_VALUES (span, store->list), WEIR_TEXT (from), WEIR_TEXT (to)));

  while (weir_database_step (store->database, rows))
    if (sqlite3_column_int (rows, 2))
      weir_tally_move (store->tally, sqlite3_column_int64 (rows, 0), sqlite3_column_int (rows, 1),
                       sqlite3_column_int (rows, 1));
}

void
weir_store_forget (WeirStore *store, WeirSpan span)
{
  const WeirValue values[] = {
    SPAN_VALUES (span, WEIR_LIST_REMOVED), WEIR_INT (WEIR_STATE_TAKEN),
    WEIR_INT (WEIR_STATE_COMMITTING),      WEIR_INT (WEIR_STATE_DONE),
    WEIR_INT (WEIR_LIST_REMEMBERED),       WEIR_INT (WEIR_FILE_SUPERSEDES)
  };
  sqlite3_stmt *rows;

  weir_database_run (store->database,
                     "UPDATE files SET list = ?7" IN_SPAN " AND +state <> ?4"
                     " AND (+state IN (?5, ?6) OR flags & ?8)",
                     values);

  /* A row that is still in the engine's hands stays until the queue is next opened. */
  rows = weir_database_query (
      store->database, "DELETE FROM files" IN_SPAN " AND +state <> ?4 RETURNING url, id", values);
  while (weir_database_step (store->database, rows))
    weir_url_index_remove (store->urls, (const char *) sqlite3_column_text (rows, 0),
                           sqlite3_column_int64 (rows, 1));
}
