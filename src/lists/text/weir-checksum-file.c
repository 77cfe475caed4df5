#include "config.h"

#include "weir-checksum-file.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-line-input.h"
#include "weir-prose.h"
#include "weir-text.h"

#define HEX "0123456789abcdefABCDEF"
/* A line is not a title if it has this many hex digits where a checksum belongs. */
#define MIN_DIGITS 16

typedef struct
{
  char *algorithm; /* (unowned) (nullable) Only the BSD form names the algorithm. */
  char *digest;    /* (unowned) */
  char *name;      /* (unowned) */
} Fields;

/* Splits "SHA256 (name) = digest", which OpenSSL writes with fewer spaces. */
static gboolean
split_tagged (char *text, Fields *fields)
{
  gsize tag = strcspn (text, " (");
  char *open = text + tag + (text[tag] == ' ');
  char *equals = strrchr (text, '=');
  char *close = strrchr (text, ')');

  if (tag == 0 || strspn (text, HEX) >= MIN_DIGITS || *open != '(' || equals == NULL ||
      close == NULL || close < open || close + 1 + strspn (close + 1, " ") != equals)
    return FALSE;
  *fields = (Fields){ text, weir_prose_trim (equals + 1), open + 1 };
  text[tag] = *close = '\0';
  return TRUE;
}

/* Splits a line that has a digest, spaces and a name. In binary mode, "*" stands before the
 * name. */
static gboolean
split_untagged (char *text, Fields *fields)
{
  gsize length = strcspn (text, " \t");
  char *name = text + length + strspn (text + length, " \t");
  gsize digits = 0;

  for (gsize i = 0; i < length; i++)
    digits += g_ascii_isxdigit (text[i]);
  if (digits < MIN_DIGITS || digits * 4 < length * 3)
    return FALSE;
  *fields = (Fields){ NULL, text, name + (*name == '*') };
  text[length] = '\0';
  return TRUE;
}

/* SHA-3 and BLAKE2 digests are as long as SHA-2's, so the tag must be checked. */
static gboolean
matches_tag (const char *checksum, const char *algorithm)
{
  g_autoptr (GString) given = g_string_ascii_up (g_string_new (algorithm));
  g_autoptr (GString) expected = g_string_new (weir_checksum_get_name (checksum));

  g_string_replace (given, "SHA2-", "SHA", 1);
  g_string_replace (given, "-", "", 1);
  g_string_replace (expected, "-", "", 1);
  return g_string_equal (given, expected);
}

static void
unescape (char *name)
{
  char *out = name;

  for (const char *p = name; *p != '\0'; p++)
    {
      gboolean escaped = p[0] == '\\' && p[1] != '\0';

      p += escaped;
      if (escaped && (*p == 'n' || *p == 'r'))
        *out++ = *p == 'n' ? '\n' : '\r';
      else
        *out++ = *p;
    }
  *out = '\0';
}

static const char *
skip_root (const char *name)
{
  while (name[0] == '/' || g_str_has_prefix (name, "./"))
    name++;
  return name;
}

static const char *
explain_if_damaged (const Fields *fields, const char *checksum, gboolean is_lenient)
{
  if (checksum == NULL || (fields->algorithm != NULL && !matches_tag (checksum, fields->algorithm)))
    return _ ("The checksum is damaged, or is not MD5, SHA-1, SHA-256, SHA-384 or SHA-512.");
  if (skip_root (fields->name)[0] == '\0' && !is_lenient)
    return _ ("The checksum has no file name after it.");
  if (!g_utf8_validate (fields->name, -1, NULL))
    return _ ("The file name is not UTF-8 text. Save the checksums as UTF-8.");
  return NULL;
}

/* Returns whether the line held a checksum. */
static gboolean
read_line (
    WeirLine *line, gboolean is_lenient, WeirSumFunc func, gpointer user_data, GError **error)
{
  char *text = weir_prose_trim (line->text);
  gboolean escaped = text[0] == '\\';
  g_autofree char *checksum = NULL;
  g_autofree char *number = NULL;
  const char *problem;
  Fields fields;

  if (text[0] == '#' || text[0] == ';' ||
      !(split_tagged (text + escaped, &fields) || split_untagged (text + escaped, &fields)))
    return FALSE;
  if (escaped)
    unescape (fields.name);

  checksum = weir_checksum_parse (fields.digest);
  problem = explain_if_damaged (&fields, checksum, is_lenient);
  if (problem == NULL)
    return func (skip_root (fields.name), checksum, user_data, error);
  number = weir_text_count (line->number);
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST, _ ("Line %s: %s"), number, problem);
  return FALSE;
}

static void
read_lines (
    WeirLineInput *input, gboolean is_lenient, WeirSumFunc func, gpointer user_data, GError **error)
{
  g_autofree char *sample = weir_line_input_dup_sample (input);
  gboolean in_signature = FALSE;
  gboolean any = FALSE;
  WeirLine *line;

  while ((line = weir_line_input_read_line (input)) != NULL)
    {
      if (g_str_has_prefix (line->text, "-----"))
        in_signature = g_str_has_prefix (line->text, "-----BEGIN PGP SIGNATURE");
      else if (!in_signature)
        any |= read_line (line, is_lenient, func, user_data, *error == NULL ? error : NULL);
    }

  if (!any && sample != NULL && *error == NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                         _ ("The file holds no checksums. It should have lines as md5sum or "
                            "sha256sum writes them."));
}

/* Takes over @stream. */
static gboolean
read_stream (WeirByteStream *stream,
             gboolean is_lenient,
             WeirSumFunc func,
             gpointer user_data,
             GError **error)
{
  g_autoptr (GError) unreadable = NULL;
  g_autoptr (GError) damage = NULL;
  /* If the input shares its error with the lines, the first damaged line ends the input. */
  g_autoptr (WeirLineInput) input =
      weir_line_input_new (stream, is_lenient ? &unreadable : &damage);

  read_lines (input, is_lenient, func, user_data, &damage);
  if (damage != NULL || unreadable != NULL)
    g_propagate_error (error, g_error_copy (damage != NULL ? damage : unreadable));
  return damage == NULL && unreadable == NULL;
}

gboolean
weir_checksum_file_read (const char *path,
                         WeirSumFunc func,
                         gpointer user_data,
                         GCancellable *cancellable,
                         GError **error)
{
  WeirByteStream *stream = weir_byte_stream_open (path, cancellable, error);

  return stream != NULL && read_stream (stream, FALSE, func, user_data, error);
}

gboolean
weir_checksum_file_read_text (const GString *text,
                              WeirSumFunc func,
                              gpointer user_data,
                              GError **error)
{
  return read_stream (weir_byte_stream_new_for_text (text->str, text->len), TRUE, func, user_data,
                      error);
}
