#include "config.h"

#include "weir-date-range.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define DATE "(\\d{4})-(\\d\\d?)(?:-(\\d\\d?))?"
#define CODES "YymdjbB%"

gboolean
weir_date_range_detect (const char *text)
{
  return g_regex_match_simple ("^" DATE "\\.\\.", text, G_REGEX_RAW, 0);
}

static guint
get_number (const GMatchInfo *match, int group, guint otherwise)
{
  g_autofree char *text = g_match_info_fetch (match, group);

  return text != NULL && text[0] != '\0' ? g_ascii_strtoull (text, NULL, 10) : otherwise;
}

/* A month with no day stands for its first day, or for its last day if it is the @last date. */
static gboolean
get_date (const GMatchInfo *match, int group, gboolean last, GDate *date)
{
  guint year = get_number (match, group, 0);
  guint month = get_number (match, group + 1, 0);
  guint day;

  if (!g_date_valid_dmy (1, month, year))
    return FALSE;
  day = get_number (match, group + 2, last ? g_date_get_days_in_month (month, year) : 1);
  if (!g_date_valid_dmy (day, month, year))
    return FALSE;

  g_date_clear (date, 1);
  g_date_set_dmy (date, day, month, year);
  return TRUE;
}

static GDate
get_nth (const WeirDateRange *range, guint n)
{
  GDate date = range->first;

  (range->by_months ? g_date_add_months : g_date_add_days) (&date, n * range->step);
  return date;
}

static guint
count_dates (const WeirDateRange *range, const GDate *last)
{
  const GDate *first = &range->first;
  guint steps = (range->by_months ? (g_date_get_year (last) - g_date_get_year (first)) * 12 +
                                        g_date_get_month (last) - g_date_get_month (first)
                                  : (guint) g_date_days_between (first, last)) /
                range->step;
  GDate end = get_nth (range, steps);

  return steps + (g_date_compare (&end, last) <= 0);
}

/* A percent sign before a digit is the URL's own escape. */
static gboolean
has_only_known_codes (const char *format)
{
  for (const char *p = strchr (format, '%'); p != NULL; p = strchr (p + 2, '%'))
    if (p[1] == '\0' || (strchr (CODES, p[1]) == NULL && !g_ascii_isdigit (p[1])))
      return FALSE;
  return TRUE;
}

gboolean
weir_date_range_parse (WeirDateRange *range, const char *text, GError **error)
{
  g_autoptr (GRegex) regex =
      g_regex_new ("^" DATE "\\.\\." DATE "(?:\\.\\.(\\d{1,6})(d|days?|m|months?)?)?(?::(.+))?$",
                   G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *unit = NULL;
  g_autofree char *format = NULL;
  gboolean has_days;
  GDate last;

  if (!g_regex_match (regex, text, 0, &match) || !get_date (match, 1, FALSE, &range->first) ||
      !get_date (match, 4, TRUE, &last) || g_date_compare (&range->first, &last) > 0 ||
      get_number (match, 7, 1) == 0)
    {
      g_set_error_literal (
          error, WEIR_ERROR, WEIR_ERROR_LIST,
          /* xgettext:no-c-format */
          _ ("Dates must exist and go upward, like {2020-01-01..2020-12-31:%Y%m%d}. "
             "A step such as ..7d or ..1m goes before the colon."));
      return FALSE;
    }

  unit = g_match_info_fetch (match, 8);
  format = g_match_info_fetch (match, 9);
  if (format != NULL && !has_only_known_codes (format))
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                           /* xgettext:no-c-format */
                           _ ("A date can be written with %Y, %y, %m, %d, %j, %b and %B."));
      return FALSE;
    }

  has_days = get_number (match, 3, 0) != 0;
  range->by_months = unit != NULL && unit[0] != '\0' ? g_ascii_tolower (unit[0]) == 'm' : !has_days;
  range->step = get_number (match, 7, 1);
  range->count = count_dates (range, &last);
  range->format = format != NULL && format[0] != '\0'
                      ? g_steal_pointer (&format)
                      : g_strdup (has_days || !range->by_months ? "%Y-%m-%d" : "%Y-%m");
  return TRUE;
}

/* This function avoids strftime(), whose month names follow the locale. */
static void
append_code (GString *url, char code, const GDate *date)
{
  static const char *const months[] = { "January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December" };
  const char *month = months[g_date_get_month (date) - 1];

  if (code == 'Y' || code == 'y')
    g_string_append_printf (url, code == 'Y' ? "%04d" : "%02d",
                            g_date_get_year (date) % (code == 'Y' ? 10000 : 100));
  else if (code == 'm' || code == 'd')
    g_string_append_printf (url, "%02d",
                            code == 'm' ? (int) g_date_get_month (date) : g_date_get_day (date));
  else if (code == 'j')
    g_string_append_printf (url, "%03u", g_date_get_day_of_year (date));
  else if (code == 'b' || code == 'B')
    g_string_append_len (url, month, code == 'b' ? 3 : -1);
  else
    g_string_append_c (url, '%');
}

void
weir_date_range_append_nth (const WeirDateRange *range, guint n, GString *url)
{
  GDate date = get_nth (range, n);

  for (const char *p = range->format; *p != '\0'; p++)
    if (*p == '%' && !g_ascii_isdigit (p[1]))
      append_code (url, *++p, &date);
    else
      g_string_append_c (url, *p);
}
