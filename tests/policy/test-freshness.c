#include "weir-freshness.h"

#define MD5_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
#define MD5_B "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
#define SHA1_A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"

static void
test_what_a_listing_shows (void)
{
  /* The saved file has 100 bytes and the time 1000. */
  static const struct
  {
    const char *matched;
    gint64 listed_time_before;
    WeirExpected now;
    WeirFreshness freshness;
  } cases[] = {
    { MD5_A, 0, { .checksum = MD5_A, .size = 7 }, WEIR_FRESHNESS_UNCHANGED },
    { MD5_A, 0, { .checksum = MD5_B, .size = 100, .time = 1000 }, WEIR_FRESHNESS_CHANGED },
    { MD5_A, 0, { .checksum = SHA1_A }, WEIR_FRESHNESS_READ },
    { NULL, 0, { .checksum = MD5_A }, WEIR_FRESHNESS_READ },
    { NULL, 500, { .size = 100, .time = 500 }, WEIR_FRESHNESS_UNCHANGED },
    { NULL, 500, { .size = 100, .time = 499 }, WEIR_FRESHNESS_CHANGED },
    { NULL, 500, { .size = 101, .time = 500 }, WEIR_FRESHNESS_CHANGED },
    { NULL, 0, { .size = 100, .time = 1000 }, WEIR_FRESHNESS_UNCHANGED },
    { NULL, 0, { .size = 100, .time = 2000 }, WEIR_FRESHNESS_ASK },
    { NULL, 500, { .size = 100, .size_is_rough = TRUE, .time = 500 }, WEIR_FRESHNESS_ASK },
    { NULL, 0, { .size = 100 }, WEIR_FRESHNESS_ASK },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirFile file = { .expected = { .size = 100, .time = cases[i].listed_time_before },
                        .saved = {
                            .size = 100, .time = 1000, .checksum = (char *) cases[i].matched } };

      g_test_message ("case %zu", i);
      g_assert_cmpint (weir_freshness_decide (&file, &cases[i].now), ==, cases[i].freshness);
    }
}

static void
test_a_listed_etag (void)
{
  /* The listing's size and time are those of the saved file in every case. */
  static const struct
  {
    char *before;
    char *validator;
    char *now;
    WeirFreshness freshness;
    WeirFileFlags flags;
  } cases[] = {
    { "\"a\"", NULL, "\"a\"", WEIR_FRESHNESS_UNCHANGED },
    { "\"a\"", "\"a\"", "\"b\"", WEIR_FRESHNESS_CHANGED },
    { NULL, "\"a\"", "\"a\"", WEIR_FRESHNESS_UNCHANGED },
    { NULL, "\"a\"", "\"b\"", WEIR_FRESHNESS_ASK },
    { NULL, NULL, "\"b\"", WEIR_FRESHNESS_UNCHANGED },
    { "\"a\"", "\"a\"", "\"a\"", WEIR_FRESHNESS_ASK, WEIR_FILE_DOUBTED },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirFile file = { .flags = cases[i].flags,
                        .expected = { .size = 100, .time = 500, .tag = cases[i].before },
                        .saved = { .size = 100, .validator = cases[i].validator } };

      g_test_message ("case %zu", i);
      g_assert_cmpint (weir_freshness_decide (
                           &file, &(WeirExpected){ .size = 100, .time = 500, .tag = cases[i].now }),
                       ==, cases[i].freshness);
    }
}

static void
test_a_promised_size (void)
{
  static const struct
  {
    WeirFile file;
    gint64 length;
    gboolean fails;
  } cases[] = {
    { { .expected.size = 100 }, 100, FALSE },
    { { .expected.size = 100 }, 99, TRUE },
    { { .expected.size = 100 }, -1, FALSE },
    { { .expected.size = 0 }, 99, FALSE },
    { { .expected = { .size = 100, .size_is_rough = TRUE } }, 99, FALSE },
    { { .expected = { .size = 100, .checksum = MD5_A } }, 99, FALSE },
    { { .expected.size = 100, .flags = WEIR_FILE_MEASURED }, 99, FALSE },
    { { .expected.size = 100, .flags = WEIR_FILE_KEEP_ANYWAY }, 99, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = weir_freshness_check_size (&cases[i].file, cases[i].length);

      g_assert_cmpint (error != NULL, ==, cases[i].fails);
    }
}

static void
test_rewriting_during_a_download (void)
{
  /* The first reply, 10 seconds ago, gave 100 bytes and the time 1000. */
  static const struct
  {
    WeirReplyFacts reply;
    gboolean was_rewritten;
  } cases[] = {
    { { .time = 1000, .length = 100, .now = 5000 }, FALSE },
    { { .time = 1000, .length = 100, .now = 1005 }, TRUE }, /* Its date is too new to tell. */
    { { .time = 1001, .length = 100, .now = 5000 }, TRUE },
    { { .time = 1000, .length = 101, .now = 5000 }, TRUE },
    { { .time = -1, .length = 101, .now = 5000 }, FALSE },
    { { .time = 1001, .length = 7, .now = 5000, .content_type = "text/html" }, FALSE },
    { { .time = 1000, .length = 100, .now = 1005, .is_unchanged = TRUE }, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (weir_freshness_shows_rewriting (&cases[i].reply, 1000, 100, 10), ==,
                     cases[i].was_rewritten);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/freshness/listing", test_what_a_listing_shows);
  g_test_add_func ("/freshness/promised-size", test_a_promised_size);
  g_test_add_func ("/freshness/rewriting", test_rewriting_during_a_download);
  g_test_add_func ("/freshness/listed-etag", test_a_listed_etag);
  return g_test_run ();
}
