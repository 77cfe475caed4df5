/* This file reads the fetch.txt of a BagIt bag (RFC 8493). Each line has a URL, a length or a dash,
 * and a path under data/. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-manifest.h"
#include "weir-prose.h"

#define SPACE " \t"

static gboolean
is_text (const char *sample)
{
  const char *first = strstr (sample, "://");

  return first != NULL &&
         g_regex_match_simple ("^\\S+[ \t]+(\\d+|-)[ \t]+(\\./)?data/", first, G_REGEX_RAW, 0);
}

static void
read_line (WeirListReader *reader, guint64 line, char *text, gpointer *state)
{
  char *url_end = text + strcspn (text, SPACE);
  char *length = url_end + strspn (url_end, SPACE);
  gsize digits = length[0] == '-' ? 1 : strspn (length, G_CSET_DIGITS);
  g_autoptr (GString) path = NULL;
  WeirEntry entry = { .url = text, .line = line };

  if (strstr (text, "://") == NULL && digits == 0)
    weir_list_reader_skip (reader, line, NULL, text);
  else if (digits == 0 || strspn (length + digits, SPACE) == 0 ||
           !weir_prose_starts_with_url (text))
    weir_list_reader_refuse (reader, line, _ ("not a URL, a length and a path"), text);
  else
    {
      path = g_string_new (length + digits + strspn (length + digits, SPACE));
      g_string_replace (path, "%25", "%", 0);
      *url_end = length[digits] = '\0';
      entry.name = path->str;
      weir_list_reader_parse_size (&entry, length, 1);
      weir_list_reader_add (reader, &entry);
    }
}

const WeirManifest weir_manifest_bagit = { .name = N_ ("BagIt list"),
                                           .is_text = is_text,
                                           .read_line = read_line };
