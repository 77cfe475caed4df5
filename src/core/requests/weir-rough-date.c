#include "weir-rough-date.h"

#include <string.h>

#define TAG_PREFIX "date "
#define YEAR (365 * WEIR_ROUGH_DAY + WEIR_ROUGH_DAY / 4)

#define MONTHS "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
#define DATE                                                                                       \
  "(?<![\\w.:/-])(?:(?<year>\\d{4})[-/.](?<month>\\d\\d?|" MONTHS ")[-/.](?<day>\\d\\d?)"          \
  "|(?<day>\\d\\d?)(?:-(?<month>" MONTHS ")-|\\.(?<month>\\d\\d?)\\.)(?<year>\\d{4})"              \
  "|(?<month>\\d\\d?)[-/](?<day>\\d\\d?)[-/](?<year>\\d{4}|\\d\\d)"                                \
  "|(?<month>" MONTHS ") +(?<day>\\d\\d?)(?:,? +(?<year>\\d{4})|(?= +\\d\\d?:)))(?!\\d)"           \
  "(?:[ t]+(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::\\d\\d)?(?: ?(?<half>[ap])m\\b)?)?"

static gpointer
compile_pattern (gpointer unused)
{
  return g_regex_new (DATE, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DUPNAMES, 0, NULL);
}

/* Returns -1 if the date lacks the part. A month's name gives its number, and "pm" gives 1. */
static int
get_part (const GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named (match, name);
  static const char months[] = MONTHS;

  if (text == NULL || text[0] == '\0')
    return -1;
  if (g_ascii_isdigit (text[0]))
    return (int) g_ascii_strtoll (text, NULL, 10);
  if (text[1] == '\0')
    return g_ascii_tolower (text[0]) == 'p';
  return (int) ((strcasestr (months, text) - months) / strlen ("jan|")) + 1;
}

static WeirRoughDate
read_date (const GMatchInfo *match, int year)
{
  int hour = get_part (match, "hour");
  int half = get_part (match, "half");
  g_autoptr (GDateTime) date = g_date_time_new_utc (
      year, get_part (match, "month"), get_part (match, "day"),
      half >= 0 ? hour % 12 + 12 * half : MAX (hour, 0), MAX (get_part (match, "minute"), 0), 0);

  if (date == NULL)
    return (WeirRoughDate){ 0 };
  return (WeirRoughDate){ .start = g_date_time_to_unix (date),
                          .span = hour >= 0 ? WEIR_ROUGH_MINUTE : WEIR_ROUGH_DAY };
}

WeirRoughDate
weir_rough_date_parse (const char *text, gint64 now)
{
  static GOnce once = G_ONCE_INIT;
  g_autoptr (GMatchInfo) match = NULL;
  WeirRoughDate date = { 0 };
  int year;

  if (!g_regex_match (g_once (&once, compile_pattern, NULL), text, 0, &match))
    return date;

  year = get_part (match, "year");
  if (year >= 0)
    date = read_date (match, year >= 100 ? year : year + (year < 70 ? 2000 : 1900));
  else
    {
      year = 1970 + (int) ((now - YEAR / 2) / YEAR);
      date = read_date (match, year);
      if (date.start < now - YEAR / 2 - WEIR_ROUGH_DAY * 7)
        date = read_date (match, year + 1);
    }

  /* Of two dates, either may be that of the last change. */
  return g_match_info_next (match, NULL) ? (WeirRoughDate){ 0 } : date;
}

char *
weir_rough_date_dup_tag (WeirRoughDate date)
{
  if (date.span == 0)
    return NULL;
  return g_strdup_printf (TAG_PREFIX "%" G_GINT64_FORMAT " %s%s", date.start,
                          date.span == WEIR_ROUGH_DAY ? "day" : "minute",
                          date.is_past ? " past" : "");
}

WeirRoughDate
weir_rough_date_from_tag (const char *tag)
{
  gint64 start;

  if (tag == NULL || !g_str_has_prefix (tag, TAG_PREFIX))
    return (WeirRoughDate){ 0 };
  start = g_ascii_strtoll (tag + strlen (TAG_PREFIX), NULL, 10);
  return (WeirRoughDate){ .start = CLAMP (start, -10000 * (gint64) YEAR, 10000 * (gint64) YEAR),
                          .span = strstr (tag, "day") != NULL ? WEIR_ROUGH_DAY : WEIR_ROUGH_MINUTE,
                          .is_past = g_str_has_suffix (tag, "past") };
}

const char *
weir_tag_get_etag (const char *tag)
{
  return weir_rough_date_from_tag (tag).span == 0 ? tag : NULL;
}
