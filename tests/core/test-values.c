#include <time.h>

#include "weir-checksum.h"
#include "weir-event.h"
#include "weir-header.h"
#include "weir-import.h"
#include "weir-options.h"
#include "weir-progress.h"
#include "weir-spans.h"
#include "weir-text.h"

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static char *
make_line (WeirEventKind kind, const char *url, const char *reason)
{
  g_autoptr (WeirEvent) event = weir_event_new (kind, url, reason);
  GString *line = g_string_new (NULL);

  event->time = (12 * 3600 + 3 * 60 + 7) * G_TIME_SPAN_SECOND + 12999;
  weir_event_append_line (event, line);
  return g_string_free (line, FALSE);
}

static void
test_log_lines (void)
{
  assert_text (make_line (WEIR_EVENT_DOWNLOADING, "http://u:p@h/a", NULL),
               "14:03:07.012 - Downloading http://u:***@h/a");
  assert_text (make_line (WEIR_EVENT_COMPLETED, "http://h/a", "a note"),
               "14:03:07.012 - Completed http://h/a");
  assert_text (make_line (WEIR_EVENT_TIMED_OUT, "http://h/a", "one\ntwo"),
               "14:03:07.012 - Timed out http://h/a: one\uFFFDtwo");
}

static void
test_printable (void)
{
  assert_text (weir_text_printable ("é日本"), "é日本");
  assert_text (weir_text_printable ("a\xff\x1b\xc2\x9bz"), "a\uFFFD\uFFFD\uFFFDz");
}

static void
test_duration (void)
{
  assert_text (weir_text_duration (59), "59 s");
  assert_text (weir_text_duration (100), "2 min");
  assert_text (weir_text_duration (3590), "1 h 0 min");
}

static void
test_checksum (void)
{
  g_autofree char *md5 = weir_checksum_parse ("D41D8CD98F00B204E9800998ECF8427E");

  g_assert_cmpstr (md5, ==, "d41d8cd98f00b204e9800998ecf8427e");
  g_assert_cmpstr (weir_checksum_get_name (md5), ==, "MD5");
  g_assert_null (weir_checksum_parse ("d41d8cd98f00b204e9800998ecf8427"));
  g_assert_null (weir_checksum_parse ("x41d8cd98f00b204e9800998ecf8427e"));
}

static void
test_headers (void)
{
  static const char *const refused[] = { "NoColon", ": x", "A B: x", "A: x\r\nB: y" };

  g_assert_true (weir_header_check ("X-Key:\tvalue: é", NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_false (weir_header_check (refused[i], NULL));
}

static void
test_spans (void)
{
  static const WeirSpan expected[] = { { 1, 2, 0 }, { 3, 1, 1 }, { 5, 1, 1 } };
  g_autoptr (GArray) spans = weir_spans_new ();

  weir_spans_add (spans, 1, 0);
  weir_spans_add (spans, 2, 0);
  weir_spans_add (spans, 3, 1);
  weir_spans_add (spans, 5, 1);
  g_assert_cmpmem (spans->data, spans->len * sizeof (WeirSpan), expected, sizeof expected);
}

static void
test_import_report (void)
{
  g_autoptr (WeirImportReport) report = weir_import_report_new ();

  report->added = 2;
  for (guint i = 0; i < WEIR_MAX_IMPORT_NOTES + 5; i++)
    weir_import_report_note (report, WEIR_NOTE_NO_URL, i + 1, "no URL", "title");
  weir_import_report_note (report, WEIR_NOTE_REPEAT, 9999, "repeat", "http://u:secret@h/");

  assert_text (weir_import_report_describe (report), "2 added, 1 repeat, 1005 lines skipped");
  g_assert_cmpuint (report->notes->len, ==, WEIR_MAX_IMPORT_NOTES + 1);
  g_assert_cmpstr (g_array_index (report->notes, WeirNote, WEIR_MAX_IMPORT_NOTES).excerpt, ==,
                   "http://u:***@h/");
}

static void
test_summary (void)
{
  assert_text (weir_summary_describe (&(WeirSummary){ .completed = 7, .failed = 3 }),
               "7 completed, 3 failed");
}

int
main (int argc, char **argv)
{
  g_setenv ("TZ", "EET-2", TRUE);
  tzset ();
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/values/log-lines", test_log_lines);
  g_test_add_func ("/values/printable", test_printable);
  g_test_add_func ("/values/duration", test_duration);
  g_test_add_func ("/values/checksum", test_checksum);
  g_test_add_func ("/values/headers", test_headers);
  g_test_add_func ("/values/spans", test_spans);
  g_test_add_func ("/values/import-report", test_import_report);
  g_test_add_func ("/values/summary", test_summary);
  return g_test_run ();
}
