#include "weir-http-waits.h"

#include <string.h>

#include "weir-http-failure.h"

/* From these values on, a number is a Unix time in seconds or in milliseconds, and not a length of
 * time. */
#define FIRST_UNIX_SECOND 1e9
#define FIRST_UNIX_MILLISECOND 1e12

/* Resets are given in whole seconds, and some are rounded down. */
#define ROUNDING G_TIME_SPAN_SECOND

gint64
weir_http_waits_get_date (SoupMessageHeaders *headers, const char *name)
{
  const char *text = soup_message_headers_get_one (headers, name);
  g_autoptr (GDateTime) date = text != NULL ? soup_date_time_new_from_http_string (text) : NULL;

  return date != NULL ? g_date_time_to_unix (date) : -1;
}

gint64
weir_http_waits_get_now (SoupMessageHeaders *headers)
{
  gint64 now = weir_http_waits_get_date (headers, "Date");

  return now >= 0 ? now : g_get_real_time () / G_USEC_PER_SEC;
}

/* Returns the wait in @text, which holds seconds, a Unix time or a date. Returns -1 for anything
 * else. */
static gint64
parse_wait (const char *text, SoupMessageHeaders *headers)
{
  g_autoptr (GDateTime) date = NULL;
  char *end;
  double seconds = g_ascii_strtod (text, &end);

  if (!g_ascii_isdigit (text[0]) || (*end != '\0' && strchr ("s,;", *end) == NULL))
    {
      date = soup_date_time_new_from_http_string (text);
      if (date == NULL)
        date = g_date_time_new_from_iso8601 (text, NULL);
      if (date == NULL)
        return -1;
      seconds = g_date_time_to_unix (date);
    }

  if (date == NULL && seconds >= FIRST_UNIX_MILLISECOND)
    seconds /= 1000;
  if (date != NULL || seconds >= FIRST_UNIX_SECOND)
    seconds -= weir_http_waits_get_now (headers);
  return (gint64) (CLAMP (seconds, 0, G_MAXINT32) * G_TIME_SPAN_SECOND);
}

/* Of several allowances, the one that is nearest to being spent counts. */
static void
consider (WeirAllowance *best, const char *left, const char *reset, SoupMessageHeaders *headers)
{
  WeirAllowance found = { 0, reset != NULL ? parse_wait (reset, headers) : -1 };

  if (left == NULL || !g_ascii_isdigit (left[0]) || found.reset < 0)
    return;

  found.left = (gint64) MIN (g_ascii_strtoull (left, NULL, 10), G_MAXINT32);
  found.reset += ROUNDING;
  if (best->reset == 0 || found.left < best->left ||
      (found.left == best->left && found.reset > best->reset))
    *best = found;
}

/* Reads fields such as "files";r=0;t=280. Earlier drafts write limit=100, remaining=0,
 * reset=280. */
static void
consider_fields (WeirAllowance *best, const char *fields, SoupMessageHeaders *headers)
{
  GHashTable *old = soup_header_parse_param_list (fields);
  GSList *items = soup_header_parse_list (fields);

  consider (best, g_hash_table_lookup (old, "remaining"), g_hash_table_lookup (old, "reset"),
            headers);
  for (GSList *item = items; item != NULL; item = item->next)
    {
      GHashTable *parameters = soup_header_parse_semi_param_list (item->data);

      consider (best, g_hash_table_lookup (parameters, "r"), g_hash_table_lookup (parameters, "t"),
                headers);
      soup_header_free_param_list (parameters);
    }
  soup_header_free_list (items);
  soup_header_free_param_list (old);
}

WeirAllowance
weir_http_waits_read_allowance (SoupMessageHeaders *headers)
{
  static const char *const pairs[][2] = {
    { "RateLimit-Remaining", "RateLimit-Reset" },
    { "X-RateLimit-Remaining", "X-RateLimit-Reset" },
    { "X-RateLimit-Remaining", "X-RateLimit-Reset-After" },
    { "X-Rate-Limit-Remaining", "X-Rate-Limit-Reset" },
  };
  const char *fields = soup_message_headers_get_list (headers, "RateLimit");
  WeirAllowance best = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      const char *left = soup_message_headers_get_one (headers, pairs[i][0]);

      if (left != NULL)
        consider (&best, left, soup_message_headers_get_one (headers, pairs[i][1]), headers);
    }
  if (fields != NULL)
    consider_fields (&best, fields, headers);
  return best;
}

gint64
weir_http_waits_read (SoupMessageHeaders *headers, guint status)
{
  const char *value = soup_message_headers_get_one (headers, "Retry-After");
  WeirAllowance allowance = weir_http_waits_read_allowance (headers);
  gboolean refusal = weir_http_failure_is_refusal (status);
  gint64 wait = value != NULL ? parse_wait (value, headers) : -1;

  /* Zenodo and similar servers put the end of the allowance's period in Retry-After, on every
   * reply. */
  if (allowance.reset > 0 && !refusal && status != SOUP_STATUS_ACCEPTED &&
      (allowance.left > 0 || status != SOUP_STATUS_FORBIDDEN))
    return -1;
  if (wait < 0 && allowance.reset > 0 && allowance.left == 0)
    return allowance.reset;

  value = soup_message_headers_get_one (headers, "X-RateLimit-Reset");
  if (value == NULL)
    value = soup_message_headers_get_one (headers, "RateLimit-Reset");
  return wait < 0 && refusal && allowance.reset == 0 && value != NULL ? parse_wait (value, headers)
                                                                      : wait;
}
