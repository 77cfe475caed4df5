#include "config.h"

#include "weir-series.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-date-range.h"
#include "weir-error.h"
#include "weir-import.h"

#define DIGITS "0123456789"
#define MAX_DIGITS 18

/* A Part is a range or a set of choices, with the fixed text before it. */
typedef struct
{
  char *prefix;        /* (owned) */
  GStrv choices;       /* (owned) (nullable) A range has no choices. */
  WeirDateRange dates; /* The part is a range of dates if this member has a format. */
  guint64 first;
  guint64 step;
  guint64 count;
  int width; /* Numbers are padded to this width. The width is -1 for letters. */
} Part;

struct _WeirSeries
{
  GArray *parts; /* (owned) */
  char *suffix;  /* (owned) */
  guint count;
};

static void
clear_part (gpointer data)
{
  Part *part = data;

  g_free (part->prefix);
  g_strfreev (part->choices);
  g_free (part->dates.format);
}

/* Reads a number or a single letter, and returns what follows it, or NULL. */
static const char *
parse_bound (const char *text, guint64 *value)
{
  gsize digits = strspn (text, DIGITS);

  *value = digits > 0 ? g_ascii_strtoull (text, NULL, 10) : (guchar) text[0];
  if (digits > 0)
    return digits <= MAX_DIGITS ? text + digits : NULL;
  return g_ascii_isalpha (text[0]) ? text + 1 : NULL;
}

/* Parses "1-9:2" as curl writes a range, or "1..9..2" as a shell does. */
static gboolean
parse_range (Part *part, const char *text, const char *to, const char *by)
{
  const char *rest = parse_bound (text, &part->first);
  const char *second;
  guint64 last = 0;
  guint64 step = 1;

  if (rest == NULL || !g_str_has_prefix (rest, to))
    return FALSE;
  part->width = g_ascii_isalpha (text[0]) ? -1 : (text[0] == '0') * (rest - text);
  second = rest + strlen (to);
  rest = parse_bound (second, &last);
  if (rest == NULL || g_ascii_islower (*text) != g_ascii_islower (*second) ||
      g_ascii_isupper (*text) != g_ascii_isupper (*second) || last < part->first)
    return FALSE;
  if (g_str_has_prefix (rest, by) && g_ascii_isdigit (rest[strlen (by)]))
    rest = parse_bound (rest + strlen (by), &step);
  if (rest == NULL || *rest != '\0' || step == 0)
    return FALSE;

  part->step = step;
  part->count = (last - part->first) / step + 1;
  return TRUE;
}

static gboolean
parse_part (Part *part, char opener, const char *inside, GError **error)
{
  if (opener == '[' ? parse_range (part, inside, "-", ":") : parse_range (part, inside, "..", ".."))
    return TRUE;

  if (opener == '[')
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                         _ ("A range must go upward, like [1-100], [001-100:5] or [a-z]. Write \\[ "
                            "for a bracket that is part of the URL."));
  else if (strpbrk (inside, "[{") != NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                         _ ("A series cannot stand inside another."));
  else if (weir_date_range_detect (inside))
    {
      gboolean valid = weir_date_range_parse (&part->dates, inside, error);

      part->count = part->dates.count;
      return valid;
    }
  else
    {
      part->choices = g_strsplit (inside, ",", -1);
      part->count = g_strv_length (part->choices);
      return TRUE;
    }
  return FALSE;
}

/* Empty pairs and IPv6 addresses are part of the URL. */
static gboolean
is_fixed (const char *opener, const char *inside)
{
  return inside[0] == '\0' ||
         (*opener == '[' && strchr (inside, ':') != NULL && g_hostname_is_ip_address (inside));
}

/* Reads the brackets or braces at @opener, and returns what follows them, or NULL. */
static const char *
parse_group (WeirSeries *series, GString *fixed, const char *opener, GError **error)
{
  const char *closer = strchr (opener, *opener == '[' ? ']' : '}');
  g_autofree char *inside = closer != NULL ? g_strndup (opener + 1, closer - opener - 1) : NULL;
  Part part = { 0 };

  if (inside == NULL)
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST,
                   _ ("A “%c” is not closed. Put a backslash before it if it is part of the URL."),
                   *opener);
      return NULL;
    }
  if (is_fixed (opener, inside))
    {
      g_string_append_len (fixed, opener, closer + 1 - opener);
      return closer + 1;
    }
  if (!parse_part (&part, *opener, inside, error))
    return NULL;

  part.prefix = g_strdup (fixed->str);
  g_string_truncate (fixed, 0);
  g_array_append_val (series->parts, part);
  if (part.count > WEIR_MAX_URLS / series->count)
    {
      g_set_error_literal (
          error, WEIR_ERROR, WEIR_ERROR_LIST,
          _ ("The series makes more URLs than the limit of 20 million. Narrow its ranges."));
      return NULL;
    }
  series->count *= part.count;
  return closer + 1;
}

WeirSeries *
weir_series_parse (const char *pattern, GError **error)
{
  g_autoptr (WeirSeries) series = g_new0 (WeirSeries, 1);
  g_autoptr (GString) fixed = g_string_new (NULL);
  const char *p = pattern;

  series->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  g_array_set_clear_func (series->parts, clear_part);
  series->count = 1;

  while (p != NULL && *p != '\0')
    {
      if (*p == '[' || *p == '{')
        p = parse_group (series, fixed, p, error);
      else
        {
          p += p[0] == '\\' && p[1] != '\0' && strchr ("[]{}", p[1]) != NULL;
          g_string_append_c (fixed, *p++);
        }
    }

  series->suffix = g_strdup (fixed->str);
  return p != NULL ? g_steal_pointer (&series) : NULL;
}

void
weir_series_free (WeirSeries *series)
{
  g_array_unref (series->parts);
  g_free (series->suffix);
  g_free (series);
}

guint
weir_series_get_count (const WeirSeries *series)
{
  return series->count;
}

char *
weir_series_dup_nth (const WeirSeries *series, guint n)
{
  guint period = series->count;
  GString *url;

  g_return_val_if_fail (n < series->count, NULL);

  url = g_string_new (NULL);
  for (guint i = 0; i < series->parts->len; i++)
    {
      const Part *part = &g_array_index (series->parts, Part, i);
      guint64 index;

      /* The last part changes fastest. */
      period /= part->count;
      index = n / period % part->count;
      g_string_append (url, part->prefix);
      if (part->choices != NULL)
        g_string_append (url, part->choices[index]);
      else if (part->dates.format != NULL)
        weir_date_range_append_nth (&part->dates, index, url);
      else if (part->width < 0)
        g_string_append_c (url, part->first + index * part->step);
      else
        g_string_append_printf (url, "%0*" G_GUINT64_FORMAT, part->width,
                                part->first + index * part->step);
    }
  return g_string_free (g_string_append (url, series->suffix), FALSE);
}
