#include "config.h"

#include "weir-request-headers.h"

#include <string.h>

#include "weir-header.h"

static gboolean
is_named (const char *name, const char *wanted)
{
  return g_ascii_strcasecmp (name, wanted) == 0;
}

static void
add_custom (SoupMessageHeaders *custom, SoupMessageHeaders *defaults, const char *line)
{
  g_autofree char *name = g_strndup (line, strcspn (line, ":"));
  g_autofree char *value = g_strstrip (g_strdup (line + strlen (name) + 1));
  const char *earlier = soup_message_headers_get_one (custom, name);
  g_autofree char *joined = NULL;

  soup_message_headers_remove (defaults, name);
  /* Content-Length and Transfer-Encoding announce a body, which a server would wait for in vain. */
  if (value[0] == '\0' || is_named (name, "Content-Length") || is_named (name, "Transfer-Encoding"))
    return;

  if (earlier != NULL && !is_named (name, "Host"))
    joined = g_strconcat (earlier, is_named (name, "Cookie") ? "; " : ", ", value, NULL);
  soup_message_headers_replace (custom, name, joined != NULL ? joined : value);
}

gboolean
weir_request_headers_configure (WeirRequestHeaders *headers,
                                const WeirOptions *options,
                                GError **error)
{
  g_autoptr (GStrvBuilder) custom = g_strv_builder_new ();
  const char *user_agent = "Weir/" WEIR_VERSION;
  g_autofree char *agent_line = g_strconcat ("User-Agent: ", options->user_agent, NULL);
  gboolean valid = weir_header_check (agent_line, error);

  if (valid && options->user_agent != NULL && options->user_agent[0] != '\0')
    user_agent = options->user_agent;

  weir_request_headers_clear (headers);
  headers->common = soup_message_headers_new (SOUP_MESSAGE_HEADERS_REQUEST);
  soup_message_headers_append (headers->common, "User-Agent", user_agent);
  soup_message_headers_append (headers->common, "Accept", "*/*");
  soup_message_headers_append (headers->common, "Accept-Encoding", "identity");
  headers->own = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify) soup_message_headers_unref);
  for (GStrv line = options->headers; line != NULL && *line != NULL; line++)
    {
      if (weir_header_check_at ((const char *const *) options->headers, line - options->headers,
                                valid ? error : NULL))
        g_strv_builder_add (custom, *line);
      else
        valid = FALSE;
    }
  headers->custom = g_strv_builder_end (custom);
  return valid;
}

static SoupMessageHeaders *
new_own (const WeirRequestHeaders *headers, const char *applying)
{
  g_autoptr (SoupMessageHeaders) custom = soup_message_headers_new (SOUP_MESSAGE_HEADERS_REQUEST);
  SoupMessageHeaders *own = soup_message_headers_new (SOUP_MESSAGE_HEADERS_REQUEST);

  weir_request_headers_copy (headers->common, own);
  for (gsize i = 0; applying[i] != '\0'; i++)
    if (applying[i] == '+')
      add_custom (custom, own, weir_header_get_line (headers->custom[i]));
  weir_request_headers_copy (custom, own);
  return own;
}

static WeirWithholding
decide (const char *header, const WeirUrl *url, const WeirRoute *route)
{
  g_autofree char *authority = weir_url_dup_authority (url);
  WeirWithholding verdict = weir_credential_decide (
      weir_header_names_hosts (header) ? WEIR_CREDENTIAL_FOR_HOST : WEIR_CREDENTIAL_FOR_LIST,
      route);

  if (verdict == WEIR_CREDENTIAL_SENT && !weir_header_is_for (header, url->host, authority))
    return WEIR_WITHHELD_FROM_STRANGER;
  return verdict;
}

static gboolean
is_authorization (const char *header)
{
  g_autofree char *name = weir_header_dup_name (header);

  return g_ascii_strcasecmp (name, "Authorization") == 0;
}

char *
weir_request_headers_explain (const WeirRequestHeaders *headers,
                              const WeirUrl *url,
                              const WeirRoute *route,
                              gboolean wants_password)
{
  const char *withheld = NULL;
  g_autofree char *name = NULL;

  for (GStrv header = headers->custom; *header != NULL; header++)
    if (wants_password ? is_authorization (*header) : weir_header_may_be_secret (*header))
      {
        if (decide (*header, url, route) == WEIR_CREDENTIAL_SENT)
          return NULL;
        withheld = withheld != NULL ? withheld : *header;
      }
  if (withheld == NULL)
    return NULL;

  name = weir_header_dup_name (withheld);
  return weir_credential_explain_header (decide (withheld, url, route), url, name);
}

SoupMessageHeaders *
weir_request_headers_get (WeirRequestHeaders *headers, const WeirUrl *url, const WeirRoute *route)
{
  g_autofree char *applying = NULL;

  if (headers->custom[0] == NULL)
    return headers->common;

  applying = g_strnfill (g_strv_length (headers->custom), '-');
  for (gsize i = 0; headers->custom[i] != NULL; i++)
    if (decide (headers->custom[i], url, route) == WEIR_CREDENTIAL_SENT)
      applying[i] = '+';
  if (!g_hash_table_contains (headers->own, applying))
    g_hash_table_insert (headers->own, g_strdup (applying), new_own (headers, applying));
  return g_hash_table_lookup (headers->own, applying);
}

void
weir_request_headers_clear (WeirRequestHeaders *headers)
{
  g_clear_pointer (&headers->common, soup_message_headers_unref);
  g_clear_pointer (&headers->custom, g_strfreev);
  g_clear_pointer (&headers->own, g_hash_table_unref);
}

void
weir_request_headers_copy (SoupMessageHeaders *from, SoupMessageHeaders *to)
{
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, from);
  while (soup_message_headers_iter_next (&iter, &name, &value))
    soup_message_headers_replace (to, name, value);
}

gboolean
weir_request_headers_hold_secret (SoupMessageHeaders *headers)
{
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, headers);
  while (soup_message_headers_iter_next (&iter, &name, &value))
    if (weir_header_name_may_be_secret (name))
      return TRUE;
  return FALSE;
}

SoupMessageHeaders *
weir_request_headers_new_session (const char *const *lines)
{
  g_autoptr (SoupMessageHeaders) defaults = soup_message_headers_new (SOUP_MESSAGE_HEADERS_REQUEST);
  SoupMessageHeaders *session = soup_message_headers_new (SOUP_MESSAGE_HEADERS_REQUEST);

  for (; lines != NULL && *lines != NULL; lines++)
    if (weir_header_check (*lines, NULL))
      add_custom (session, defaults, weir_header_get_line (*lines));
  return session;
}

void
weir_request_headers_set_lines (SoupMessageHeaders *headers, const char *const *lines)
{
  for (; lines != NULL && *lines != NULL; lines++)
    {
      g_auto (GStrv) parts = g_strsplit (*lines, ":", 2);

      soup_message_headers_replace (headers, parts[0], g_strstrip (parts[1]));
    }
}
