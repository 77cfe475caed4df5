#include "config.h"

#include "weir-line-input.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define PATIENCE (250 * G_TIME_SPAN_MILLISECOND)
#define SIGNATURE_BYTES 512
#define MAX_STRAY_NULS 2
#define NUL_STAND_IN '\xff'

struct _WeirLineInput
{
  WeirByteStream *stream; /* (owned) */
  GError **error;         /* (unowned) */
  char *buffer;           /* (owned) The buffer has a NUL at the offset @end. */
  gsize start;
  gsize end;
  gboolean ended;
  gboolean after_cr;
  guint early_nuls;
  guint64 line_ends;
  GString *text; /* (owned) This string stores the text of @line. */
  WeirLine line;
};

WeirLineInput *
weir_line_input_new (WeirByteStream *stream, GError **error)
{
  WeirLineInput *input = g_new0 (WeirLineInput, 1);

  input->stream = stream;
  input->error = error;
  input->buffer = g_malloc (WEIR_LINE_WINDOW + 1);
  input->buffer[0] = '\0';
  input->text = g_string_new (NULL);
  return input;
}

void
weir_line_input_free (WeirLineInput *input)
{
  weir_byte_stream_free (input->stream);
  g_free (input->buffer);
  g_string_free (input->text, TRUE);
  g_free (input);
}

static void
replace_nuls (WeirLineInput *input, gsize from)
{
  char *end = input->buffer + input->end;
  char *nul = memchr (input->buffer + from, '\0', input->end - from);

  for (char *p = nul; p != NULL && p < end; p++)
    if (*p == '\0')
      {
        input->early_nuls += p - input->buffer < SIGNATURE_BYTES;
        *p = NUL_STAND_IN;
      }
  *end = '\0';
}

static gboolean
fill (WeirLineInput *input)
{
  gssize length;

  if (input->ended || *input->error != NULL)
    return FALSE;
  if (input->start == input->end)
    input->start = input->end = 0;

  length = weir_byte_stream_read (input->stream, input->buffer + input->end,
                                  WEIR_LINE_WINDOW - input->end, input->error);
  input->ended = length <= 0;
  length = MAX (length, 0);
  input->end += length;
  replace_nuls (input, input->end - length);
  return !input->ended;
}

static const char *
explain_if_not_text (WeirLineInput *input)
{
  const char *start = input->buffer;

  if (g_str_has_prefix (start, "\xd0\xcf\x11\xe0"))
    return _ ("This is an old .xls workbook, one with a password, or another office document. Save "
              "it as .xlsx without a password, or as “CSV UTF-8”.");
  if (strncmp (start, "PAR1", 4) == 0 && !g_ascii_isprint (start[4]))
    return _ ("This is a Parquet file. Export its column of URLs as CSV first, for example with "
              "DuckDB or pandas.");
  if (g_str_has_prefix (start, "\xff\xfe") || g_str_has_prefix (start, "\xfe\xff"))
    return _ ("This file is UTF-16 text. Save it as UTF-8; in a spreadsheet, as “CSV UTF-8”.");
  if (input->early_nuls > MAX_STRAY_NULS || g_str_has_prefix (start, "PK\3\4") ||
      g_str_has_prefix (start, "%PDF-") || g_str_has_prefix (start, "{\\rtf"))
    return _ ("This file is not plain UTF-8 text. Save it as UTF-8 text, or unpack it.");
  /* Quoted-printable breaks long URLs across lines, and writes their "=" as "=3D". */
  if (strcasestr (start, "\nContent-Transfer-Encoding: quoted-printable") != NULL)
    return _ ("This is an encoded email or web archive. Open it, and copy its text instead.");
  return NULL;
}

/* Returns whether @text has a whole line that could name a download, unlike a title or a header. */
static gboolean
has_telling_line (const char *text)
{
  const char *mark = strpbrk (text, "/.");

  return mark != NULL && strpbrk (mark, "\r\n") != NULL;
}

char *
weir_line_input_dup_sample (WeirLineInput *input)
{
  gint64 deadline = 0;
  const char *problem;

  while (input->end < WEIR_LINE_WINDOW && fill (input))
    {
      if (deadline == 0 && has_telling_line (input->buffer))
        deadline = g_get_monotonic_time () + PATIENCE;
      if (deadline != 0 && !weir_byte_stream_wait (input->stream, deadline))
        break;
    }

  problem = explain_if_not_text (input);
  if (problem != NULL && *input->error == NULL)
    g_set_error_literal (input->error, WEIR_ERROR, WEIR_ERROR_LIST, problem);
  if (*input->error != NULL)
    return NULL;
  if (g_str_has_prefix (input->buffer, WEIR_BOM))
    input->start = strlen (WEIR_BOM);
  return g_strdup (input->buffer + input->start);
}

static gboolean
has_bytes (WeirLineInput *input)
{
  return input->start < input->end || fill (input);
}

static gboolean
skip_line_ends (WeirLineInput *input)
{
  while (has_bytes (input))
    {
      const char *p = input->buffer + input->start;
      gboolean after_cr = input->after_cr;
      guint64 count = 0;

      for (; *p == '\r' || *p == '\n'; p++)
        {
          count += *p == '\r' || !after_cr;
          after_cr = *p == '\r';
        }
      input->line_ends += count;
      input->after_cr = after_cr && *p == '\0';
      input->start = p - input->buffer;
      if (*p != '\0')
        return TRUE;
    }
  return FALSE;
}

gboolean
weir_line_input_continue_line (WeirLineInput *input, gsize used)
{
  GString *text = g_string_erase (input->text, 0, used);

  input->line.unfinished = FALSE;
  while (!input->line.unfinished && has_bytes (input))
    {
      const char *start = input->buffer + input->start;
      gsize length = strcspn (start, "\r\n");
      gsize taken = MIN (length, WEIR_LINE_WINDOW - text->len);

      g_string_append_len (text, start, taken);
      input->start += taken;
      input->line.unfinished = taken < length;
      if (start[length] != '\0')
        break;
    }

  input->line.text = text->str;
  input->line.length = text->len;
  return *input->error == NULL;
}

WeirLine *
weir_line_input_read_line (WeirLineInput *input)
{
  while (input->line.unfinished)
    if (!weir_line_input_continue_line (input, input->text->len))
      return NULL;
  if (*input->error != NULL || !skip_line_ends (input))
    return NULL;

  input->line.number = input->line_ends + 1;
  return weir_line_input_continue_line (input, input->text->len) ? &input->line : NULL;
}

gboolean
weir_line_input_is_stalled (WeirLineInput *input)
{
  const char *rest = input->buffer + input->start;

  return rest[strspn (rest, "\r\n")] == '\0' && !input->ended &&
         !weir_byte_stream_wait (input->stream, g_get_monotonic_time () + PATIENCE);
}

gboolean
weir_line_input_has_later_line (WeirLineInput *input, gboolean (*test) (const char *text))
{
  g_autoptr (WeirLineInput) ahead = NULL;
  WeirByteStream *fork;
  WeirLine *line;

  if (*input->error != NULL)
    return FALSE;
  fork = input->ended ? weir_byte_stream_new_for_text ("", 0)
                      : weir_byte_stream_fork (input->stream, input->error);
  if (fork == NULL)
    return FALSE;

  ahead = weir_line_input_new (fork, input->error);
  ahead->end = g_strlcpy (ahead->buffer, input->buffer + input->start, WEIR_LINE_WINDOW + 1);
  while ((line = weir_line_input_read_line (ahead)) != NULL)
    if (test (line->text))
      return TRUE;
  return FALSE;
}
