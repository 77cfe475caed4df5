/* Checks that whatever a list, a URL or a server proposes, the name is safe. The input is four
 * lines: the URL, the final URL, the listed name, and Content-Disposition, which has the rest. */

#include <stdint.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-http-facts.h"
#include "weir-text.h"

#define SUFFIX ".part"
#define MAX_NAME_BYTES 255

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static gboolean
is_device (const char *part)
{
  static GRegex *devices;

  if (devices == NULL)
    devices = g_regex_new ("^(CON|PRN|AUX|NUL|(COM|LPT)[1-9]) *(\\.|$)",
                           G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  return g_regex_match (devices, part, 0, NULL);
}

static void
check_part (const char *part, gsize room)
{
  gsize length = strlen (part);

  g_assert_cmpuint (length, >, 0);
  g_assert_cmpuint (length, <=, room);
  g_assert_true (part[0] != '.');
  g_assert_true (part[length - 1] != '.' && part[length - 1] != ' ');
  g_assert_null (strpbrk (part, "\\<>:\"|?*"));
  g_assert_false (is_device (part));
}

static void
check_name (const char *name)
{
  g_auto (GStrv) parts = g_strsplit (name, "/", -1);
  g_autofree char *printable = weir_text_printable (name);

  g_assert_cmpstr (printable, ==, name);
  g_assert_nonnull (parts[0]);
  for (gsize i = 0; parts[i] != NULL; i++)
    check_part (parts[i], MAX_NAME_BYTES - (parts[i + 1] == NULL ? strlen (SUFFIX) : 0));
}

static const char *
get_line (GStrv lines, guint index)
{
  return index < g_strv_length (lines) && lines[index][0] != '\0' ? lines[index] : NULL;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) lines = g_strsplit (text, "\n", 4);
  g_autofree char *suggested =
      get_line (lines, 3) != NULL ? weir_http_facts_dup_name (lines[3]) : NULL;
  WeirFileNameHints hints = { .url = lines[0] != NULL ? lines[0] : "",
                              .final_url = get_line (lines, 1),
                              .listed_name = get_line (lines, 2),
                              .suggested_name = suggested,
                              .keep_paths = size % 2 == 1 };
  g_autofree char *name = weir_file_name_choose (&hints, SUFFIX);
  g_autofree char *numbered =
      weir_file_name_number (name, G_MAXUINT >> size % 32, 1 + size % 3, SUFFIX);

  check_name (name);
  check_name (numbered);
  g_free (weir_file_name_dup_extension (name));
  return 0;
}
