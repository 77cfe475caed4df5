#include "config.h"

#include "weir-curl-session.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-header.h"
#include "weir-url.h"

/* A browser sends about twenty headers. */
#define MAX_HEADERS 100

/* Returns whether a header describes the one request that the browser made, and so would give Weir
 * a part of a file, no file, or another form of it. */
static gboolean
spoils_download (const char *header)
{
  static const char *const names[] = { "accept-encoding",
                                       "alt-used",
                                       "connection",
                                       "expect",
                                       "host",
                                       "keep-alive",
                                       "priority",
                                       "range",
                                       "te",
                                       "transfer-encoding",
                                       "upgrade",
                                       "upgrade-insecure-requests",
                                       NULL };
  static const char *const prefixes[] = { "content-", "if-", "proxy-", "sec-fetch-" };
  g_autofree char *name = g_ascii_strdown (header, strcspn (header, ":"));

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (name, prefixes[i]))
      return TRUE;
  /* A browser lists the types that it can show, and puts web pages first. An API asks for one. */
  return g_strv_contains (names, name) ||
         (g_str_equal (name, "accept") && strpbrk (header, ",*") != NULL);
}

static void
leave_out (WeirCurlSession *self, const char *text)
{
  if (self->unknown == NULL)
    self->unknown = g_strndup (text, strcspn (text, ": "));
}

static void
add_header (WeirCurlSession *self, const char *start, const WeirWord *value)
{
  g_autofree char *header = g_strconcat (start, value->text, NULL);

  if (value->variable || header[0] == '@')
    leave_out (self, header[0] == '@' || strchr (header, ':') == NULL ? "--header" : header);
  else if (weir_header_check (header, NULL) && !spoils_download (header))
    {
      if (self->headers == NULL)
        self->headers = g_ptr_array_new_null_terminated (1, g_free, TRUE);
      if (self->headers->len < MAX_HEADERS)
        g_ptr_array_add (self->headers, g_steal_pointer (&header));
    }
}

static gboolean
is (const char *option, const char *letter, const char *name)
{
  return g_str_equal (option, letter) || g_str_equal (option, name);
}

void
weir_curl_session_take (WeirCurlSession *self, const char *option, const WeirWord *value)
{
  if (is (option, "H", "header"))
    add_header (self, "", value);
  else if (is (option, "A", "user-agent"))
    add_header (self, "User-Agent: ", value);
  else if (is (option, "e", "referer"))
    add_header (self, "Referer: ", value);
  else if (g_str_equal (option, "oauth2-bearer"))
    add_header (self, "Authorization: Bearer ", value);
  /* Without an equals sign, the value names a file. A list must not make Weir send a file. */
  else if (is (option, "b", "cookie") && strchr (value->text, '=') != NULL)
    add_header (self, "Cookie: ", value);
  else if (is (option, "b", "cookie"))
    leave_out (self, "--cookie");
  else if (is (option, "u", "user") && (value->variable || strchr (value->text, ':') == NULL))
    leave_out (self, "--user");
  else if (is (option, "u", "user") && self->login == NULL)
    self->login = g_strdup (value->text);
}

/* Returns the part of @sign_in that decides who the user is. */
static char *
dup_secrets (const WeirSignIn *sign_in)
{
  GString *text = g_string_new (sign_in->user);

  if (sign_in->password != NULL)
    g_string_append_printf (text, "\n%s", sign_in->password);
  for (gsize i = 0; sign_in->headers != NULL && sign_in->headers[i] != NULL; i++)
    if (weir_header_may_be_secret (sign_in->headers[i]))
      g_string_append_printf (text, "\n%s", sign_in->headers[i]);
  return g_string_free (text, FALSE);
}

/* Returns TRUE only the first time, so that thousands of like lines give one warning. */
static gboolean
is_news (WeirListReader *reader, const char *subject)
{
  if (reader->warned == NULL)
    reader->warned = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return g_hash_table_add (reader->warned, g_strdup (subject));
}

/* An origin has one session. A later command replaces it only if it has other secrets, since a
 * browser's last request has its freshest cookies. */
static void
give (WeirListReader *reader, guint64 line, const WeirSignIn *sign_in)
{
  g_autofree char *key = g_strdup_printf ("%d %s", sign_in->kind, sign_in->origin);
  const WeirSignIn *known = g_hash_table_lookup (reader->report->sign_ins, key);
  g_autofree char *secrets = dup_secrets (sign_in);
  g_autofree char *known_secrets = known != NULL ? dup_secrets (known) : NULL;

  if (known != NULL && (*secrets == '\0' || g_str_equal (secrets, known_secrets)))
    return;
  if (known != NULL && *known_secrets != '\0' && is_news (reader, sign_in->origin))
    weir_list_reader_warn (
        reader, line,
        _ ("the commands for this site sign in differently, and the last one counts for all"),
        sign_in->origin);

  g_hash_table_insert (reader->report->sign_ins, g_steal_pointer (&key),
                       weir_sign_in_copy (sign_in));
  if (reader->sink->sign_in != NULL)
    reader->sink->sign_in (sign_in, reader->user_data);
}

void
weir_curl_session_give (const WeirCurlSession *self,
                        WeirListReader *reader,
                        guint64 line,
                        const char *url)
{
  g_autoptr (WeirUrl) parsed = NULL;
  g_autofree char *origin = NULL;

  if (self->unknown != NULL && is_news (reader, self->unknown))
    weir_list_reader_warn (reader, line, _ ("left out, since its value is in a variable or a file"),
                           self->unknown);
  if (self->headers != NULL || self->login != NULL)
    parsed = weir_url_parse (url, NULL);
  if (parsed == NULL || reader->error != NULL)
    return;

  origin = weir_url_dup_origin (parsed);
  if (self->headers != NULL && g_str_has_prefix (origin, "http"))
    give (reader, line,
          &(WeirSignIn){ .kind = WEIR_SIGN_IN_SESSION,
                         .origin = origin,
                         .headers = (const char *const *) self->headers->pdata });
  if (self->login != NULL)
    {
      g_auto (GStrv) login = g_strsplit (self->login, ":", 2);

      give (reader, line,
            &(WeirSignIn){ .origin = origin, .user = login[0], .password = login[1] });
    }
}

void
weir_curl_session_clear (WeirCurlSession *self)
{
  g_clear_pointer (&self->headers, g_ptr_array_unref);
  g_clear_pointer (&self->login, g_free);
  g_clear_pointer (&self->unknown, g_free);
}
