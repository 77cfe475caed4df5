/* These functions need no queue. They give the window and the command access to modules whose
 * headers those may not include. */

#include "weir-engine.h"
#include "weir-http-transport.h"
#include "weir-list-formats.h"
#include "weir-series.h"
#include "weir-source.h"
#include "weir-url.h"

#define PREVIEW_URLS 4
/* A longer text is a list, which the caller's thread must not read. */
#define MAX_COMMAND 65536

char *
weir_engine_dup_source_address (const char *text)
{
  g_autofree char *line = g_strstrip (g_strndup (text, strnlen (text, WEIR_MAX_URL_LENGTH + 1)));
  g_autofree char *doi = weir_url_dup_for_doi (line);
  g_autofree char *accession = weir_url_dup_for_accession (line);

  if (accession != NULL)
    return g_steal_pointer (&accession);
  if (doi != NULL)
    return g_steal_pointer (&doi);
  return strpbrk (line, " \t\r\n") == NULL && weir_source_is_possible (line)
             ? g_steal_pointer (&line)
             : NULL;
}

static gboolean
keep_first_url (const WeirEntry *entry, gpointer user_data, GError **error)
{
  char **url = user_data;

  if (*url == NULL)
    *url = g_strdup (entry->url);
  return TRUE;
}

WeirImportReport *
weir_engine_read_curl (const char *text, char **url)
{
  static const WeirListSink sink = { .entry = keep_first_url };
  const char *start = text + strspn (text, " \t\r\n");
  g_autofree char *first = NULL;
  WeirImportReport *report;

  if ((!g_str_has_prefix (start, "curl ") && !g_str_has_prefix (start, "curl.exe ")) ||
      strlen (start) > MAX_COMMAND)
    return NULL;

  report = weir_import_report_new ();
  weir_list_read (&(WeirImport){ .text = start }, &sink, &first, report, NULL, &report->error);
  if (url != NULL && report->n_files == 1 &&
      report->n_named + weir_import_report_count_notes (report) == 0)
    *url = g_steal_pointer (&first);
  return report;
}

GStrv
weir_engine_preview_series (const char *pattern, guint *count, GError **error)
{
  g_autoptr (WeirSeries) series = weir_series_parse (pattern, error);
  GStrv urls;
  guint n;

  if (series == NULL)
    return NULL;

  *count = weir_series_get_count (series);
  n = MIN (*count, PREVIEW_URLS);
  urls = g_new0 (char *, n + 1);
  for (guint i = 0; i < n; i++)
    urls[i] = weir_series_dup_nth (series, i + 1 < n ? i : *count - 1);
  return urls;
}

char *
weir_engine_describe_status (guint status)
{
  return weir_http_transport_describe_status (status);
}
