#include "config.h"

#include "weir-list-reader.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-prose.h"
#include "weir-series.h"
#include "weir-text.h"
#include "weir-url.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#define EXCERPT_BYTES 512
#define MAX_HEADINGS 200
#define MAX_SIZE 1e18

/* Masks the login of every URL, even one whose password holds a slash. */
static void
mask_logins (GString *text)
{
  for (const char *mark = strstr (text->str, ":/"); mark != NULL; mark = strstr (mark + 1, ":/"))
    {
      gsize start = mark + strspn (mark, ":/") - text->str;
      const char *at = memrchr (text->str + start, '@', strcspn (text->str + start, " \t"));

      /* An at sign in a path does not end a login. */
      if (at != NULL && text->str[start + strcspn (text->str + start, "/:@")] != '/')
        {
          g_string_insert (g_string_erase (text, start, at - text->str - start), start, "***");
          mark = text->str + start;
        }
    }
}

static void
cut_at_secrets (GString *text)
{
  static const char *const signs[] = { "passw",   "passphrase", "pass=",  "pwd",    "token",
                                       "secret",  "authoriz",   "bearer", "cookie", "api-key",
                                       "api_key", "apikey",     " -u",    "-user" };

  for (gsize i = 0; i < G_N_ELEMENTS (signs); i++)
    {
      const char *sign = strcasestr (text->str, signs[i]);

      if (sign != NULL)
        {
          sign += strlen (signs[i]);
          sign += signs[i][0] == ' ' ? 0 : strspn (sign, "abcdefghijklmnopqrstuvwxyz");
          if (*sign != '\0')
            g_string_append (g_string_truncate (text, sign - text->str), "…");
        }
    }
}

static char *
dup_without_secrets (const char *text)
{
  GString *shown = g_string_new_len (text, strnlen (text, EXCERPT_BYTES));
  const char *mark = g_strrstr (shown->str, "://");

  /* The cut may have fallen inside a login. */
  if (shown->len == EXCERPT_BYTES && mark != NULL && strpbrk (mark + 3, "/ ") == NULL)
    g_string_append (g_string_truncate (shown, mark + 3 - shown->str), "…");
  g_strdelimit (shown->str, "\t\n", ' ');
  mask_logins (shown);
  cut_at_secrets (shown);
  return g_string_free (shown, FALSE);
}

static guint
count_so_far (const WeirImportReport *report, WeirNoteKind kind)
{
  if (kind == WEIR_NOTE_UNCHECKED || kind == WEIR_NOTE_WARNING)
    return kind == WEIR_NOTE_WARNING ? report->warnings : report->unchecked;
  return kind == WEIR_NOTE_REFUSED ? report->refused : report->skipped - report->refused;
}

static void
note (WeirListReader *reader, WeirNoteKind kind, guint64 line, const char *reason, const char *text)
{
  WeirImportReport *report = reader->report;
  guint so_far = count_so_far (report, kind);
  g_autofree char *shown = so_far < WEIR_MAX_IMPORT_NOTES ? dup_without_secrets (text) : NULL;
  g_autofree char *placed = NULL;

  if (reason == NULL && shown != NULL)
    reason = text[0] == '#' ? _ ("a comment") : _ ("no URL");
  if (reader->part != NULL && shown != NULL)
    /* Translators: a reason, and the name of a sheet or of a file in an archive. */
    placed = g_strdup_printf (_ ("%s, in “%s”"), reason, reader->part);
  if (reader->error == NULL)
    weir_import_report_note (report, kind, line, placed != NULL ? placed : reason, shown);
}

static void
note_unchecked (WeirListReader *reader, guint64 line, const char *text)
{
  note (reader, WEIR_NOTE_UNCHECKED, line,
        _ ("not an MD5, SHA-1 or SHA-2 checksum, so the URL is added without it"), text);
}

/* Notes a @text that is not a URL, unless @text is a DOI or an accession and the user wants sources
 * listed. Returns whether @text is one of those. */
static gboolean
leave_out (
    WeirListReader *reader, WeirNoteKind kind, guint64 line, const char *reason, const char *text)
{
  g_autofree char *url = text != NULL ? weir_url_dup_for_doi (text) : NULL;

  if (url != NULL)
    reason = _ ("a DOI, whose files -r fetches");
  else if (text != NULL && (url = weir_url_dup_for_accession (text)) != NULL)
    {
      reason = _ ("an accession, whose files -r fetches");
      kind = WEIR_NOTE_REFUSED;
    }

  if (url != NULL && reader->import->recursive)
    weir_list_reader_add (reader, &(WeirEntry){ .url = url, .line = line });
  else
    note (reader, kind, line, reason, text);
  return url != NULL;
}

void
weir_list_reader_skip (WeirListReader *reader, guint64 line, const char *reason, const char *text)
{
  leave_out (reader, WEIR_NOTE_NO_URL, line, reason, text);
}

void
weir_list_reader_refuse (WeirListReader *reader, guint64 line, const char *reason, const char *text)
{
  leave_out (reader, WEIR_NOTE_REFUSED, line, reason, text);
}

void
weir_list_reader_refuse_relative (WeirListReader *reader, guint64 line, const char *text)
{
  if (!leave_out (reader, WEIR_NOTE_REFUSED, line, _ ("a relative link or a path, not a whole URL"),
                  text))
    reader->report->wants_base = TRUE;
}

void
weir_list_reader_refuse_length (WeirListReader *reader, guint64 line, const char *text)
{
  weir_list_reader_refuse (reader, line, _ ("the URL is longer than the limit of 16 KiB"), text);
}

void
weir_list_reader_warn (WeirListReader *reader, guint64 line, const char *reason, const char *text)
{
  note (reader, WEIR_NOTE_WARNING, line, reason, text);
}

void
weir_list_reader_mention (WeirListReader *reader, const char *heading, gboolean used)
{
  gpointer was_used = NULL;

  if (reader->headings == NULL)
    reader->headings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (g_hash_table_lookup_extended (reader->headings, heading, NULL, &was_used)
          ? used && was_used == NULL
          : g_hash_table_size (reader->headings) < MAX_HEADINGS)
    g_hash_table_insert (reader->headings, g_strdup (heading), used ? reader : NULL);
}

void
weir_list_reader_add_relative (WeirListReader *reader, const char *base, WeirEntry entry)
{
  g_autofree char *whole = NULL;

  if (reader->import->base != NULL)
    base = reader->import->base;
  if (weir_url_scheme_length (entry.url) == 0 &&
      (base == NULL || weir_url_scheme_length (base) == 0))
    {
      weir_list_reader_refuse_relative (reader, entry.line, entry.url);
      return;
    }

  whole = weir_url_resolve (base != NULL ? base : entry.url, entry.url);
  entry.url = whole;
  weir_list_reader_add (reader, &entry);
}

void
weir_list_reader_add_path (WeirListReader *reader, WeirEntry entry)
{
  const char *base = reader->import->base;
  g_autofree char *escaped = g_uri_escape_string (entry.name, "/", FALSE);
  g_autofree char *folder = NULL;
  g_autofree char *url = NULL;

  if (base == NULL)
    {
      weir_list_reader_refuse_relative (reader, entry.line, entry.name);
      return;
    }

  /* The base is the address of the manifest itself, or of its folder. */
  if (!g_regex_match_simple ("[?#]|/$|\\.(json|jsonld|txt)$", base, G_REGEX_CASELESS, 0))
    folder = g_strconcat (base, "/", NULL);
  url = weir_url_resolve (folder != NULL ? folder : base, escaped);
  entry.url = url;
  weir_list_reader_add (reader, &entry);
}

void
weir_list_reader_fail (WeirListReader *reader, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  if (reader->error == NULL)
    reader->error = g_error_new_valist (WEIR_ERROR, WEIR_ERROR_LIST, format, arguments);
  va_end (arguments);
}

gboolean
weir_list_reader_check_document (WeirListReader *reader, guint64 size)
{
  if (size > WEIR_MAX_DOCUMENT)
    weir_list_reader_fail (reader,
                           _ ("The document is larger than the limit of 256 MiB. Split it, or "
                              "give the URLs as plain text or JSON Lines."));
  return reader->error == NULL;
}

static gboolean
check_url_count (WeirListReader *reader, guint count)
{
  if (count > WEIR_MAX_URLS - reader->added)
    weir_list_reader_fail (reader,
                           _ ("The list has more URLs than the limit of 20 million. Split it "
                              "into several."));
  return reader->error == NULL;
}

/* Documents are made valid before they are parsed, which leaves replacement characters. */
static gboolean
is_intact (const char *text)
{
  return text == NULL ||
         (g_utf8_validate (text, -1, NULL) && strstr (text, REPLACEMENT_CHARACTER) == NULL);
}

/* What follows "#" is not a fragment if it completes a file's name, as in "100_1#1.cram". */
static char *
dup_with_hash_in_name (const char *url)
{
  const char *hash = url + strcspn (url, "?#");
  g_autofree char *before = *hash == '#' ? g_strndup (url, hash - url) : NULL;
  g_autofree char *path = before != NULL ? weir_file_name_dup_url_path (before) : NULL;
  g_autofree char *extension = path != NULL ? weir_file_name_dup_extension (path) : NULL;
  g_autofree char *rest = path != NULL ? g_strndup (hash, strcspn (hash, "?")) : NULL;
  GString *escaped;

  if (path == NULL || g_str_has_suffix (path, "/") || strpbrk (rest, "/=&:") != NULL ||
      (extension != NULL && g_ascii_isalpha (extension[0])) ||
      !weir_file_name_is_data_file (rest) || !weir_prose_has_extension (rest))
    return NULL;

  escaped = g_string_new (url);
  g_string_replace (escaped, "#", "%23", 0);
  return g_string_free (escaped, FALSE);
}

static void
add_one (WeirListReader *reader, WeirEntry entry)
{
  g_autofree char *lowered = dup_with_hash_in_name (entry.url);
  gsize scheme = weir_url_scheme_length (entry.url);

  if (lowered != NULL)
    entry.url = lowered;
  if (strlen (entry.url) > WEIR_MAX_URL_LENGTH)
    {
      weir_list_reader_refuse_length (reader, entry.line, entry.url);
      return;
    }

  for (gsize i = 0; i < scheme; i++)
    if (g_ascii_isupper (entry.url[i]))
      {
        if (lowered == NULL)
          entry.url = lowered = g_strdup (entry.url);
        lowered[i] = g_ascii_tolower (lowered[i]);
      }

  if (check_url_count (reader, 1) &&
      !g_cancellable_set_error_if_cancelled (reader->cancellable, &reader->error) &&
      reader->sink->entry (&entry, reader->user_data, &reader->error))
    {
      reader->added++;
      weir_import_report_count_entry (reader->report, &entry);
    }
}

static void
add_series (WeirListReader *reader, WeirEntry entry)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirSeries) series = weir_series_parse (entry.url, &error);
  g_autofree char *line = series == NULL ? weir_text_count (entry.line) : NULL;

  if (series == NULL && entry.line == 0)
    weir_list_reader_fail (reader, "%s", error->message);
  else if (series == NULL)
    weir_list_reader_fail (reader, _ ("Line %s: %s"), line, error->message);
  if (series == NULL || !check_url_count (reader, weir_series_get_count (series)))
    return;

  /* Mirrors, a checksum and a size describe one file, so a series drops them. */
  if (weir_series_get_count (series) > 1)
    entry = (WeirEntry){ .name = entry.name, .line = entry.line };
  for (guint i = 0; i < weir_series_get_count (series) && reader->error == NULL; i++)
    {
      g_autofree char *url = weir_series_dup_nth (series, i);

      entry.url = url;
      add_one (reader, entry);
    }
}

char *
weir_list_reader_parse_link_checksum (WeirListReader *reader, guint64 line, const char *link)
{
  g_autofree char *unusable = NULL;
  char *checksum = weir_checksum_find_in_link (link, &unusable);

  if (checksum == NULL && unusable != NULL)
    note_unchecked (reader, line, unusable);
  return checksum;
}

void
weir_list_reader_add (WeirListReader *reader, const WeirEntry *given)
{
  g_autofree char *checksum =
      given->checksum == NULL
          ? weir_list_reader_parse_link_checksum (reader, given->line, given->url)
          : NULL;
  WeirEntry entry = *given;

  entry.keywords = reader->keywords;
  if (checksum != NULL)
    entry.checksum = checksum;
  if (!is_intact (entry.url) || !is_intact (entry.mirrors) || !is_intact (entry.name))
    weir_list_reader_refuse (reader, entry.line,
                             _ ("the URL or its name is not UTF-8 text; save the list as UTF-8"),
                             entry.url);
  else if (strpbrk (entry.url, "\t\r\n") != NULL)
    weir_list_reader_refuse (reader, entry.line, _ ("the URL has a tab or a line break in it"),
                             entry.url);
  else if (reader->import->glob && strpbrk (entry.url, "[{") != NULL)
    add_series (reader, entry);
  else
    add_one (reader, entry);
}

guint
weir_list_reader_add_prose (WeirListReader *reader, guint64 line, const char *text)
{
  WeirProseMatch match = { .next = text };
  guint count = 0;

  for (; reader->error == NULL && weir_prose_next (text, &match); count++)
    {
      g_autofree char *url = g_strndup (match.start, match.length);

      weir_list_reader_add (reader, &(WeirEntry){ .url = url, .line = line });
    }
  return count;
}

/* Cloud stores give digests in Base64. */
static char *
parse_base64_digest (const char *text)
{
  g_autoptr (GString) hex = g_string_new (NULL);
  g_autofree guchar *digest = NULL;
  gsize length = 0;

  if (g_str_has_suffix (text, "="))
    digest = g_base64_decode (text, &length);
  for (gsize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", digest[i]);
  return weir_checksum_parse (hex->str);
}

/* Skips "md5:", "sha-256=" and the like, but not "sha3-256:", whose digests are as long. */
static const char *
skip_algorithm (const char *text)
{
  static const char *const names[] = { "md5",    "sha1",    "sha-1",  "sha256", "sha-256",
                                       "sha384", "sha-384", "sha512", "sha-512" };
  gsize length = strcspn (text, ":=");

  for (gsize i = 0; i < G_N_ELEMENTS (names) && text[length] != '\0'; i++)
    if (length == strlen (names[i]) && g_ascii_strncasecmp (text, names[i], length) == 0)
      return text + length + 1 + strspn (text + length + 1, " ");
  return text;
}

char *
weir_list_reader_parse_checksum (WeirListReader *reader,
                                 guint64 line,
                                 const char *text,
                                 gboolean promised)
{
  char *checksum;

  /* "NA", "none" and "-" say that there is no checksum. */
  if (text == NULL || (strpbrk (text, "0123456789") == NULL && !g_str_has_suffix (text, "=")))
    return text != NULL ? weir_checksum_parse (text) : NULL;

  checksum = weir_checksum_parse (skip_algorithm (text));
  if (checksum == NULL && promised)
    checksum = parse_base64_digest (text);
  if (checksum == NULL && promised)
    note_unchecked (reader, line, text);
  return checksum;
}

void
weir_list_reader_parse_size (WeirEntry *entry, const char *text, gint64 unit)
{
  static const char units[] = "bkmgt";
  char *rest = NULL;
  double number = text != NULL && g_ascii_isdigit (text[0]) ? g_ascii_strtod (text, &rest) : 0;
  const char *named;

  if (rest == NULL)
    return;

  entry->size_is_rough = unit > 1 || text + strspn (text, G_CSET_DIGITS) < rest;
  rest += strspn (rest, " ");
  named = *rest != '\0' ? strchr (units, g_ascii_tolower (*rest)) : NULL;
  if (*rest != '\0' && (named == NULL || rest[1 + strspn (rest + 1, "iBbytes")] != '\0'))
    return;

  for (const char *next = units; named != NULL && next < named; next++)
    number *= rest[1] == 'i' ? 1024 : 1000;
  entry->size_is_rough |= named != NULL ? named > units : unit == 0;
  entry->size = (gint64) MIN (number * (named != NULL ? 1 : MAX (unit, 1)), MAX_SIZE);
}

char *
weir_list_reader_join_name (const char *folder, const char *name)
{
  if (name != NULL && name[0] == '\0')
    name = NULL;
  if (folder == NULL || folder[0] == '\0')
    return g_strdup (name);
  return g_strconcat (folder, g_str_has_suffix (folder, "/") ? "" : "/", name, NULL);
}
