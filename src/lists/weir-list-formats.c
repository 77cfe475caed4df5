#include "config.h"

#include "weir-list-formats.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-aria2.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-html-list.h"
#include "weir-json-list.h"
#include "weir-manifest-reader.h"
#include "weir-ods.h"
#include "weir-plain-list.h"
#include "weir-script.h"
#include "weir-table-list.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-xlsx.h"

static gboolean
has_aria2_option (const char *sample)
{
  for (const char *p = strpbrk (sample, "\r\n"); p != NULL; p = strpbrk (p + 1, "\r\n"))
    if (weir_aria2_is_option (p + 1))
      return TRUE;
  return FALSE;
}

static void
read_text (WeirListReader *reader, const char *sample)
{
  gboolean by_column = reader->import->columns != NULL;
  g_auto (WeirTableLayout) layout = { 0 };

  if (weir_json_list_detect (sample))
    weir_json_list_read (reader, sample);
  else if (!by_column && weir_manifest_reader_try (reader, sample))
    return;
  else if (!by_column && weir_html_list_detect (sample))
    weir_html_list_read (reader, sample);
  else if ((by_column || !(has_aria2_option (sample) || weir_script_detect (sample))) &&
           weir_table_layout_detect (&layout, reader, sample))
    weir_table_list_read (reader, &layout);
  else
    weir_plain_list_read (reader, sample);
}

static void read_zip (WeirListReader *reader, int fd);

/* Takes over @stream. */
static void
read_input (WeirListReader *reader, WeirByteStream *stream, gboolean may_be_zip)
{
  g_autoptr (WeirLineInput) input = reader->input = weir_line_input_new (stream, &reader->error);
  g_autofree char *sample = NULL;
  int zip;

  weir_byte_stream_watch (stream, reader->sink->progress, reader->user_data);
  zip = may_be_zip ? weir_byte_stream_open_zip (stream, &reader->error) : -1;
  if (zip >= 0)
    {
      read_zip (reader, zip);
      return;
    }

  sample = weir_line_input_dup_sample (input);
  reader->size = weir_byte_stream_get_size (stream);
  if (sample != NULL)
    read_text (reader, sample);
}

/* Reads each file in @zip as a list, except the hidden files that macOS and editors leave
 * behind. */
static void
read_members (WeirListReader *reader, WeirZip *zip)
{
  const GPtrArray *names = weir_zip_get_names (zip);

  for (guint i = 0; i < names->len && reader->error == NULL; i++)
    {
      g_autofree char *shown = weir_text_printable (names->pdata[i]);

      if (weir_file_name_get_base (shown)[0] == '.' || !weir_zip_open (zip, names->pdata[i]))
        continue;

      reader->part = shown;
      reader->in_zip = TRUE;
      read_input (reader, weir_byte_stream_new_for_func (weir_zip_read, zip, reader->cancellable),
                  g_str_has_suffix (shown, ".xlsx") || g_str_has_suffix (shown, ".ods"));
      reader->part = NULL;
      if (reader->error != NULL && reader->error->domain == WEIR_ERROR)
        g_prefix_error (&reader->error, "%s: ", shown);
    }
}

static void
read_zip (WeirListReader *reader, int fd)
{
  g_autoptr (WeirZip) zip = weir_zip_new (reader, fd);
  gboolean is_xlsx = zip != NULL && weir_xlsx_detect (zip);

  if (is_xlsx || (zip != NULL && weir_ods_detect (zip)))
    {
      reader->report->form = _ ("Workbook");
      (is_xlsx ? weir_xlsx_read : weir_ods_read) (reader, zip);
      if (reader->import->columns != NULL && !reader->has_column)
        weir_list_reader_fail (reader, _ ("No sheet has that column. Leave out --column."));
    }
  else if (zip == NULL || reader->in_zip || weir_zip_has (zip, "[Content_Types].xml") ||
           weir_zip_has (zip, "mimetype"))
    weir_list_reader_fail (reader,
                           _ ("This office document is no .xlsx or .ods workbook. Save it as "
                              "one, or as plain text."));
  else
    read_members (reader, zip);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
name_unused_headings (WeirListReader *reader)
{
  GHashTableIter iter;
  gpointer heading;
  gpointer used;

  g_hash_table_iter_init (&iter, reader->headings);
  while (g_hash_table_iter_next (&iter, &heading, &used))
    if (used == NULL)
      g_ptr_array_add (reader->report->unused, weir_text_printable (heading));
  g_ptr_array_sort (reader->report->unused, compare_names);
  g_hash_table_unref (reader->headings);
}

/* An argument is one URL, or a whole command that a browser has copied. */
static void
read_argument (WeirListReader *reader, const char *text)
{
  if (g_str_has_prefix (text, "curl") && weir_script_detect (text))
    read_input (reader, weir_byte_stream_new_for_text (text, strlen (text)), FALSE);
  else
    weir_plain_list_read_argument (reader, text);
}

gboolean
weir_list_read (const WeirImport *import,
                const WeirListSink *sink,
                gpointer user_data,
                WeirImportReport *report,
                GCancellable *cancellable,
                GError **error)
{
  WeirListReader reader = { .import = import,
                            .sink = sink,
                            .user_data = user_data,
                            .report = report,
                            .cancellable = cancellable };
  WeirByteStream *stream;

  g_return_val_if_fail (import->path != NULL || import->text != NULL || import->urls != NULL,
                        FALSE);

  if (import->base != NULL && weir_url_scheme_length (import->base) == 0)
    weir_list_reader_fail (&reader, _ ("The base must be a whole URL, with http:// or https://."));
  else if (import->urls != NULL)
    for (gsize i = 0; import->urls[i] != NULL && reader.error == NULL; i++)
      read_argument (&reader, import->urls[i]);
  else if (import->path == NULL)
    read_input (&reader, weir_byte_stream_new_for_text (import->text, strlen (import->text)), TRUE);
  else if ((stream = weir_byte_stream_open (import->path, cancellable, &reader.error)) != NULL)
    read_input (&reader, stream, TRUE);

  g_clear_pointer (&reader.warned, g_hash_table_unref);
  if (reader.headings != NULL)
    name_unused_headings (&reader);
  if (reader.error != NULL)
    g_propagate_error (error, reader.error);
  return reader.error == NULL;
}
