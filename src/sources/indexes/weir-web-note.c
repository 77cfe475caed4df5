/* A note has a word for each flag, and then perhaps a line with the first page and a line with the
 * entry. Queues store these words, so they must never change. */

#include "weir-web-note.h"

#include <string.h>

static const char *const words[] = { "marked",   "settled",     "shown", "slashes",
                                     "no-slash", "added-slash", "file",  "dav" };

WeirWebFlags
weir_web_note_parse_flags (const char *text)
{
  gssize length = (gssize) strcspn (text, "\n");
  WeirWebFlags flags = 0;

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (g_strstr_len (text, length, words[i]) != NULL)
      flags |= 1U << i;
  return flags;
}

gboolean
weir_web_note_has_entry (const char *text)
{
  return strchr (text, '\n') != strrchr (text, '\n');
}

WeirWebNote
weir_web_note_parse (WeirListing *listing, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", 3);
  guint n_lines = g_strv_length (lines);
  WeirWebNote note = { .flags = weir_web_note_parse_flags (text) };

  if (n_lines > 1 && lines[1][0] != '\0')
    note.first_page = weir_listing_print (listing, "%s", lines[1]);
  if (n_lines > 2)
    note.entry = weir_listing_unescape (listing, lines[2]);
  return note;
}

const char *
weir_web_note_print (WeirListing *listing, WeirWebNote note)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (note.flags & (1U << i))
      g_string_append_printf (text, "%s ", words[i]);
  if (note.first_page != NULL || note.entry != NULL)
    g_string_append_printf (text, "\n%s", note.first_page != NULL ? note.first_page : "");
  if (note.entry != NULL)
    g_string_append_uri_escaped (g_string_append_c (text, '\n'), note.entry, NULL, TRUE);
  return weir_listing_keep (listing, g_string_free (text, FALSE));
}
