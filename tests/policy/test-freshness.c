#include "weir-freshness.h"
#include "weir-rough-date.h"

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

/* This is 2024-01-02 15:04:00 UTC. */
#define MINUTE 1704207840
#define MIDNIGHT 1704153600
#define HOUR G_GINT64_CONSTANT (3600)

static void
test_reading_a_rough_date (void)
{
  static const struct
  {
    const char *text;
    WeirRoughDate date;
  } cases[] = {
    { "02-Jan-2024 15:04 4096", { MINUTE, 60 } },
    { "2024-01-02 15:04 4.0K", { MINUTE, 60 } },
    { "2024-Jan-02 15:04:59 4.0K text/plain", { MINUTE, 60 } },
    { "2024-01-02T15:04:30Z", { MINUTE, 60 } },
    { "02.01.2024 15:04", { MINUTE, 60 } },
    { "1/2/2024 3:04 PM 4096", { MINUTE, 60 } },
    { "01-02-24  03:04PM", { MINUTE, 60 } },
    { "01-02-24  12:00AM", { MIDNIGHT, 60 } },
    { "Jan  2 15:04", { MINUTE, 60 } },
    { "Dec 31 15:04", { MINUTE - 48 * HOUR, 60 } },
    { "Jan 02  2024", { MIDNIGHT, 86400 } },
    { "2024-01-02 15:04 2024-03-04 10:00" },
    { "2024-13-45 15:04" },
    { "2024-01-02 25:04" },
    { "15:04 4096" },
    { "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (int days = 0; days <= 180; days += 60)
      {
        g_autofree char *tag = weir_rough_date_dup_tag (
            weir_rough_date_parse (cases[i].text, MINUTE + 24 * HOUR * days));
        WeirRoughDate date = weir_rough_date_from_tag (tag);

        g_test_message ("%s", cases[i].text);
        g_assert_cmpint (date.start, ==, cases[i].date.start);
        g_assert_cmpint (date.span, ==, cases[i].date.span);
      }
}

static void
test_confirming_an_entry (void)
{
  /* The file has 100 bytes. The reply comes @age seconds after its @time. */
  static const struct
  {
    WeirRoughDate date;
    gint64 time;
    gint64 age;
    gboolean has_clock;
    gint64 known_for;
    gboolean is_spared;
  } cases[] = {
    { { MINUTE, 60 }, MINUTE + 10, 62, TRUE, 0, TRUE },
    { { MINUTE, 60 }, MINUTE + 10, 40, TRUE, 0, FALSE },
    { { MINUTE, 60 }, MINUTE + 10, -HOUR, TRUE, 0, FALSE },
    /* The reply is about another version, or gives no time. */
    { { MINUTE, 60 }, MINUTE - 10, 99 * HOUR, TRUE, 0, FALSE },
    { { MINUTE, 60 }, MINUTE - 24 * HOUR, 99 * HOUR, TRUE, 0, FALSE },
    { { MINUTE, 60 }, -1, MINUTE + 99 * HOUR, TRUE, 0, FALSE },
    /* The zone's clocks may be put back. */
    { { MINUTE + 23 * HOUR / 4, 60 }, MINUTE, 3 * HOUR, TRUE, 0, TRUE },
    { { MINUTE - 8 * HOUR, 60 }, MINUTE, 3 * HOUR, TRUE, 0, TRUE },
    { { MINUTE - 8 * HOUR, 60 }, MINUTE, HOUR / 2, TRUE, 0, FALSE },
    { { MIDNIGHT, 60 }, MIDNIGHT, HOUR / 2, TRUE, 0, FALSE },
    /* Only Weir's clock is known. */
    { { MINUTE, 60 }, MINUTE, 99 * HOUR, FALSE, 0, FALSE },
    { { MINUTE, 60 }, MINUTE, 99 * HOUR, FALSE, 40, FALSE },
    { { MINUTE, 60 }, MINUTE, 99 * HOUR, FALSE, 62, TRUE },
    { { MINUTE, 60, TRUE }, MINUTE, 99 * HOUR, FALSE, 0, TRUE },
    { { MIDNIGHT, 86400, TRUE }, MINUTE, 99 * HOUR, FALSE, 0, TRUE },
    { { MIDNIGHT, 86400, TRUE }, MINUTE, 5 * HOUR, FALSE, 0, FALSE },
    { { MIDNIGHT, 86400, TRUE }, MINUTE - 48 * HOUR, 99 * HOUR, FALSE, 0, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *tag = weir_rough_date_dup_tag (cases[i].date);
      WeirReplyFacts reply = { .time = cases[i].time,
                               .length = 100,
                               .is_unchanged = TRUE,
                               .now = cases[i].time + cases[i].age,
                               .has_clock = cases[i].has_clock };
      WeirFile file = {
        .expected = { .size = 100, .tag = tag },
        .saved = { .size = 100, .fetched_at = (reply.now - cases[i].known_for) * G_USEC_PER_SEC }
      };

      g_test_message ("case %zu", i);
      g_assert_cmpint (weir_freshness_confirm_download (&file, &reply) != 0, ==,
                       cases[i].is_spared && cases[i].known_for == 0);
      file.saved.entry = weir_freshness_confirm_saved (&file, &reply);
      g_assert_cmpint (weir_freshness_decide (&file, &file.expected), ==,
                       cases[i].is_spared ? WEIR_FRESHNESS_UNCHANGED : WEIR_FRESHNESS_ASK);
    }
}

static void
test_an_entry_that_has_changed (void)
{
  g_autofree char *first = weir_rough_date_dup_tag ((WeirRoughDate){ MINUTE, 60 });
  g_autofree char *later = weir_rough_date_dup_tag ((WeirRoughDate){ MINUTE + HOUR, 60 });
  g_autofree char *aged = weir_rough_date_dup_tag ((WeirRoughDate){ MIDNIGHT, 86400 });
  WeirReplyFacts reply = { .time = MINUTE,
                           .length = 100,
                           .now = MINUTE + 99 * HOUR,
                           .has_clock = TRUE,
                           .is_unchanged = TRUE };
  WeirFile file = { .expected = { .size = 100, .tag = first }, .saved.size = 100 };

  file.saved.entry = weir_freshness_confirm_download (&file, &reply);
  g_assert_cmpint (weir_freshness_decide (&file, &(WeirExpected){ .size = 101, .tag = first }), ==,
                   WEIR_FRESHNESS_CHANGED);
  g_assert_cmpint (weir_freshness_decide (
                       &file, &(WeirExpected){ .size = 101, .size_is_rough = TRUE, .tag = first }),
                   ==, WEIR_FRESHNESS_ASK);

  /* A cache still has the version of an hour before. */
  file.expected.tag = later;
  file.saved.entry = weir_freshness_confirm_saved (&file, &reply);
  g_assert_cmpint (weir_freshness_decide (&file, &file.expected), ==, WEIR_FRESHNESS_ASK);

  file.expected.tag = aged;
  g_assert_cmpint (weir_freshness_decide (&file, &file.expected), ==, WEIR_FRESHNESS_ASK);
  file.saved.entry = weir_freshness_confirm_saved (&file, &reply);
  g_assert_cmpint (weir_freshness_decide (&file, &file.expected), ==, WEIR_FRESHNESS_UNCHANGED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/freshness/listing", test_what_a_listing_shows);
  g_test_add_func ("/freshness/promised-size", test_a_promised_size);
  g_test_add_func ("/freshness/rewriting", test_rewriting_during_a_download);
  g_test_add_func ("/freshness/listed-etag", test_a_listed_etag);
  g_test_add_func ("/freshness/rough-date", test_reading_a_rough_date);
  g_test_add_func ("/freshness/confirming", test_confirming_an_entry);
  g_test_add_func ("/freshness/changed-entry", test_an_entry_that_has_changed);
  return g_test_run ();
}
