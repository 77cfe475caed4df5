/* Taking waiting rows out of the queue, to run them. */

#include "weir-store-private.h"

/* Opening a list of a million hosts must not take a seek for each. */
#define MAX_HOSTS_SEEN 2000

static void
clear_lane (gpointer data)
{
  WeirLane *lane = data;

  g_free (lane->first_url);
}

GArray *
weir_store_find_lanes (WeirStore *store, guint after, guint max)
{
  GArray *lanes = g_array_new (FALSE, FALSE, sizeof (WeirLane));

  g_array_set_clear_func (lanes, clear_lane);
  while (lanes->len < max)
    {
      /* One seek for each lane: GROUP BY would read all of a million-row one. */
      sqlite3_stmt *row = weir_database_query (
          store->database,
          "SELECT lane, url FROM files WHERE state = ? AND list = ? AND lane > ?"
          " ORDER BY lane LIMIT 1",
          WEIR_VALUES (WEIR_INT (WEIR_STATE_WAITING), WEIR_INT (store->list), WEIR_INT (after)));
      WeirLane lane;

      if (!weir_database_step (store->database, row))
        break;
      lane.number = after = sqlite3_column_int64 (row, 0);
      lane.first_url = g_strdup ((const char *) sqlite3_column_text (row, 1));
      g_array_append_val (lanes, lane);
    }
  return lanes;
}

void
weir_store_each_listed_host (WeirStore *store, GFunc func, gpointer user_data)
{
  guint n_seen = 0;

  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    for (gint64 after = 0; n_seen < MAX_HOSTS_SEEN; n_seen++)
      {
        sqlite3_stmt *row = weir_database_query (
            store->database,
            "SELECT lane, url, flags FROM files WHERE state = ? AND list = ? AND lane > ?"
            " ORDER BY lane LIMIT 1",
            WEIR_VALUES (WEIR_INT (state), WEIR_INT (store->list), WEIR_INT (after)));

        if (!weir_database_step (store->database, row))
          break;
        after = sqlite3_column_int64 (row, 0);
        if (!(sqlite3_column_int (row, 2) & WEIR_FILE_FOREIGN))
          func ((gpointer) sqlite3_column_text (row, 1), user_data);
      }
}

#define WAITING_IN_LANE " WHERE state = ? AND list = ? AND lane = ?"
#define LANE_VALUES(store, lane)                                                                   \
  WEIR_INT (WEIR_STATE_WAITING), WEIR_INT ((store)->list), WEIR_INT (lane)

static void
take_rows (WeirStore *store, sqlite3_stmt *rows, GPtrArray *files)
{
  guint before = files->len;

  weir_store_read_files (store, rows, files);
  for (guint i = before; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      file->state = WEIR_STATE_TAKEN;
      weir_database_run (store->database, "UPDATE files SET state = ? WHERE id = ?",
                         WEIR_VALUES (WEIR_INT (file->state), WEIR_INT (file->id)));
    }
}

static void
take_from (WeirStore *store, guint lane, gint64 first_id, guint max, GPtrArray *files)
{
  take_rows (store,
             weir_database_query (
                 store->database,
                 WEIR_SELECT_FILES WAITING_IN_LANE " AND id >= ? ORDER BY id LIMIT ?",
                 WEIR_VALUES (LANE_VALUES (store, lane), WEIR_INT (first_id), WEIR_INT (max))),
             files);
}

GPtrArray *
weir_store_take (WeirStore *store, guint lane, guint max)
{
  GPtrArray *files = weir_files_new ();

  take_from (store, lane, 0, max, files);
  return files;
}

GPtrArray *
weir_store_take_samples (WeirStore *store, guint lane, guint max)
{
  const WeirValue values[] = { LANE_VALUES (store, lane) };
  GPtrArray *files = weir_files_new ();

  for (guint i = 0; i < max; i++)
    {
      gint64 first =
          weir_database_run (store->database, "SELECT min(id) FROM files" WAITING_IN_LANE, values);
      gint64 last =
          weir_database_run (store->database, "SELECT max(id) FROM files" WAITING_IN_LANE, values);

      take_from (store, lane, first + (last - first) * (i + 1) / max, 1, files);
    }
  return files;
}

GPtrArray *
weir_store_take_next (WeirStore *store, guint max)
{
  GPtrArray *files = weir_files_new ();

  take_rows (store,
             weir_database_query (store->database,
                                  WEIR_SELECT_FILES
                                  " INDEXED BY files_next WHERE " WEIR_WAITS_AS_NEXT
                                  " AND list = ? ORDER BY id LIMIT ?",
                                  WEIR_VALUES (WEIR_INT (store->list), WEIR_INT (max))),
             files);
  return files;
}
