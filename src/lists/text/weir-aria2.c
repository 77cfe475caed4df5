#include "config.h"

#include "weir-aria2.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-prose.h"
#include "weir-url.h"

gboolean
weir_aria2_is_option (const char *text)
{
  /* aria2's other options all have a dash in their names. */
  static const char *const names[] = { "out",     "dir",   "checksum", "header",
                                       "referer", "split", "continue", "timeout",
                                       "pause",   "gid",   NULL };
  const char *start = text + strspn (text, " \t");
  g_autofree char *name = NULL;
  gsize length;

  if (start == text || !g_ascii_islower (*start))
    return FALSE;
  length = strspn (start, "abcdefghijklmnopqrstuvwxyz-");
  if (start[length + strspn (start + length, " ")] != '=')
    return FALSE;
  name = g_strndup (start, length);
  return strchr (name, '-') != NULL || g_strv_contains (names, name);
}

static void
replace (char **field, char *value)
{
  g_free (*field);
  *field = value;
}

void
weir_aria2_read_option (WeirAria2Options *options, WeirListReader *reader, WeirLine *line)
{
  char *equals = strchr (line->text, '=');
  const char *value = g_strstrip (equals + 1);
  const char *name;

  *equals = '\0';
  name = weir_prose_trim (line->text);
  options->any = TRUE;
  if (g_str_equal (name, "out"))
    replace (&options->out, g_strdup (value));
  else if (g_str_equal (name, "dir"))
    replace (&options->dir, g_strdup (value));
  else if (g_str_equal (name, "checksum"))
    replace (&options->checksum,
             weir_list_reader_parse_checksum (reader, line->number, value, TRUE));
  else if (g_str_equal (name, "weir-source"))
    replace (&options->source_address, g_strdup (value));
  else if (g_str_equal (name, "weir-selection"))
    replace (&options->source_selection, g_strdup (value));
  else if (g_str_equal (name, "weir-found-on"))
    options->provenance = (WeirProvenance){ .named_by = WEIR_NAMED_BY_PAGE,
                                            .left_tls = g_str_equal (value, "encrypted-page") };
  /* Weir always continues a part file. */
  else if (!g_str_equal (name, "continue"))
    weir_list_reader_skip (reader, line->number, _ ("an aria2 option that Weir does not use"),
                           name);
}

/* Cuts @urls after the first URL, and returns the other URLs. */
static char *
take_mirrors (WeirListReader *reader, guint64 line, char *urls)
{
  GString *mirrors = g_string_new (NULL);
  char *rest = urls;

  strsep (&rest, "\t");
  while (rest != NULL)
    {
      const char *mirror = weir_prose_trim (strsep (&rest, "\t"));

      if (mirror[0] == '#')
        break;
      if (strlen (mirror) > WEIR_MAX_URL_LENGTH)
        weir_list_reader_refuse_length (reader, line, mirror);
      else if (weir_prose_starts_with_url (mirror))
        g_string_append_printf (mirrors, "%s%s", mirrors->len > 0 ? "\t" : "", mirror);
    }
  return g_string_free (mirrors, mirrors->len == 0);
}

void
weir_aria2_add (WeirAria2Options *options, WeirListReader *reader, guint64 line, char *urls)
{
  g_autofree char *mirrors = take_mirrors (reader, line, urls);
  g_autofree char *name = weir_list_reader_join_name (options->dir, options->out);

  weir_list_reader_add (reader, &(WeirEntry){ .url = weir_prose_trim (urls),
                                              .mirrors = mirrors,
                                              .name = name,
                                              .checksum = options->checksum,
                                              .line = line,
                                              .provenance = options->provenance,
                                              .source_address = options->source_address,
                                              .source_selection = options->source_selection });
  g_free (options->source_address);
  g_free (options->source_selection);
  g_free (options->out);
  g_free (options->dir);
  g_free (options->checksum);
  *options = (WeirAria2Options){ 0 };
}
