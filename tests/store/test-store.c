#include <glib/gstdio.h>
#include <sqlite3.h>

#include "weir-error.h"
#include "weir-store.h"

/* More than the index of URLs keeps in memory. */
#define MANY 270000

static char *
dup_queue_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "test.queue", NULL);
}

/* Returns inside a transaction. */
static WeirStore *
open_store (void)
{
  g_autofree char *path = dup_queue_path ();
  g_autofree char *notice = NULL;
  g_autoptr (GError) error = NULL;
  WeirStore *store = weir_store_open (path, NULL, &notice, &error);

  g_assert_no_error (error);
  g_assert_null (notice);
  weir_store_begin (store);
  weir_store_continue_list (store);
  return store;
}

static void
next_transaction (WeirStore *store)
{
  g_assert_true (weir_store_commit (store, NULL));
  weir_store_begin (store);
}

static void
close_store (WeirStore *store)
{
  g_assert_true (weir_store_commit (store, NULL));
  weir_store_free (store);
}

static guint
add (WeirStore *store, const char *host, guint number)
{
  g_autofree char *url = g_strdup_printf ("http://%s/%u.nc", host, number);

  return weir_store_add (store, &(WeirEntry){ .url = url }, host, WEIR_STATE_WAITING);
}

static guint
find (WeirStore *store, const char *host, guint number)
{
  g_autofree char *url = g_strdup_printf ("http://%s/%u.nc", host, number);
  gboolean listed;
  g_autoptr (WeirFile) download = weir_store_find (store, url, &listed);

  return download != NULL ? download->id : 0;
}

static void
assert_counts (WeirStore *store, guint waiting, guint done, guint failed)
{
  WeirCounts counts;

  next_transaction (store);
  counts = weir_tally_get_counts (weir_store_get_tally (store));
  g_assert_cmpuint (counts.of[WEIR_GROUP_WAITING], ==, waiting);
  g_assert_cmpuint (counts.of[WEIR_GROUP_DONE], ==, done);
  g_assert_cmpuint (counts.of[WEIR_GROUP_FAILED], ==, failed);
}

static void
test_finds_urls_on_disk_and_in_memory (void)
{
  WeirStore *store = open_store ();

  for (guint i = 1; i <= MANY; i++)
    add (store, "h", i);
  for (guint round = 0; round < 2; round++)
    {
      for (guint i = 1; i <= MANY; i += 97)
        g_assert_cmpuint (find (store, "h", i), ==, i);
      g_assert_cmpuint (find (store, "h", MANY + 1), ==, 0);
      close_store (store);
      store = open_store ();
    }
  close_store (store);
}

static void
test_lanes (void)
{
  WeirStore *store = open_store ();
  g_autoptr (GArray) lanes = NULL;
  g_autoptr (GArray) later_lanes = NULL;
  g_autoptr (GPtrArray) taken = NULL;

  for (guint i = 0; i < 6; i++)
    add (store, i == 3 ? "a" : "z", i);
  lanes = weir_store_find_host_runs (store, 0, 10);
  g_assert_cmpuint (lanes->len, ==, 2);
  g_assert_cmpstr (g_array_index (lanes, WeirHostRun, 0).first_url, ==, "http://z/0.nc");
  g_assert_cmpstr (g_array_index (lanes, WeirHostRun, 1).first_url, ==, "http://a/3.nc");

  taken = weir_store_take (store, g_array_index (lanes, WeirHostRun, 0).number, 4);
  g_assert_cmpuint (taken->len, ==, 4);
  g_assert_cmpstr (((WeirFile *) taken->pdata[3])->links.url, ==, "http://z/4.nc");
  later_lanes = weir_store_find_host_runs (store, 0, 1);
  g_assert_cmpstr (g_array_index (later_lanes, WeirHostRun, 0).first_url, ==, "http://z/5.nc");
  assert_counts (store, 6, 0, 0);
  close_store (store);
}

static void
apply_moves (WeirStore *store, guint8 *groups)
{
  WeirCounts counts;
  g_autoptr (GArray) moves = weir_tally_take_moves (weir_store_get_tally (store), &counts);

  for (guint i = 0; i < moves->len; i++)
    {
      const WeirSpan *move = &g_array_index (moves, WeirSpan, i);

      memset (groups + move->first, (int) move->tag, move->count);
    }
}

static void
finish_some (WeirStore *store, WeirSpan span, WeirState state)
{
  g_autoptr (GPtrArray) downloads = weir_files_new ();

  weir_store_load (store, span, downloads);
  for (guint i = 0; i < downloads->len; i++)
    {
      ((WeirFile *) downloads->pdata[i])->state = state;
      weir_store_save (store, downloads->pdata[i]);
    }
}

/* Whatever is done to the rows, the moves and counts add up to what the table holds. */
static void
test_tally_follows_the_rows (void)
{
  enum
  {
    N_ROWS = 60
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (7);
  g_autoptr (GPtrArray) unfinished = weir_files_new ();
  WeirStore *store = open_store ();
  guint8 told[N_ROWS + 1] = { WEIR_GROUP_GONE };

  for (guint i = 0; i < N_ROWS; i++)
    add (store, "h", i);
  for (guint step = 0; step < 400; step++)
    {
      WeirSpan span = { g_rand_int_range (random, 1, N_ROWS), g_rand_int_range (random, 1, 12) };
      g_autoptr (GPtrArray) rows = weir_files_new ();
      guint counts[WEIR_GROUP_GONE] = { 0 };
      guint8 stored[N_ROWS + 1];
      int action = g_rand_int_range (random, 0, 51);

      if (action < 10)
        weir_store_cancel (store, span);
      else if (action < 20)
        weir_store_retry (store, span, 0);
      else if (action < 30)
        weir_store_remove (store, span);
      else if (action < 40)
        weir_store_restore (store, span);
      else if (action < 50)
        finish_some (store, span, g_rand_int_range (random, 0, WEIR_STATE_CANCELLED + 1));
      else
        weir_store_forget (store, span);

      memset (stored, WEIR_GROUP_GONE, sizeof stored);
      weir_store_load (store, (WeirSpan){ 1, N_ROWS }, rows);
      for (guint i = 0; i < rows->len; i++)
        {
          const WeirFile *row = rows->pdata[i];

          stored[row->id] = weir_state_get_group (row->state);
          counts[stored[row->id]]++;
        }
      assert_counts (store, counts[WEIR_GROUP_WAITING], counts[WEIR_GROUP_DONE],
                     counts[WEIR_GROUP_FAILED]);
      apply_moves (store, told);
      g_assert_cmpmem (told, sizeof told, stored, sizeof stored);
    }
  close_store (store);
}

static void
test_failed_transaction_leaves_no_trace (void)
{
  WeirStore *store = open_store ();
  g_autoptr (GError) error = NULL;

  add (store, "h", 1);
  next_transaction (store);
  add (store, "h", 2);
  weir_store_add_sum (store, "breaks-a-constraint", NULL);
  g_assert_false (weir_store_commit (store, &error));
  g_assert_error (error, WEIR_ERROR, WEIR_ERROR_DISK);

  weir_store_begin (store);
  assert_counts (store, 1, 0, 0);
  g_assert_cmpuint (find (store, "h", 1), ==, 1);
  g_assert_cmpuint (find (store, "h", 2), ==, 0);
  close_store (store);
}

static void
test_search (void)
{
  static const struct
  {
    const char *text;
    guint id;
  } cases[] = { { "PLAIN", 1 }, { "ÉTÉ", 2 }, { "100%", 3 }, { "_", 0 }, { "' OR 1 --", 0 } };
  WeirStore *store = open_store ();

  weir_store_add (store, &(WeirEntry){ .url = "http://h/plain" }, "h", WEIR_STATE_WAITING);
  weir_store_add (store, &(WeirEntry){ .url = "http://h/été" }, "h", WEIR_STATE_WAITING);
  weir_store_add (store, &(WeirEntry){ .url = "http://h/100%" }, "h", WEIR_STATE_WAITING);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) found = weir_spans_new ();
      WeirSpan expected = { cases[i].id, 1 };

      weir_store_search (store, (WeirSpan){ 1, 3 }, cases[i].text, found);
      g_assert_cmpmem (found->data, found->len * sizeof expected, &expected,
                       cases[i].id > 0 ? sizeof expected : 0);
    }
  close_store (store);
}

static void
test_sums (void)
{
  static const char *const cases[][2] = {
    { "h/data/2020/d.nc", "of-2020" }, { "h/2021/d.nc", "of-2021" }, { "h/2022/d.nc", NULL },
    { "h/elsewhere/only.nc", "only" }, { "h/other.nc", NULL },
  };
  WeirStore *store = open_store ();

  weir_store_add_sum (store, "2020/d.nc", "of-2020");
  weir_store_add_sum (store, "2021/d.nc", "of-2021");
  weir_store_add_sum (store, "home/me/only.nc", "only");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *sum =
          weir_store_find_sum (store, (const char *const[]){ cases[i][0], NULL });

      g_assert_cmpstr (sum, ==, cases[i][1]);
    }
  close_store (store);
}

static void
copy_sample (const char *name)
{
  g_autofree char *path = dup_queue_path ();
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "store", name, NULL),
                                      &contents, &size, NULL));
  g_mkdir_with_parents (g_get_user_state_dir (), 0700);
  g_assert_true (g_file_set_contents (path, contents, size, NULL));
}

/* The sample has a row in each state, a removed one, a checksum, and keys for its first four rows.
 */
static void
test_opens_format_1 (void)
{
  g_autoptr (GPtrArray) rows = weir_files_new ();
  g_autoptr (GArray) removed = NULL;
  g_autofree char *sum = NULL;
  const WeirFile *done;
  WeirStore *store;

  copy_sample ("format-1.queue");
  store = open_store ();
  assert_counts (store, 2, 3, 3);
  weir_store_load (store, (WeirSpan){ 1, 9 }, rows);
  for (guint i = 0; i < 8; i++)
    {
      g_assert_cmpint (((WeirFile *) rows->pdata[i])->state, ==, i);
      g_assert_cmpuint (find (store, "data.example.org", 1000 + i), ==, i + 1);
    }

  done = rows->pdata[WEIR_STATE_DONE];
  g_assert_cmpint (done->flags, ==, WEIR_FILE_INSECURE);
  g_assert_cmpstr (done->links.mirrors, ==, "http://mirror.example.org/1003.nc");
  g_assert_cmpstr (done->expected.name, ==, "2020/d.nc");
  g_assert_cmpstr (done->expected.checksum, ==, "5d41402abc4b2a76b9719d911017c592");
  g_assert_cmpstr (done->saved.checksum, ==, done->expected.checksum);
  g_assert_cmpstr (done->folder, ==, "/data");
  g_assert_cmpstr (done->name, ==, "2020/d (4).nc");
  g_assert_cmpstr (done->saved.validator, ==, "\"v1\"");
  g_assert_cmpint (done->saved.size, ==, 5);
  g_assert_cmpint (done->saved.time, ==, 1600000000);
  g_assert_cmpuint (done->last.status, ==, 200);
  g_assert_cmpstr (done->last.final_url, ==, "http://cdn.example.org/d");
  g_assert_cmpstr (done->last.content_type, ==, "application/x-netcdf");
  g_assert_cmpint (done->last.elapsed, ==, 1500);
  g_assert_cmpstr (((WeirFile *) rows->pdata[WEIR_STATE_FAILED])->reason, ==, "404 Not Found");

  removed = weir_store_find_removed (store);
  g_assert_cmpuint (g_array_index (removed, WeirSpan, 0).first, ==, 9);
  sum = weir_store_find_sum (store, (const char *const[]){ "1000.nc", NULL });
  g_assert_cmpstr (sum, ==, "7d793037a0760186574b0282f2f435e7");
  close_store (store);
}

static void
test_refuses_another_database (void)
{
  g_autofree char *path = dup_queue_path ();
  g_autofree char *notice = NULL;
  g_autoptr (GError) error = NULL;
  sqlite3 *other;

  g_mkdir_with_parents (g_get_user_state_dir (), 0700);
  sqlite3_open (path, &other);
  sqlite3_exec (other, "CREATE TABLE recipes (name)", NULL, NULL, NULL);
  g_assert_null (weir_store_open (path, NULL, &notice, &error));
  g_assert_error (error, WEIR_ERROR, WEIR_ERROR_FAILED);
  g_assert_cmpint (sqlite3_exec (other, "SELECT * FROM downloads", NULL, NULL, NULL), ==,
                   SQLITE_ERROR);
  sqlite3_close (other);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/store/finds-urls-on-disk-and-in-memory",
                   test_finds_urls_on_disk_and_in_memory);
  g_test_add_func ("/store/lanes", test_lanes);
  g_test_add_func ("/store/tally-follows-the-rows", test_tally_follows_the_rows);
  g_test_add_func ("/store/failed-transaction-leaves-no-trace",
                   test_failed_transaction_leaves_no_trace);
  g_test_add_func ("/store/search", test_search);
  g_test_add_func ("/store/sums", test_sums);
  g_test_add_func ("/store/opens-format-1", test_opens_format_1);
  g_test_add_func ("/store/refuses-another-database", test_refuses_another_database);
  return g_test_run ();
}
