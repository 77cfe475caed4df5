#include "weir-heading.h"

#include <string.h>

#include "weir-prose.h"

#define MAX_HEADING 64

/* Earlier entries win, so "md5_url" holds URLs and "file_md5" holds checksums. */
static const struct
{
  const char *words; /* (unowned) */
  WeirHeadingRole role;
  gboolean certain;
} vocabulary[] = {
  { " type algorithm algo date count ", WEIR_HEADING_OTHER, FALSE },
  { " size bytes filesize contentlength ", WEIR_HEADING_SIZE, TRUE },
  { " url urls uri uris link links href ftp http https downloadurl fileurl ", WEIR_HEADING_URL,
    TRUE },
  { " md5 md5sum md5hash sha1 sha1sum sha256 sha256sum sha384 sha512 sha512sum ",
    WEIR_HEADING_CHECKSUM, TRUE },
  { " crc crc32 crc32c crc64 adler32 etag blake2 blake2b blake3 sha3 sha224 xxhash ",
    WEIR_HEADING_UNKNOWN_CHECKSUM, TRUE },
  { " checksum hash digest ", WEIR_HEADING_CHECKSUM, FALSE },
  { " dir folder ", WEIR_HEADING_FOLDER, TRUE },
  { " filename fname out output outfile save saveas ", WEIR_HEADING_NAME, TRUE },
  { " path filepath ", WEIR_HEADING_PATH, FALSE },
  { " name file target dest destination ", WEIR_HEADING_NAME, FALSE },
};

#define N_KINDS G_N_ELEMENTS (vocabulary)
#define FILLERS " download data local direct expected value sum hex as in "

/* "fileName" and "File_name" become " file name ". */
static void
split_words (const char *text, GString *words)
{
  g_string_append_c (words, ' ');
  for (const char *p = text; *p != '\0'; p++)
    {
      gboolean in_word = g_ascii_isalnum (*p) || (guchar) *p >= 0x80;
      gboolean hump = p > text && g_ascii_isupper (*p) && !g_ascii_isupper (p[-1]);

      if ((!in_word || hump) && words->str[words->len - 1] != ' ')
        g_string_append_c (words, ' ');
      if (in_word)
        g_string_append_c (words, g_ascii_tolower (*p));
    }
  if (words->str[words->len - 1] != ' ')
    g_string_append_c (words, ' ');
  g_string_replace (words, " file name ", " filename ", 1);
  g_string_replace (words, " content length ", " contentlength ", 1);
  g_string_replace (words, "i b ", "ib ", 1);
  /* "SHA-256" is one word. A bare "sha" is a Git hash, and not the checksum of a file. */
  if (!g_str_has_suffix (words->str, " sha "))
    g_string_replace (words, " sha ", " sha", 1);
}

static gsize
find_kind (const char *spaced_word)
{
  gsize kind = 0;

  while (kind < N_KINDS && strstr (vocabulary[kind].words, spaced_word) == NULL)
    kind++;
  return kind;
}

/* Returns the bytes that a word such as "MB" stands for, or 0. */
static gint64
find_unit (const char *spaced_word)
{
  static const char *const units[] = { " kb kib ", " mb mib ", " gb gib ", " tb tib " };
  gint64 unit = 1;

  if (strstr (" byte bytes contentlength ", spaced_word) != NULL)
    return unit;
  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      unit *= spaced_word[2] == 'i' ? 1024 : 1000;
      if (strstr (units[i], spaced_word) != NULL)
        return unit;
    }
  return 0;
}

WeirHeading
weir_heading_parse (const char *text)
{
  g_autoptr (GString) words = g_string_new (NULL);
  WeirHeading heading = { 0 };
  gsize best = N_KINDS;

  if (strnlen (text, MAX_HEADING) == MAX_HEADING)
    return heading;
  split_words (text, words);
  for (const char *p = words->str; p[1] != '\0'; p = strchr (p + 1, ' '))
    {
      g_autofree char *word = g_strndup (p, strcspn (p + 1, " ") + 2);
      gsize kind = find_kind (word);

      best = MIN (best, kind);
      heading.unit = MAX (heading.unit, find_unit (word));
      if (kind == N_KINDS && find_unit (word) == 0 && strstr (FILLERS, word) == NULL)
        heading.subject = heading.subject * 31 + g_str_hash (word);
    }

  if (best < N_KINDS)
    {
      heading.role = vocabulary[best].role;
      heading.certain = vocabulary[best].certain;
    }
  /* The checksum of unpacked content is not the checksum of the file. */
  if (heading.role == WEIR_HEADING_CHECKSUM &&
      g_regex_match_simple (" (un|de)(compressed|zipped|packed) ", words->str, G_REGEX_RAW, 0))
    heading.role = WEIR_HEADING_UNKNOWN_CHECKSUM;
  return heading;
}

/* "archive_md5" describes "url", but not "fastq_ftp"; and "sample_name" describes no file. */
static gboolean
describes (WeirHeading heading, WeirHeading url)
{
  return heading.subject == url.subject || heading.subject == 0 ||
         (url.subject == 0 && heading.certain && heading.role == WEIR_HEADING_CHECKSUM);
}

/* A heading with the same subject as the URLs is best. Next comes a heading with no subject, and
 * then a heading whose role is certain. */
static gboolean
describes_better (WeirHeading heading, WeirHeading other, WeirHeading url)
{
  if ((heading.subject == url.subject) != (other.subject == url.subject))
    return heading.subject == url.subject;
  if ((heading.subject == 0) != (other.subject == 0))
    return heading.subject == 0;
  return heading.certain && !other.certain;
}

int
weir_heading_find (const GArray *headings, WeirHeadingRole role, WeirHeading url)
{
  int best = -1;

  for (guint i = 0; i < headings->len; i++)
    {
      WeirHeading heading = g_array_index (headings, WeirHeading, i);

      if (heading.role == role && describes (heading, url) &&
          (best < 0 ||
           describes_better (heading, g_array_index (headings, WeirHeading, best), url)))
        best = i;
    }
  return best;
}

gboolean
weir_heading_is_worth_mention (WeirHeading heading)
{
  if (heading.role == WEIR_HEADING_NAME)
    return heading.certain || heading.subject == 0;
  return heading.role != WEIR_HEADING_OTHER && heading.role != WEIR_HEADING_SIZE;
}

const char *
weir_heading_filter_name (WeirHeading heading, const char *value)
{
  if (value == NULL || strstr (value, "://") != NULL)
    return NULL;
  return heading.certain || weir_prose_has_extension (value) ? value : NULL;
}

gboolean
weir_heading_equal (const char *a, const char *b)
{
  g_autofree char *valid_a = g_utf8_make_valid (a, -1);
  g_autofree char *valid_b = g_utf8_make_valid (b, -1);
  g_autofree char *folded_a = g_utf8_casefold (g_strstrip (valid_a), -1);
  g_autofree char *folded_b = g_utf8_casefold (g_strstrip (valid_b), -1);

  return g_str_equal (folded_a, folded_b);
}
