#include "config.h"

#include "weir-cookies.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define HTTP_ONLY_PREFIX "#HttpOnly_"

/* These limits apply to the cookies that servers set. nginx and Apache refuse a header of more than
 * 8 KB. */
#define MAX_HOST_BYTES 6000
#define MAX_COOKIES 3000
#define FIRST_COOKIES 10
#define FEWEST_COOKIES 4
#define RECEIVED "weir-received"

enum
{
  FIELD_DOMAIN,
  FIELD_SUBDOMAINS,
  FIELD_PATH,
  FIELD_SECURE,
  FIELD_EXPIRY,
  FIELD_NAME,
  FIELD_VALUE, /* Some programs leave the value out when it is empty. */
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

/* The fields are separated by tabs, unless copying and pasting has turned the tabs into spaces. */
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

  /* A session cookie has no expiry. An expiry outside GDateTime's range counts as no expiry. */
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

/* Returns where the value of the cookie @name starts in the header of @session, or NULL. */
static const char *
find_in_session (SoupMessageHeaders *session, const char *name)
{
  const char *rest = session != NULL ? soup_message_headers_get_one (session, "Cookie") : NULL;

  for (; rest != NULL; rest = strchr (rest, ';'))
    {
      rest += strspn (rest, "; ");
      if (g_str_has_prefix (rest, name) && rest[strlen (name)] == '=')
        return rest + strlen (name) + 1;
    }
  return NULL;
}

void
weir_cookies_send (SoupCookieJar *jar, SoupMessageHeaders *session, SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_request_headers (message);
  g_autoslist (SoupCookie) due = NULL;
  g_autoptr (GString) all = NULL;

  if (jar != NULL)
    due = soup_cookie_jar_get_cookie_list (jar, soup_message_get_uri (message), TRUE);
  if (due == NULL)
    return;

  all = g_string_new (soup_message_headers_get_one (headers, "Cookie"));
  for (GSList *item = due; item != NULL; item = item->next)
    if (find_in_session (session, soup_cookie_get_name (item->data)) == NULL)
      {
        g_autofree char *pair = soup_cookie_to_cookie_header (item->data);

        g_string_append_printf (all, "%s%s", all->len > 0 ? "; " : "", pair);
      }
  soup_message_headers_replace (headers, "Cookie", all->str);
}

/* Returns whether @session has a cookie of that name, which then gets the value of @cookie. */
static gboolean
renew_in_session (SoupMessageHeaders *session, SoupCookie *cookie)
{
  const char *old = find_in_session (session, soup_cookie_get_name (cookie));
  const char *header = old != NULL ? soup_message_headers_get_one (session, "Cookie") : NULL;
  g_autofree char *renewed = NULL;

  if (old == NULL)
    return FALSE;
  renewed = g_strdup_printf ("%.*s%s%s", (int) (old - header), header,
                             soup_cookie_get_value (cookie), old + strcspn (old, ";"));
  soup_message_headers_replace (session, "Cookie", renewed);
  return TRUE;
}

static gsize
measure (SoupCookie *cookie)
{
  return strlen (soup_cookie_get_name (cookie)) + strlen (soup_cookie_get_value (cookie)) +
         strlen ("=; ");
}

static void
free_cookies (gpointer cookies)
{
  g_queue_free_full (cookies, (GDestroyNotify) soup_cookie_free);
}

/* Keeps track of the cookies that servers have put in @jar, the oldest first. */
static void
on_jar_changed (SoupCookieJar *jar, SoupCookie *before, SoupCookie *after, GQueue *received)
{
  for (GList *link = received->head; before != NULL && link != NULL; link = link->next)
    if (soup_cookie_equal (link->data, before) &&
        g_str_equal (soup_cookie_get_domain (link->data), soup_cookie_get_domain (before)))
      {
        soup_cookie_free (link->data);
        g_queue_delete_link (received, link);
        break;
      }
  if (after != NULL)
    g_queue_push_tail (received, soup_cookie_copy (after));
}

static GQueue *
get_received (SoupCookieJar *jar)
{
  GQueue *received = g_object_get_data (G_OBJECT (jar), RECEIVED);

  if (received != NULL)
    return received;

  received = g_queue_new ();
  g_object_set_data_full (G_OBJECT (jar), RECEIVED, received, free_cookies);
  g_signal_connect (jar, "changed", G_CALLBACK (on_jar_changed), received);
  return received;
}

/* Returns a cookie that must go for @host's cookies to fit in a request, or NULL. The first few
 * cookies stay, since a session's cookie is usually among them. */
static SoupCookie *
find_surplus (GQueue *received, const char *host)
{
  SoupCookie *surplus = NULL;
  gsize size = 0;
  guint count = 0;

  for (GList *link = received->head; link != NULL; link = link->next)
    if (soup_cookie_domain_matches (link->data, host))
      {
        size += measure (link->data);
        if (++count <= FIRST_COOKIES + 1 && link->next != NULL &&
            size - measure (link->data) < MAX_HOST_BYTES / 2)
          surplus = link->data;
      }
  if (count > FEWEST_COOKIES && size > MAX_HOST_BYTES)
    return surplus;
  return received->length > MAX_COOKIES ? g_queue_peek_head (received) : NULL;
}

void
weir_cookies_receive (SoupCookieJar **jar, SoupMessageHeaders *session, SoupMessage *message)
{
  g_autoptr (GSList) cookies = soup_cookies_from_response (message);
  GUri *uri = soup_message_get_uri (message);

  if (cookies != NULL && *jar == NULL)
    *jar = soup_cookie_jar_new ();
  for (GSList *item = cookies; item != NULL; item = item->next)
    {
      GQueue *received = get_received (*jar);

      /* The jar would also give the session's cookie to the other ports of its host. */
      if (renew_in_session (session, item->data))
        {
          soup_cookie_free (item->data);
          continue;
        }

      soup_cookie_jar_add_cookie_full (*jar, item->data, uri, NULL);
      for (guint left = received->length; left > 0; left--)
        {
          SoupCookie *surplus = find_surplus (received, g_uri_get_host (uri));

          if (surplus == NULL)
            break;
          soup_cookie_jar_delete_cookie (*jar, surplus);
        }
    }
}
