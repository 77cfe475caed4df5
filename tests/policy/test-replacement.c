#include "weir-replacement.h"

#include <string.h>

/* A version is its head, its line so many times over, and its tail. */
typedef struct
{
  const char *head;
  const char *line;
  guint n_lines;
  const char *tail;
} Text;

typedef struct
{
  const char *name;
  Text old;
  Text new;
  WeirReplacement verdict;
  WeirEnd end;
  gboolean is_proven;
  gboolean old_is_damaged;
} Case;

/* clang-format off */
#define TABLE(n) { "station,day,value\n", "A17,2020-01-01,3.5\n", n }
#define LOG(n) { "", "2020-01-01 12:00:00,123 INFO served a request\n", n }
#define JSON(n) { "{\"items\": [", "{\"id\": 1}, ", n, "{}]}" }
#define BINARY(n) { "CDF\x01", "\x02\x03\xfe\x7f", n }
#define PROSE(n) { "", "It was the best of times and the worst.\n", n }
#define PAGE { "<!DOCTYPE html><title>Maintenance</title>", "<p>Back soon</p>\n", 900 }

static const Case cases[] = {
  { "table/to-json-error", TABLE (9000), { "{\"error\": \"quota\"}" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "table/to-large-json", TABLE (9000), JSON (30000), WEIR_REPLACEMENT_OTHER_KIND },
  { "table/to-line", TABLE (9000), { "Sorry, try later\n" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "table/to-traceback", TABLE (9000), { "Traceback:\n", "  File x, line 3\n    go()\n", 90 }, WEIR_REPLACEMENT_OTHER_KIND },
  { "table/small-to-line", TABLE (2), { "Service temporarily unavailable" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "table/to-nothing", TABLE (9000), { "" }, WEIR_REPLACEMENT_EMPTY },
  { "table/to-header", TABLE (9000), TABLE (0), WEIR_REPLACEMENT_SHRUNK },
  { "table/to-two-rows", TABLE (9000), TABLE (2), WEIR_REPLACEMENT_SHRUNK },
  { "table/by-half", TABLE (9000), TABLE (4500) },
  { "table/small-by-half", TABLE (4), TABLE (2) },
  { "table/other-columns", TABLE (9000), { "a;b\n", "1;2\n", 9000 } },
  { "binary/to-text", BINARY (9000), PROSE (900), WEIR_REPLACEMENT_OTHER_KIND },
  { "binary/to-image", BINARY (9000), { "\x89PNG\r\n\x1a\n", "\x01\x02", 9000 }, WEIR_REPLACEMENT_OTHER_KIND },
  { "binary/to-stub", BINARY (9000), BINARY (4), WEIR_REPLACEMENT_SHRUNK },
  { "binary/by-half", BINARY (9000), BINARY (4500) },
  { "text/to-page", PROSE (900), PAGE, WEIR_REPLACEMENT_OTHER_KIND },
  { "text/to-line", PROSE (900), { "It is not here at the moment.\n" }, WEIR_REPLACEMENT_SHRUNK },
  { "text/one-line", { "1.2.3\n" }, { "1.2.10\n" } },
  { "text/one-line-to-error", { "1.2.3\n" }, { "{\"message\": \"Bad key\"}" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "log/rotated", LOG (9000), LOG (1) },
  { "log/in-brackets", { "", "[2020-01-01 12:00] up\n", 900 }, { "[2020-01-02 00:00] up\n" } },
  { "log/to-line", LOG (9000), { "503 Service Unavailable\n" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "json/still-json", JSON (9000), JSON (1) },
  { "json/other-keys", { "{\"a\": 1}" }, { "{\"b\": [1, 2]}" } },
  { "json/to-error", JSON (1), { "{\"error\": \"quota\"}" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "json/with-own-error-member", { "{\"error\": null, \"n\": 1}" }, { "{\"error\": null, \"n\": 2}" } },
  { "json/to-empty-array", JSON (9000), { "[]" }, WEIR_REPLACEMENT_SHRUNK },
  { "xml/to-error", { "<?xml version=\"1.0\"?><a>", "<b/>", 9, "</a>" }, { "<?xml version=\"1.0\"?><Error><Code>SlowDown</Code></Error>" }, WEIR_REPLACEMENT_OTHER_KIND },
  { "message/to-table", { "{\"error\": \"quota\"}" }, TABLE (9000) },
  { "empty/to-anything", { "" }, PAGE },
  { "damaged/any-kind", BINARY (9000), TABLE (2000), .old_is_damaged = TRUE },
  { "damaged/to-line", BINARY (9000), { "No.\n" }, WEIR_REPLACEMENT_SHRUNK, .old_is_damaged = TRUE },
  { "proven/empty", TABLE (9000), { "" }, .is_proven = TRUE },
  { "proven/other-kind", TABLE (9000), JSON (0), .end = WEIR_END_IN_DOUBT, .is_proven = TRUE },
  { "json/same-key-other-type", { "{\"status\": \"ok\", \"rows\": [", "1, ", 9000, "1]}" }, { "{\"status\": 503}" }, WEIR_REPLACEMENT_SHRUNK },
  { "json/same-key-other-number", { "{\"count\": 9000, \"rows\": [", "1, ", 9000, "1]}" }, { "{\"count\": 1, \"rows\": [1]}" } },
  { "end/stated-in-a-line", TABLE (9000), { "station,day,value\n", "A17,2020-01-01,3.5\n", 4500, "A17,20" }, WEIR_REPLACEMENT_CUT },
  { "end/stated-in-json", JSON (9000), { "{\"items\": [", "{\"id\": 1}, ", 4500 }, WEIR_REPLACEMENT_CUT },
  { "end/stated-without-the-last-line-end", TABLE (9000), { "station,day,value", "\nA17,2020-01-01,3.5", 9000 } },
  { "end/stated-json-with-a-line-end", JSON (9000), { "{\"items\": [", "{\"id\": 1}, ", 4500, "{}]}\n" } },
  { "end/in-doubt", TABLE (9000), TABLE (9001), WEIR_REPLACEMENT_CONFIRM_END, WEIR_END_IN_DOUBT },
  { "end/repeated", TABLE (9000), TABLE (8999), .end = WEIR_END_REPEATED },
  { "end/repeated-in-a-line", TABLE (9000), { "station,day,value\n", "A17,2020-01-01,3.5\n", 9999, "A17,20" }, WEIR_REPLACEMENT_CUT, WEIR_END_REPEATED },
  { "end/repeated-in-json", JSON (9000), { "{\"items\": [", "{\"id\": 1}, ", 9999 }, WEIR_REPLACEMENT_CUT, WEIR_END_REPEATED },
  { "end/repeated-and-half", TABLE (9000), TABLE (4500), WEIR_REPLACEMENT_KEEP_OLD, WEIR_END_REPEATED },
  { "end/repeated-smaller-binary", BINARY (9000), BINARY (8999), WEIR_REPLACEMENT_CUT, WEIR_END_REPEATED },
};
/* clang-format on */

static char *
make_version (const Text *text, WeirVersion *version)
{
  GString *bytes = g_string_new (text->head);

  for (guint i = 0; i < text->n_lines; i++)
    g_string_append (bytes, text->line);
  g_string_append (bytes, text->tail != NULL ? text->tail : "");
  version->size = (gint64) bytes->len;
  version->last_byte = bytes->len > 0 ? bytes->str[bytes->len - 1] : '\0';
  version->start = g_string_truncate (bytes, WEIR_VERSION_SAMPLE)->str;
  version->start_size = bytes->len;
  return g_string_free (bytes, FALSE);
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  WeirReplacementClues clues = { .old_is_damaged = test->old_is_damaged,
                                 .new_is_proven = test->is_proven,
                                 .end = test->end };
  G_GNUC_UNUSED g_autofree char *old = make_version (&test->old, &clues.old);
  G_GNUC_UNUSED g_autofree char *new = make_version (&test->new, &clues.new);
  g_autoptr (GError) error = weir_replacement_explain (test->verdict, &clues.new);

  g_assert_cmpint (weir_replacement_decide (&clues), ==, test->verdict);
  g_assert_cmpint (error == NULL, ==, test->verdict <= WEIR_REPLACEMENT_KEEP_OLD);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/replacement/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
