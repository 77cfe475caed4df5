/* These functions take waiting rows out of the queue, so that they can run. */

#include "weir-store-private.h"

/* Opening a list of a million hosts must not take a seek for each. */
#define MAX_HOSTS_SEEN 2000

static void
clear_host_run (gpointer data)
{
  WeirHostRun *host_run = data;

  g_free (host_run->first_url);
}

/* Returns the number, URL and flags of the first row in @state whose host run is numbered above
 * @after, or NULL. This takes one seek, whereas GROUP BY would read every row. */
static sqlite3_stmt *
seek_host_run (WeirStore *store, WeirState state, guint after)
{
  sqlite3_stmt *row = weir_database_query (
      store->database,
      "SELECT lane, url, flags FROM files WHERE state = ? AND list = ? AND lane > ?"
      " ORDER BY lane LIMIT 1",
      WEIR_VALUES (WEIR_INT (state), WEIR_INT (store->list), WEIR_INT (after)));

  return weir_database_step (store->database, row) ? row : NULL;
}

GArray *
weir_store_find_host_runs (WeirStore *store, guint after, guint max)
{
  GArray *host_runs = g_array_new (FALSE, FALSE, sizeof (WeirHostRun));
  sqlite3_stmt *row;

  g_array_set_clear_func (host_runs, clear_host_run);
  while (host_runs->len < max && (row = seek_host_run (store, WEIR_STATE_WAITING, after)) != NULL)
    {
      WeirHostRun host_run;

      host_run.number = after = sqlite3_column_int64 (row, 0);
      host_run.first_url = g_strdup ((const char *) sqlite3_column_text (row, 1));
      g_array_append_val (host_runs, host_run);
    }
  return host_runs;
}

void
weir_store_each_listed_host (WeirStore *store, GFunc func, gpointer user_data)
{
  guint n_seen = 0;
  sqlite3_stmt *row;

  for (WeirState state = 0; state < WEIR_N_STORED_STATES; state++)
    for (guint after = 0; n_seen < MAX_HOSTS_SEEN && (row = seek_host_run (store, state, after));
         n_seen++)
      {
        after = sqlite3_column_int64 (row, 0);
        if (!(sqlite3_column_int (row, 2) & WEIR_FILE_FOREIGN))
          func ((gpointer) sqlite3_column_text (row, 1), user_data);
      }
}

#define WAITING_IN_HOST_RUN " WHERE state = ? AND list = ? AND lane = ?"
#define HOST_RUN_VALUES(store, host_run)                                                           \
  WEIR_INT (WEIR_STATE_WAITING), WEIR_INT ((store)->list), WEIR_INT (host_run)

static void
take_rows (WeirStore *store, const char *sql, const WeirValue *values, GPtrArray *files)
{
  guint before = files->len;

  weir_store_read_files (store, sql, values, files);
  for (guint i = before; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      file->state = WEIR_STATE_TAKEN;
      weir_database_run (store->database, "UPDATE files SET state = ? WHERE id = ?",
                         WEIR_VALUES (WEIR_INT (file->state), WEIR_INT (file->id)));
    }
}

static void
take_from (WeirStore *store, guint host_run, gint64 first_id, guint max, GPtrArray *files)
{
  take_rows (store, WEIR_SELECT_FILES WAITING_IN_HOST_RUN " AND id >= ? ORDER BY id LIMIT ?",
             WEIR_VALUES (HOST_RUN_VALUES (store, host_run), WEIR_INT (first_id), WEIR_INT (max)),
             files);
}

GPtrArray *
weir_store_take (WeirStore *store, guint host_run, guint max)
{
  GPtrArray *files = weir_files_new ();

  take_from (store, host_run, 0, max, files);
  return files;
}

GPtrArray *
weir_store_take_files (WeirStore *store, guint host_run, guint after, guint max)
{
  GPtrArray *files = weir_files_new ();

  take_rows (
      store,
      WEIR_SELECT_FILES WAITING_IN_HOST_RUN " AND id > ? AND page IS NULL ORDER BY id LIMIT ?",
      WEIR_VALUES (HOST_RUN_VALUES (store, host_run), WEIR_INT (after), WEIR_INT (max)), files);
  return files;
}

GPtrArray *
weir_store_take_samples (WeirStore *store, guint host_run, guint max)
{
  const WeirValue values[] = { HOST_RUN_VALUES (store, host_run) };
  GPtrArray *files = weir_files_new ();

  for (guint i = 0; i < max; i++)
    {
      gint64 first = weir_database_run (store->database,
                                        "SELECT min(id) FROM files" WAITING_IN_HOST_RUN, values);
      gint64 last = weir_database_run (store->database,
                                       "SELECT max(id) FROM files" WAITING_IN_HOST_RUN, values);

      take_from (store, host_run, first + (last - first) * (i + 1) / max, 1, files);
    }
  return files;
}

GPtrArray *
weir_store_take_next (WeirStore *store, guint max)
{
  GPtrArray *files = weir_files_new ();

  take_rows (store,
             WEIR_SELECT_FILES " INDEXED BY files_next WHERE " WEIR_WAITS_AS_NEXT
                               " AND list = ? ORDER BY id LIMIT ?",
             WEIR_VALUES (WEIR_INT (store->list), WEIR_INT (max)), files);
  return files;
}
