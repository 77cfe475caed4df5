/* Checks that no line of a folder's record crashes its reader or names a path outside the folder,
 * and that a line which is accepted can be written and read again. */

#include <stdint.h>
#include <string.h>

#include "weir-record-line.h"
#include "weir-selection.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_path (const char *path)
{
  g_autofree char *whole = g_strconcat ("/folder/", path, NULL);
  g_autofree char *real = g_canonicalize_filename (whole, NULL);
  g_autofree char *padded = g_strconcat (whole, "/", NULL);

  g_assert_cmpstr (real, ==, whole);
  g_assert_null (strcasestr (padded, "/.weir/"));
}

static void
check_file (const WeirRecordLine *line)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (WeirRecordLine) again = { 0 };

  weir_record_line_append_file (text, line->file, line->source_id);
  g_assert_true (strchr (text->str, '\n') == text->str + text->len - 1);
  again = weir_record_line_parse (text->str);
  /* The writer takes a login out of a link, which may leave no link. */
  if (strpbrk (line->file->links.url, "@#") != NULL)
    return;
  g_assert_cmpint (again.type, ==, WEIR_LINE_FILE);
  g_assert_cmpstr (again.file->name, ==, line->file->name);
  g_assert_cmpint (again.file->saved.fingerprint, ==, line->file->saved.fingerprint);
}

static void
check_source (const WeirSourceFacts *source)
{
  g_autoptr (WeirSelection) selection = weir_selection_parse (source->choices);
  g_autofree char *name =
      weir_source_facts_name_apart (source->own_top, source->address, "https://data.test/set/");

  weir_selection_wants_file (selection, "set/a.nc");
  g_assert_null (strchr (name, '/'));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_auto (WeirRecordLine) line = weir_record_line_parse (lines[i]);

      if (line.file != NULL)
        check_path (line.file->name);
      if (line.file != NULL && line.file->saved.contested != NULL)
        check_path (line.file->saved.contested);
      if (line.type == WEIR_LINE_FILE && line.file != NULL)
        check_file (&line);
      if (line.type == WEIR_LINE_SOURCE)
        check_source (line.source);
    }
  return 0;
}
