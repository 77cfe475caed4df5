#include "config.h"

#include "weir-cookies.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define HTTP_ONLY_PREFIX "#HttpOnly_"

enum
{
  FIELD_DOMAIN,
  FIELD_SUBDOMAINS,
  FIELD_PATH,
  FIELD_SECURE,
  FIELD_EXPIRY,
  FIELD_NAME,
  FIELD_VALUE, /* Some programs leave it out when it is empty. */
  N_FIELDS,
};

static gboolean
is_true (const char *field)
{
  return g_ascii_strcasecmp (field, "TRUE") == 0;
}

static gboolean
is_flag (const char *field)
{
  return is_true (field) || g_ascii_strcasecmp (field, "FALSE") == 0;
}

/* The fields are set off by tabs, unless copying and pasting has turned those into spaces. */
static GStrv
split_fields (char *line)
{
  const char *separator = strchr (line, '\t') != NULL ? "\t" : " ";
  g_autoptr (GStrvBuilder) fields = g_strv_builder_new ();

  for (guint i = 0; i < N_FIELDS && line != NULL; i++)
    {
      line += strspn (line, " ");
      g_strv_builder_add (fields, strsep (&line, i < FIELD_VALUE ? separator : ""));
    }
  return g_strv_builder_end (fields);
}

/* libsoup marks a cookie for subdomains by a leading dot, and knows nothing of wget's ports. */
static char *
dup_domain (GStrv fields)
{
  const char *domain = fields[FIELD_DOMAIN];
  const char *colon = strchr (domain, ':');
  gboolean has_port = colon != NULL && colon == strrchr (domain, ':');
  g_autofree char *host = g_ascii_strdown (domain, has_port ? colon - domain : -1);

  return g_strconcat (is_true (fields[FIELD_SUBDOMAINS]) && host[0] != '.' ? "." : "", host, NULL);
}

static SoupCookie *
parse_line (char *line)
{
  g_auto (GStrv) fields = split_fields (line);
  g_autofree char *domain = NULL;
  g_autoptr (GDateTime) expiry = NULL;
  SoupCookie *cookie;
  gint64 seconds;

  if (g_strv_length (fields) < FIELD_VALUE || !is_flag (fields[FIELD_SUBDOMAINS]) ||
      !is_flag (fields[FIELD_SECURE]))
    return NULL;

  domain = dup_domain (fields);
  cookie =
      soup_cookie_new (fields[FIELD_NAME], fields[FIELD_VALUE] != NULL ? fields[FIELD_VALUE] : "",
                       domain, fields[FIELD_PATH], -1);
  soup_cookie_set_secure (cookie, is_true (fields[FIELD_SECURE]));

  /* A session cookie has none. One that is out of GDateTime's range is as good as none. */
  seconds = g_ascii_strtoll (fields[FIELD_EXPIRY], NULL, 10);
  if (seconds > 0)
    expiry = g_date_time_new_from_unix_utc (seconds);
  if (expiry != NULL)
    soup_cookie_set_expires (cookie, expiry);
  return cookie;
}

SoupCookieJar *
weir_cookies_parse (const char *text, GError **error)
{
  g_autoptr (SoupCookieJar) jar = soup_cookie_jar_new ();
  g_autofree char *copy = g_strdup (text);
  char *rest = copy;
  gboolean has_lines = FALSE;
  gboolean has_cookies = FALSE;

  while (rest != NULL)
    {
      char *line = g_strchug (strsep (&rest, "\r\n"));
      SoupCookie *cookie;

      if (g_str_has_prefix (line, HTTP_ONLY_PREFIX))
        line += strlen (HTTP_ONLY_PREFIX);
      if (line[0] == '\0' || line[0] == '#')
        continue;

      cookie = parse_line (line);
      has_lines = TRUE;
      has_cookies |= cookie != NULL;
      if (cookie != NULL)
        soup_cookie_jar_add_cookie (jar, cookie);
    }

  if (has_lines && !has_cookies)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                           _ ("it is not a cookies.txt; export the cookies in Netscape format"));
      return NULL;
    }
  return g_steal_pointer (&jar);
}

void
weir_cookies_send (SoupCookieJar *jar, SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);
  g_autofree char *due = NULL;
  g_autofree char *all = NULL;
  const char *given;

  if (jar != NULL)
    due = soup_cookie_jar_get_cookies (jar, soup_message_get_uri (message), TRUE);
  if (due == NULL)
    return;

  given = soup_message_headers_get_one (headers, "Cookie");
  if (given != NULL)
    all = g_strconcat (given, "; ", due, NULL);
  soup_message_headers_replace (headers, "Cookie", all != NULL ? all : due);
}

void
weir_cookies_receive (SoupCookieJar **jar, SoupMessage *message)
{
  g_autoptr (GSList) cookies = soup_cookies_from_response (message);

  if (cookies != NULL && *jar == NULL)
    *jar = soup_cookie_jar_new ();
  for (GSList *item = cookies; item != NULL; item = item->next)
    soup_cookie_jar_add_cookie_full (*jar, item->data, soup_message_get_uri (message), NULL);
}
