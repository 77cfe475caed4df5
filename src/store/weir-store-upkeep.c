#include "weir-store-upkeep.h"

#include "weir-store-private.h"
#include "weir-store-record.h"

#define IS_FORGOTTEN "ifnull(source, 0) IN (SELECT id FROM sources WHERE forgotten)"
#define IN_SPAN " WHERE id >= ?1 AND id < ?2"
#define SPAN_VALUES(span) WEIR_INT ((span).first), WEIR_INT ((gint64) (span).first + (span).count)

static void
add_waiting (WeirSizes *sizes, sqlite3_stmt *row)
{
  gint64 size = sqlite3_column_int64 (row, 1);
  WeirFileFlags flags = sqlite3_column_int (row, 3);
  const char *text = (const char *) sqlite3_column_text (row, 4);
  g_autoptr (GArray) ranges = text != NULL ? weir_ranges_parse (text) : NULL;
  gint64 fetched = MIN (weir_ranges_count_bytes (ranges), ABS (size));

  if (flags & WEIR_FILE_TO_RECHECK)
    return;

  sizes->files++;
  sizes->unsized += size == 0 && !(flags & WEIR_FILE_MEASURED);
  sizes->rough += size < 0;
  sizes->bytes += ABS (size) - fetched;
  sizes->saved_bytes += fetched;
}

void
weir_store_add_up_sizes (WeirStore *store, WeirSpan span, gpointer sizes)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT state, iif(state = ?5 AND part_length > 0, part_length, expected_size), saved_size,"
      " flags, iif(state = ?4, NULL, part_ranges) FROM files" IN_SPAN
      " AND +list = ?3 AND page ISNULL",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list), WEIR_INT (WEIR_STATE_TAKEN),
                   WEIR_INT (WEIR_STATE_INTERRUPTED)));

  while (weir_database_step (store->database, rows))
    if (weir_state_is_saved (sqlite3_column_int (rows, 0)))
      ((WeirSizes *) sizes)->saved_bytes += sqlite3_column_int64 (rows, 2);
    else if (weir_state_get_group (sqlite3_column_int (rows, 0)) == WEIR_GROUP_WAITING ||
             sqlite3_column_int (rows, 0) == WEIR_STATE_INTERRUPTED)
      add_waiting (sizes, rows);
}

/* A file that is still to be fetched keeps its mark as new or changed. */
void
weir_store_forget_changes (WeirStore *store, WeirSpan span, gpointer unused)
{
  weir_database_run (
      store->database,
      "UPDATE files SET flags = flags & ~iif(state = ?4 OR flags & ?6, ?3, ?5), conflict_rule = NULL" IN_SPAN
      " AND (flags & ?3 OR conflict_rule)",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (WEIR_FILE_CHANGES), WEIR_INT (WEIR_STATE_DONE),
                   WEIR_INT (WEIR_FILE_GONE | WEIR_FILE_UNCHECKED),
                   WEIR_INT (WEIR_FILE_TO_RECHECK)));
}

static sqlite3_stmt *
query_outcomes (WeirStore *store, WeirSpan span)
{
  return weir_database_query (
      store->database,
      "SELECT id, list, state, flags, cause, saved_checksum FROM files" IN_SPAN " AND page ISNULL",
      WEIR_VALUES (SPAN_VALUES (span)));
}

static WeirFileOutcome
read_outcome (sqlite3_stmt *row)
{
  WeirFile file = { .state = sqlite3_column_int (row, 2),
                    .flags = sqlite3_column_int (row, 3),
                    .saved.checksum = (char *) sqlite3_column_text (row, 5) };

  if (weir_state_is_failure (file.state))
    file.cause = weir_cause_parse ((const char *) sqlite3_column_text (row, 4));
  return weir_file_get_outcome (&file);
}

void
weir_store_count_changes (WeirStore *store, WeirSpan span, WeirChanges *changes)
{
  for (sqlite3_stmt *rows = query_outcomes (store, span);
       weir_database_step (store->database, rows);)
    if (weir_store_is_listed (store, rows))
      changes->of[read_outcome (rows)]++;
}

gboolean
weir_store_search_changes (WeirStore *store, WeirSpan span, const char *text, GArray *found)
{
  WeirFileOutcome outcome = g_str_has_prefix (text, "is:") ? 0 : WEIR_N_FILE_OUTCOMES;

  while (outcome < WEIR_N_FILE_OUTCOMES &&
         !g_str_equal (text + strlen ("is:"), weir_file_outcome_get_name (outcome)))
    outcome++;
  if (outcome == WEIR_N_FILE_OUTCOMES)
    return FALSE;

  for (sqlite3_stmt *rows = query_outcomes (store, span);
       weir_database_step (store->database, rows);)
    if (weir_store_is_listed (store, rows) && read_outcome (rows) == outcome)
      weir_spans_add (found, sqlite3_column_int64 (rows, 0), 0);
  return TRUE;
}

void
weir_store_load_unseen (WeirStore *store, WeirSpan span, GPtrArray *files)
{
  weir_store_read_files (
      store,
      WEIR_SELECT_FILES IN_SPAN
      " AND (+state = ?4 OR flags & ?6 OR flags & ?7 = ?7 OR +list = ?3 AND page ISNULL)"
      " AND (+list >= 0 OR +list = ?8)"
      " AND (flags & ?5 OR EXISTS (SELECT 1 FROM sources"
      " WHERE sources.id = source AND sources.list = ?3 AND round > seen))",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list), WEIR_INT (WEIR_STATE_DONE),
                   WEIR_INT (WEIR_FILE_GONE), WEIR_INT (WEIR_FILE_TO_RECHECK),
                   WEIR_INT (WEIR_FILE_BEING_UPDATED), WEIR_INT (WEIR_LIST_RECORDED)),
      files);
}

void
weir_store_load_saved (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files)
{
  weir_store_read_files (store,
                         WEIR_SELECT_FILES IN_SPAN
                         " AND (+state = ?4 OR flags & ?5 OR flags & ?7 = ?7) AND +name NOTNULL"
                         " AND iif(?6 ISNULL, list = ?3, folder = ?6) AND NOT " IS_FORGOTTEN,
                         WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list),
                                      WEIR_INT (WEIR_STATE_DONE),
                                      WEIR_INT (WEIR_FILE_TO_RECHECK | WEIR_FILE_DAMAGED),
                                      WEIR_TEXT (folder), WEIR_INT (WEIR_FILE_BEING_UPDATED)),
                         files);
}

void
weir_store_load_displaced (WeirStore *store, WeirSpan span, GPtrArray *files)
{
  weir_store_read_files (
      store,
      WEIR_SELECT_FILES IN_SPAN
      " AND +state = ?3 AND +source NOTNULL AND contested ISNULL AND (instr(name, ' (') OR instr(name, '_/')) AND name <> expected_name",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (WEIR_STATE_DONE)), files);
}

gint64
weir_store_find_last_list (WeirStore *store)
{
  gint64 last = 0;

  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    {
      gint64 list =
          weir_database_run (store->database, "SELECT max(list) FROM files WHERE state = ?",
                             WEIR_VALUES (WEIR_INT (state)));

      last = MAX (last, list);
    }
  return last;
}

void
weir_store_load_unfinished (WeirStore *store, WeirSpan span, gint64 list, GPtrArray *files)
{
  weir_store_read_files (
      store,
      WEIR_SELECT_FILES IN_SPAN
      " AND +list = ?3 AND +state NOT IN (?4, ?5) AND NOT flags & ?6 AND flags & ?7 <> ?7 AND NOT " IS_FORGOTTEN,
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (list), WEIR_INT (WEIR_STATE_DONE),
                   WEIR_INT (WEIR_STATE_SKIPPED),
                   WEIR_INT (WEIR_FILE_TO_RECHECK | WEIR_FILE_DAMAGED),
                   WEIR_INT (WEIR_FILE_BEING_UPDATED)),
      files);
}

void
weir_store_set_flags (WeirStore *store, const WeirFile *file)
{
  weir_database_run (store->database, "UPDATE files SET flags = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (file->flags), WEIR_INT (file->id)));
  weir_store_add_flags (store, file->id, 0);
}

void
weir_store_add_up_sources (WeirStore *store, WeirSpan span, gpointer standings)
{
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT source, count(*), total(is_saved), total(is_saved * saved_size) FROM (SELECT source, saved_size,"
      " state = ?4 OR flags & ?5 OR flags & ?6 = ?6 OR contested NOTNULL AS is_saved FROM files" IN_SPAN
      " AND (+list = ?3 OR +list = ?7 AND +source NOTNULL) AND page ISNULL) GROUP BY source",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list), WEIR_INT (WEIR_STATE_DONE),
                   WEIR_INT (WEIR_FILE_TO_RECHECK), WEIR_INT (WEIR_FILE_BEING_UPDATED),
                   WEIR_INT (WEIR_LIST_REMEMBERED)));

  while (weir_database_step (store->database, rows))
    {
      WeirSourceStanding *standing =
          g_hash_table_lookup (standings, &(guint){ sqlite3_column_int64 (rows, 0) });

      if (standing == NULL)
        continue;
      standing->files += sqlite3_column_int64 (rows, 1);
      standing->saved += sqlite3_column_int64 (rows, 2);
      standing->bytes += sqlite3_column_int64 (rows, 3);
    }
}

void
weir_store_remove_forgotten (WeirStore *store, WeirSpan span, gpointer removed)
{
  g_autoptr (GArray) spans = weir_spans_new ();
  sqlite3_stmt *rows = weir_database_query (
      store->database,
      "SELECT id FROM files" IN_SPAN " AND +list = ?3 AND " IS_FORGOTTEN " ORDER BY id",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list)));

  while (weir_database_step (store->database, rows))
    weir_spans_add (spans, sqlite3_column_int64 (rows, 0), 0);
  for (guint i = 0; i < spans->len; i++)
    weir_store_remove (store, g_array_index (spans, WeirSpan, i));
  g_array_append_vals (removed, spans->data, spans->len);
}

void
weir_store_load_elsewhere (WeirStore *store, WeirSpan span, const char *folder, GPtrArray *files)
{
  weir_store_read_files (
      store,
      WEIR_SELECT_FILES IN_SPAN
      " AND +name NOTNULL AND folder <> ?4 AND +state <> ?5 AND (+list = ?3 OR +list = ?6"
      " AND +source IN (SELECT id FROM sources WHERE list = ?3 AND NOT forgotten))",
      WEIR_VALUES (SPAN_VALUES (span), WEIR_INT (store->list), WEIR_TEXT (folder),
                   WEIR_INT (WEIR_STATE_SKIPPED), WEIR_INT (WEIR_LIST_REMEMBERED)),
      files);
}

void
weir_store_move_row (WeirStore *store, const WeirFile *file, const char *folder)
{
  weir_database_run (store->database, "UPDATE files SET folder = ?, recorded = 0 WHERE id = ?",
                     WEIR_VALUES (WEIR_TEXT (folder), WEIR_INT (file->id)));
  weir_store_add_flags (store, file->id, 0);
  weir_store_note_unrecorded (store);
}

void
weir_store_set_conflict_rule (WeirStore *store, guint id, WeirExisting rule)
{
  weir_database_run (store->database, "UPDATE files SET conflict_rule = ? WHERE id = ?",
                     WEIR_VALUES (WEIR_INT (rule), WEIR_INT (id)));
}

WeirExisting
weir_store_take_conflict_rule (WeirStore *store, guint id, WeirExisting otherwise)
{
  gint64 rule = weir_database_run (store->database, "SELECT conflict_rule FROM files WHERE id = ?",
                                   WEIR_VALUES (WEIR_INT (id)));

  if (rule == WEIR_EXISTING_RENAME)
    return otherwise;
  weir_store_set_conflict_rule (store, id, WEIR_EXISTING_RENAME);
  return rule;
}
