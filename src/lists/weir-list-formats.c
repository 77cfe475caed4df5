#include "config.h"

#include "weir-list-formats.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-aria2.h"
#include "weir-html-list.h"
#include "weir-json-list.h"
#include "weir-plain-list.h"
#include "weir-script.h"
#include "weir-table-list.h"
#include "weir-url.h"

static gboolean
has_aria2_option (const char *sample)
{
  for (const char *p = strpbrk (sample, "\r\n"); p != NULL; p = strpbrk (p + 1, "\r\n"))
    if (weir_aria2_is_option (p + 1))
      return TRUE;
  return FALSE;
}

static void
read_table_or_plain (WeirListReader *reader, const char *sample)
{
  g_auto (WeirTableLayout) layout = { 0 };
  gboolean may_be_table =
      reader->import->column != NULL || !(has_aria2_option (sample) || weir_script_detect (sample));

  if (may_be_table && weir_table_layout_detect (&layout, reader, sample))
    weir_table_list_read (reader, &layout);
  else
    weir_plain_list_read (reader, sample);
}

static WeirByteStream *
open_source (WeirListReader *reader)
{
  const WeirImport *import = reader->import;

  if (import->path != NULL)
    return weir_byte_stream_open (import->path, reader->cancellable, &reader->error);
  return weir_byte_stream_new_for_text (import->text, strlen (import->text));
}

static void
read_input (WeirListReader *reader)
{
  WeirByteStream *source = open_source (reader);
  g_autoptr (WeirLineInput) input = NULL;
  g_autofree char *sample = NULL;

  if (source == NULL)
    return;
  weir_byte_stream_watch (source, reader->sink->progress, reader->user_data);
  reader->input = input = weir_line_input_new (source, &reader->error);
  sample = weir_line_input_dup_sample (input);
  reader->size = weir_byte_stream_get_size (source);

  if (sample == NULL)
    return;
  if (weir_json_list_detect (sample))
    weir_json_list_read (reader);
  else if (reader->import->column == NULL && weir_html_list_detect (sample))
    weir_html_list_read (reader, sample);
  else
    read_table_or_plain (reader, sample);
}

gboolean
weir_list_read (const WeirImport *import,
                const WeirListSink *sink,
                gpointer user_data,
                WeirImportReport *report,
                GCancellable *cancellable,
                GError **error)
{
  WeirListReader reader = { import, sink, user_data, report, cancellable };

  g_return_val_if_fail (import->path != NULL || import->text != NULL || import->urls != NULL,
                        FALSE);

  if (import->base != NULL && weir_url_scheme_length (import->base) == 0)
    weir_list_reader_fail (&reader, _ ("The base must be a whole URL, with http:// or https://."));
  else if (import->urls == NULL)
    read_input (&reader);
  else
    for (gsize i = 0; import->urls[i] != NULL && reader.error == NULL; i++)
      weir_plain_list_read_argument (&reader, import->urls[i]);

  if (reader.error != NULL)
    g_propagate_error (error, reader.error);
  return reader.error == NULL;
}
