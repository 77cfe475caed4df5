#include "weir-prose.h"

#include <string.h>

#include "weir-checksum.h"
#include "weir-url.h"

#define MAX_EXTENSION 8
#define USUAL_EXTENSION 5 /* This length includes the dot. */
#define MAX_SCHEME 32
#define WORDS_OF_A_SENTENCE 4

static const char *const wide_spaces[] = { "\u00a0", "\u200b", "\u200e", "\u2028",
                                           "\u202f", "\u3000", "\ufeff", NULL };
static const char *const wide_stops[] = { "”",  "“",  "»",  "…",  "—",  "。", "，",
                                          "、", "；", "」", "）", "（", "】", NULL };

static gsize
match_any (const char *text, const char *const *choices)
{
  for (; *choices != NULL; choices++)
    if (text[0] == (*choices)[0] && g_str_has_prefix (text, *choices))
      return strlen (*choices);
  return 0;
}

static gsize
space_length (const char *text)
{
  if ((guchar) *text >= 0x80)
    return match_any (text, wide_spaces);
  /* Ctrl-Z ends files from DOS. */
  return g_ascii_isspace (*text) || *text == '\v' || *text == '\x1a';
}

static gsize
trailing_space_length (const char *text, gsize length)
{
  for (gsize n = 1; n <= MIN (length, 3); n++)
    if (space_length (text + length - n) == n)
      return n;
  return 0;
}

char *
weir_prose_trim (char *text)
{
  gsize length;
  gsize space;

  while ((space = space_length (text)) > 0)
    text += space;
  length = strlen (text);
  while ((space = trailing_space_length (text, length)) > 0)
    length -= space;
  text[length] = '\0';
  return text;
}

/* Unlike in RFC 3986, a scheme has no dots or dashes here, because those would join it to the word
 * before. */
static gboolean
is_scheme_char (char c)
{
  return g_ascii_isalnum (c) || c == '+';
}

gboolean
weir_prose_starts_with_url (const char *text)
{
  gsize length = 0;

  while (length < MAX_SCHEME && is_scheme_char (text[length]))
    length++;
  return length > 1 && g_ascii_isalpha (text[0]) && strncmp (text + length, "://", 3) == 0;
}

static gboolean
has_extension_at (const char *text, const char *end)
{
  const char *start = end;
  gboolean has_letter = FALSE;

  while (start > text && end - start <= MAX_EXTENSION && g_ascii_isalnum (start[-1]))
    has_letter |= g_ascii_isalpha (*--start);
  if (!has_letter || start == text || start[-1] != '.')
    return FALSE;

  /* Neither "report.v2" nor "St.John" has an extension. */
  return end - start == 1 ||
         !((start[0] == 'v' && g_ascii_isdigit (start[1])) ||
           (g_ascii_isupper (start[0]) && g_ascii_islower (start[1]) && start[0] != 'R'));
}

gboolean
weir_prose_has_extension (const char *text)
{
  return has_extension_at (text, text + strlen (text));
}

gboolean
weir_prose_is_schemeless (const char *text)
{
  gsize length = strspn (text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.");
  const char *rest = text + length;
  g_autofree char *host = NULL;
  const char *domain;

  if (rest[0] == ':' && g_ascii_isdigit (rest[1]))
    rest += 1 + strspn (rest + 1, "0123456789");
  if (rest[0] != '/' || rest[1] == '\0' || !g_ascii_isalnum (text[0]))
    return FALSE;

  host = g_strndup (text, length);
  domain = strrchr (host, '.');
  if (domain == NULL)
    return g_str_equal (host, "localhost");
  return g_hostname_is_ip_address (host) ||
         (strlen (domain) > 2 &&
          domain[1 + strspn (domain + 1, "abcdefghijklmnopqrstuvwxyz")] == 0);
}

/* Returns the start of the first URL at or after @from. */
static const char *
find_start (const char *from)
{
  for (const char *mark = strchr (from, ':'); mark != NULL; mark = strchr (mark + 1, ':'))
    {
      const char *start = mark;

      if (mark[1] != '/' || mark[2] != '/')
        continue;
      while (start > from && mark - start < MAX_SCHEME && is_scheme_char (start[-1]))
        start--;
      while (start < mark && !g_ascii_isalpha (*start))
        start++;
      if (mark - start > 1)
        return start;
    }
  return NULL;
}

static gboolean
is_joiner (char c)
{
  return c == ',' || c == ';' || c == '|';
}

gboolean
weir_prose_has_second_url (const char *text)
{
  gboolean in_value = FALSE;
  gboolean spaced = FALSE;
  const char *seen = text;

  for (const char *url = find_start (strchr (text, ':')); url != NULL;
       url = find_start (strchr (url, ':')))
    {
      for (; seen < url; seen++)
        spaced |= space_length (seen) > 0;
      /* "my folder/https://…" is still one URL, and so is "?urls=https://…,https://…". */
      if ((spaced && url[-1] != '/' && url[-1] != '=') || (is_joiner (url[-1]) && !in_value))
        return TRUE;
      in_value |= url[-1] == '=';
    }
  return FALSE;
}

static gboolean
has_path (const char *url, const char *end)
{
  const char *host = strchr (url, ':') + strlen ("://");

  return host < end && memchr (host, '/', end - host) != NULL;
}

/* Returns whether @rest, which starts with a space, is a remark: a sentence, a checksum or "(12
 * MB)". */
static gboolean
reads_as_words (const char *rest)
{
  g_autofree char *checksum = weir_checksum_parse (rest + 1);
  guint words = 1;

  for (const char *p = strchr (rest + 1, ' '); p != NULL; p = strchr (p + 1, ' '))
    words++;
  return words >= WORDS_OF_A_SENTENCE || checksum != NULL || g_str_has_suffix (rest, "B)") ||
         strchr (".!?:", rest[strlen (rest) - 1]) != NULL || rest[1] == ' ' ||
         g_str_has_prefix (rest, " - ") || g_str_has_prefix (rest, " | ");
}

/* Returns whether the URL at @url goes on after its first space, to the end of the text. */
static gboolean
continues_past (const char *url, const char *space)
{
  gboolean ends_as_file = weir_prose_has_extension (space);
  const char *end = space;

  while (strchr (",;:.", end[-1]) != NULL)
    end--;
  if (!has_path (url, end))
    return FALSE;
  if (has_extension_at (url, end))
    return ends_as_file && end == space &&
           (memchr (end - USUAL_EXTENSION, '.', USUAL_EXTENSION) == NULL ||
            (strchr (space, '/') != NULL && strchr (space + 1, ' ') == NULL));
  if (ends_as_file)
    return TRUE;
  return space[-1] != '/' && end == space &&
         (strchr (space, '/') != NULL || !reads_as_words (space));
}

gboolean
weir_prose_is_one_url (const char *text)
{
  const char *space;

  if (!weir_prose_starts_with_url (text) || weir_prose_has_second_url (text))
    return FALSE;
  space = strpbrk (text, " \t");
  return space == NULL || (strchr (space, '\t') == NULL && continues_past (text, space));
}

static gboolean
is_stop (const char *p)
{
  if ((guchar) *p >= 0x80)
    return space_length (p) > 0 || match_any (p, wide_stops) > 0;
  return (guchar) *p <= ' ' || *p == '"' || *p == '<' || *p == '>' || *p == '`';
}

/* Returns the end of a URL that nothing encloses. Any punctuation after the URL is included. */
static const char *
find_word_end (const char *start)
{
  gboolean in_value = FALSE;
  gssize depth = 0;
  const char *p;

  for (p = start; !is_stop (p); p++)
    {
      if (g_ascii_isalnum (*p))
        continue;
      depth += (*p == '(' || *p == '[' || *p == '{') - (*p == ')' || *p == ']' || *p == '}');
      in_value |= *p == '=' && weir_prose_starts_with_url (p + 1);
      if (depth < 0 || (is_joiner (*p) && !in_value && weir_prose_starts_with_url (p + 1)))
        break;
    }
  return p;
}

static const char *
strip_punctuation (const char *text, const char *start, const char *end)
{
  char emphasis = start > text && (start[-1] == '_' || start[-1] == '~') ? start[-1] : '*';

  while (strchr (".,;:!?'*|\\", end[-1]) != NULL || end[-1] == emphasis)
    end--;
  return end;
}

static const char *
find_closer (const char *text, const char *start)
{
  static const char *const pairs[][2] = { { "\"", "\"" }, { "'", "'" }, { "<", ">" },
                                          { "`", "`" },   { "“", "”" }, { "„", "“" },
                                          { "‘", "’" },   { "«", "»" }, { "|", "|" } };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      gssize length = strlen (pairs[i][0]);

      if (start - text >= length && memcmp (start - length, pairs[i][0], length) == 0)
        return pairs[i][1];
    }
  return NULL;
}

/* Returns the end of a URL in quotes, which may hold spaces. Returns NULL if the URL is not alone
 * in its quotes. */
static const char *
find_quoted_end (const char *text, const char *start)
{
  const char *closer = find_closer (text, start);
  gboolean spaced = FALSE;

  if (closer == NULL)
    return NULL;
  for (const char *p = start; *p != '\0' && *p != '\t' && *p != '\n'; p++)
    {
      /* An apostrophe inside a word closes nothing. */
      if (*p == *closer && g_str_has_prefix (p, closer) &&
          (*p == '|' || !g_ascii_isalnum (p[strlen (closer)])))
        return p[-1] != ' ' ? p : NULL;
      spaced |= *p == ' ';
      if (!is_scheme_char (*p) && (spaced || is_stop (p) || *p == '\'' || *p == ';') &&
          weir_prose_starts_with_url (p + 1))
        break;
      if (p - start > WEIR_MAX_URL_LENGTH)
        break;
    }
  return NULL;
}

/* Returns whether the URL follows a bullet or a label, and is a file's name with spaces in it. */
static gboolean
is_listed_with_spaces (const char *text, const char *start, const char *end)
{
  return *end == ' ' && start - text >= 2 && start[-1] == ' ' &&
         strchr ("-*+.):", start[-2]) != NULL && find_start (end) == NULL &&
         weir_prose_has_extension (start) && weir_prose_is_one_url (start);
}

gboolean
weir_prose_next (const char *text, WeirProseMatch *match)
{
  while ((match->start = find_start (match->next)) != NULL)
    {
      const char *end = find_quoted_end (text, match->start);

      match->next = end;
      if (end == NULL)
        {
          match->next = find_word_end (match->start);
          if (is_listed_with_spaces (text, match->start, match->next))
            match->next += strlen (match->next);
          end = strip_punctuation (text, match->start, match->next);
        }

      /* A bare "https://" is not a URL, and the label of a Markdown link is not one to download. */
      match->length = end - match->start;
      if (end > strchr (match->start, ':') + strlen ("://") && strncmp (end, "](", 2) != 0)
        return TRUE;
    }
  return FALSE;
}
