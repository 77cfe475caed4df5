/* This file reads a registry of the Python library Pooch. Each line has a path, a checksum, and
 * perhaps a URL of its own. A path with spaces is quoted as in a shell. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-manifest.h"

static gboolean
is_text (const char *sample)
{
  return g_regex_match_simple (
      "\\A(?>\\s+|#[^\r\n]*)*(?!\\S*://|[0-9a-f]{32,}\\s)"
      "(\"[^\"\r\n]+\"|'[^'\r\n]+'|[^\\s,;|]+)[ \t]+"
      "([0-9a-f]{32,}|\\w+:[0-9a-f]{16,})([ \t]+\\w+:\\S+)?[ \t]*([\r\n]|$)",
      sample, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static void
read_line (WeirListReader *reader, guint64 line, char *text, gpointer *state)
{
  g_auto (GStrv) words = NULL;
  g_autofree char *checksum = NULL;
  WeirEntry entry = { .line = line };
  int count = 0;

  if (!g_shell_parse_argv (text, &count, &words, NULL) || count < 2 || count > 3)
    {
      weir_list_reader_refuse (reader, line, _ ("not a path and a checksum"), text);
      return;
    }

  entry.name = words[0];
  checksum = weir_list_reader_parse_checksum (reader, line, words[1], TRUE);
  entry.checksum = checksum;
  entry.url = words[2];
  if (entry.url != NULL)
    weir_list_reader_add_relative (reader, NULL, entry);
  else
    weir_list_reader_add_path (reader, entry);
}

const WeirManifest weir_manifest_pooch = { .name = N_ ("Pooch registry"),
                                           .is_text = is_text,
                                           .read_line = read_line };
