/* Reads any bytes as a list, a checksum file and a series, and checks what comes out. */

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "weir-checksum-file.h"
#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-list-formats.h"
#include "weir-series.h"
#include "weir-text.h"
#include "weir-url.h"

/* A series can make millions from a few bytes. */
#define ENOUGH_ENTRIES 500

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_checksum (const char *checksum)
{
  g_autofree char *parsed = weir_checksum_parse (checksum);

  g_assert_cmpstr (parsed, ==, checksum);
}

static void
check_fit_to_show (const char *text)
{
  g_autofree char *printable = weir_text_printable (text);

  g_assert_cmpstr (printable, ==, text);
  g_assert_cmpstr (text, !=, "");
}

static gboolean
on_entry (const WeirEntry *entry, gpointer user_data, GError **error)
{
  guint *count = user_data;

  g_assert_cmpuint (weir_url_scheme_length (entry->url), >, 0);
  g_assert_true (g_ascii_islower (entry->url[0]));
  g_assert_cmpuint (strlen (entry->url), <=, WEIR_MAX_URL_LENGTH);
  g_assert_true (g_utf8_validate (entry->url, -1, NULL));
  g_assert_null (strpbrk (entry->url, "\t\r\n"));
  g_assert_true (entry->name == NULL || g_utf8_validate (entry->name, -1, NULL));
  if (entry->checksum != NULL)
    check_checksum (entry->checksum);

  if (++*count == ENOUGH_ENTRIES)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED, "enough");
  return *count < ENOUGH_ENTRIES;
}

static void
read_list (const WeirImport *import)
{
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  g_autoptr (GError) error = NULL;
  WeirListSink sink = { .entry = on_entry };
  guint count = 0;

  if (!weir_list_read (import, &sink, &count, report, NULL, &error))
    check_fit_to_show (error->message);
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_COLUMN))
    g_assert_cmpuint (g_strv_length (report->columns), >, 1);
  for (guint i = 0; i < report->notes->len; i++)
    check_fit_to_show (g_array_index (report->notes, WeirNote, i).reason);
}

static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  g_assert_true (name[0] != '\0' && name[0] != '/' && !g_str_has_prefix (name, "./"));
  check_checksum (checksum);
  return TRUE;
}

static void
read_series (const uint8_t *data, size_t size)
{
  g_autofree char *pattern = g_strndup ((const char *) data, size);
  g_autoptr (WeirSeries) series = weir_series_parse (pattern, NULL);

  if (series == NULL)
    return;
  g_assert_cmpuint (weir_series_get_count (series), <=, WEIR_MAX_URLS);
  g_free (weir_series_dup_nth (series, weir_series_get_count (series) - 1));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  /* The length picks the options, so that every fixture is a seed as it stands. */
  const WeirImport options[] = {
    { 0 },
    { 0 },
    { .base = "https://example.org/a/" },
    { .glob = TRUE },
    { 0 },
    { .columns = (const char *const[]){ "2", NULL } },
    { .columns = (const char *const[]){ "url", NULL }, .base = "https://example.org" },
  };
  WeirImport import = options[size % G_N_ELEMENTS (options)];
  int fd = memfd_create ("list", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  gssize written = write (fd, data, size);

  g_assert_cmpint (written, ==, size);
  import.path = path;
  read_list (&import);
  weir_checksum_file_read (path, on_sum, NULL, NULL, NULL);
  read_series (data, size);
  close (fd);
  return 0;
}
