#include "config.h"

#include "weir-url.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-text.h"

static const struct
{
  const char *name;
  int port;
} schemes[] = { { "http", 80 }, { "https", 443 }, { "ftp", 21 }, { "ftps", 990 }, { "sftp", 0 } };

static int
get_usual_port (const WeirUrl *url)
{
  gsize i = 0;

  while (i + 1 < G_N_ELEMENTS (schemes) && schemes[i].name != url->scheme)
    i++;
  return schemes[i].port;
}

/* Each member points to where that part of a URL starts. A missing part is empty. */
typedef struct
{
  const char *login;    /* (unowned) */
  const char *host;     /* (unowned) */
  const char *path;     /* (unowned) */
  const char *query;    /* (unowned) */
  const char *fragment; /* (unowned) */
} Parts;

static Parts
split (const char *text)
{
  gsize scheme = weir_url_scheme_length (text);
  Parts parts = { .login = scheme > 0 ? text + scheme + strlen ("://") : text };
  const char *at;

  parts.path = parts.login + strcspn (parts.login, "/?#");
  at = memrchr (parts.login, '@', parts.path - parts.login);
  parts.host = at != NULL ? at + 1 : parts.login;
  parts.query = parts.path + strcspn (parts.path, "?#");
  parts.fragment = parts.query + strcspn (parts.query, "#");
  return parts;
}

gsize
weir_url_scheme_length (const char *text)
{
  gsize length = 0;

  if (!g_ascii_isalpha (text[0]))
    return 0;
  while (g_ascii_isalnum (text[length]) || text[length] == '+' || text[length] == '-' ||
         text[length] == '.')
    length++;
  return g_str_has_prefix (text + length, "://") ? length : 0;
}

static char *
escape_for_request (const char *start, const char *end)
{
  GString *escaped = g_string_sized_new (end - start + 1);

  for (const char *p = start; p < end; p++)
    {
      if (g_ascii_isgraph (*p))
        g_string_append_c (escaped, *p);
      else
        g_string_append_printf (escaped, "%%%02X", (guchar) *p);
    }
  return g_string_free (escaped, FALSE);
}

char *
weir_url_unescape (const char *text)
{
  char *unescaped = g_uri_unescape_string (text, NULL);

  return unescaped != NULL ? unescaped : g_strdup (text);
}

static char *
unescape_login (const char *start, const char *end)
{
  g_autofree char *text = g_strndup (start, end - start);

  return weir_url_unescape (text);
}

static void
parse_login (WeirUrl *url, const char *start, const char *end)
{
  const char *colon = memchr (start, ':', end - start);

  url->user = unescape_login (start, colon != NULL ? colon : end);
  if (colon != NULL)
    url->password = unescape_login (colon + 1, end);
}

static char *
parse_host_name (const char *start, const char *end)
{
  g_autofree char *given = g_strndup (start, end - start);
  g_autofree char *ascii = NULL;

  if (given[0] == '[')
    {
      if (end[-1] != ']')
        return NULL;
      ascii = g_ascii_strdown (given + 1, end - start - 2);
      return g_hostname_is_ip_address (ascii) ? g_steal_pointer (&ascii) : NULL;
    }

  if (g_str_is_ascii (given))
    ascii = g_ascii_strdown (given, -1);
  else if (g_utf8_validate (given, -1, NULL))
    ascii = g_hostname_to_ascii (given);
  if (ascii == NULL || ascii[0] == '\0' ||
      ascii[strspn (ascii, "abcdefghijklmnopqrstuvwxyz0123456789-._")] != '\0')
    return NULL;
  return g_steal_pointer (&ascii);
}

static gboolean
parse_host (WeirUrl *url, const char *start, const char *end, GError **error)
{
  const char *colon = memrchr (start, ':', end - start);
  guint64 port = get_usual_port (url);

  if (colon == NULL || memchr (colon, ']', end - colon) != NULL)
    colon = end;
  if (end - colon > 1)
    {
      g_autofree char *digits = g_strndup (colon + 1, end - colon - 1);

      if (!g_ascii_string_to_unsigned (digits, 10, 1, G_MAXUINT16, &port, NULL))
        {
          g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                               _ ("the port is not a number from 1 to 65535"));
          return FALSE;
        }
    }

  url->port = (int) port;
  url->host = parse_host_name (start, colon);
  if (url->host == NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the URL has no valid host name"));
  return url->host != NULL;
}

static const char *
find_scheme (const char *text, GError **error)
{
  g_autofree char *scheme = g_ascii_strdown (text, weir_url_scheme_length (text));

  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_str_equal (scheme, schemes[i].name))
      return schemes[i].name;

  if (scheme[0] == '\0')
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("the URL does not start with http:// or https://"));
  else
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                 _ ("%s:// is not supported, only http, https, ftp, ftps and sftp"), scheme);
  return NULL;
}

WeirUrl *
weir_url_parse (const char *text, GError **error)
{
  g_autoptr (WeirUrl) url = g_new0 (WeirUrl, 1);
  Parts parts = split (text);

  url->scheme = find_scheme (text, error);
  if (url->scheme == NULL)
    return NULL;
  if (parts.fragment - text > WEIR_MAX_URL_LENGTH)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                           _ ("the URL is longer than the limit of 16 KiB"));
      return NULL;
    }

  url->https = g_str_equal (url->scheme, "https");
  if (!parse_host (url, parts.host, parts.path, error))
    return NULL;
  if (parts.host > parts.login)
    parse_login (url, parts.login, parts.host - 1);
  url->path = *parts.path == '/' ? escape_for_request (parts.path, parts.query) : g_strdup ("/");
  if (*parts.query == '?')
    url->query = escape_for_request (parts.query + 1, parts.fragment);
  return g_steal_pointer (&url);
}

gboolean
weir_url_check (const char *text, GError **error)
{
  g_autoptr (WeirUrl) url = weir_url_parse (text, error);

  return url != NULL;
}

void
weir_url_free (WeirUrl *url)
{
  g_free (url->user);
  g_free (url->password);
  g_free (url->host);
  g_free (url->path);
  g_free (url->query);
  g_free (url);
}

char *
weir_url_dup_authority (const WeirUrl *url)
{
  gboolean ipv6 = strchr (url->host, ':') != NULL;
  char port[sizeof ":65535"] = "";

  if (url->port != get_usual_port (url))
    g_snprintf (port, sizeof port, ":%d", url->port);
  return g_strconcat (ipv6 ? "[" : "", url->host, ipv6 ? "]" : "", port, NULL);
}

char *
weir_url_dup_origin (const WeirUrl *url)
{
  g_autofree char *authority = weir_url_dup_authority (url);

  return g_strconcat (url->scheme, "://", authority, NULL);
}

gboolean
weir_url_is_same_origin (const char *text, const char *other)
{
  g_autoptr (WeirUrl) first = NULL;
  g_autoptr (WeirUrl) second = NULL;

  if (g_str_equal (text, other))
    return TRUE;

  first = weir_url_parse (text, NULL);
  second = weir_url_parse (other, NULL);
  return first != NULL && second != NULL && first->scheme == second->scheme &&
         first->port == second->port && g_str_equal (first->host, second->host);
}

char *
weir_url_dup_for_doi (const char *text)
{
  static const char *const openings[] = { "doi:", "doi.org/", "dx.doi.org/" };
  g_autofree char *escaped = NULL;
  const char *slash;

  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    if (g_ascii_strncasecmp (text, openings[i], strlen (openings[i])) == 0)
      text += strlen (openings[i]);
  text += strspn (text, " ");
  if (!g_str_has_prefix (text, "10."))
    return NULL;

  /* A registrant's number has four digits or more, which no IP address has. */
  slash = text + strspn (text, G_CSET_DIGITS ".");
  if (strspn (text + strlen ("10."), G_CSET_DIGITS) < 4 || slash[0] != '/' || slash[1] == '\0' ||
      strpbrk (slash, " \t\r\n") != NULL)
    return NULL;

  escaped = g_uri_escape_string (text, "/:()", FALSE);
  return g_strconcat ("https://doi.org/", escaped, NULL);
}

char *
weir_url_dup_for_accession (const char *text)
{
  static GRegex *regex;

  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new ("^(?:" WEIR_ACCESSION ")\\z", G_REGEX_RAW, 0, NULL));
  return g_regex_match (regex, text, 0, NULL)
             ? g_strconcat ("https://www.ebi.ac.uk/ena/browser/view/", text, NULL)
             : NULL;
}

gboolean
weir_url_is_ftp (const char *text)
{
  return g_ascii_strncasecmp (text, "ftp://", strlen ("ftp://")) == 0 ||
         g_ascii_strncasecmp (text, "ftps://", strlen ("ftps://")) == 0;
}

gboolean
weir_url_is_sftp (const char *text)
{
  return g_ascii_strncasecmp (text, "sftp://", strlen ("sftp://")) == 0;
}

gboolean
weir_url_is_encrypted (const char *text)
{
  return weir_url_is_sftp (text) ||
         g_ascii_strncasecmp (text, "https://", strlen ("https://")) == 0 ||
         g_ascii_strncasecmp (text, "ftps://", strlen ("ftps://")) == 0;
}

char *
weir_url_dup_endpoint (const char *variable, const char *usual)
{
  const char *given = g_getenv (variable);

  if (given == NULL || given[0] == '\0')
    return g_strdup (usual);
  return g_strndup (given, strlen (given) - g_str_has_suffix (given, "/"));
}

gboolean
weir_url_is_loopback (const WeirUrl *url)
{
  return g_str_equal (url->host, "localhost") || g_str_has_suffix (url->host, ".localhost") ||
         g_str_equal (url->host, "::1") ||
         (g_str_has_prefix (url->host, "127.") && g_hostname_is_ip_address (url->host));
}

/* Appends @path, which starts with a slash, without its "." and ".." segments. */
static void
append_without_dots (GString *url, const char *path)
{
  gsize root = url->len;

  while (*path != '\0')
    {
      gsize length = 1 + strcspn (path + 1, "/");
      gboolean up = length == 3 && g_str_has_prefix (path, "/..");
      gboolean dots = up || (length == 2 && path[1] == '.');
      const char *parent = up ? memrchr (url->str + root, '/', url->len - root) : NULL;

      if (parent != NULL)
        g_string_truncate (url, parent - url->str);
      if (!dots)
        g_string_append_len (url, path, length);
      path += length;
      if (dots && *path == '\0')
        g_string_append_c (url, '/');
    }
}

char *
weir_url_resolve (const char *base, const char *reference)
{
  Parts parts = split (base);
  gsize length = strcspn (reference, "?#");
  g_autoptr (GString) path = g_string_new (NULL);
  GString *url;

  if (weir_url_scheme_length (reference) > 0)
    return g_strdup (reference);
  if (g_str_has_prefix (reference, "//"))
    return g_strdup_printf ("%.*s:%s", (int) weir_url_scheme_length (base), base, reference);
  if (length == 0)
    return g_strdup_printf ("%.*s%s",
                            (int) ((*reference == '?' ? parts.query : parts.fragment) - base), base,
                            reference);

  if (*reference != '/')
    {
      const char *slash = memrchr (parts.path, '/', parts.query - parts.path);

      g_string_append_len (path, parts.path, slash != NULL ? slash - parts.path : 0);
      g_string_append_c (path, '/');
    }
  g_string_append_len (path, reference, length);

  url = g_string_new_len (base, parts.path - base);
  append_without_dots (url, path->str);
  return g_string_free (g_string_append (url, reference + length), FALSE);
}

char *
weir_url_remove_dots (const char *text)
{
  Parts parts = split (text);
  g_autofree char *path = g_strndup (parts.path, parts.query - parts.path);
  GString *url = g_string_new_len (text, parts.path - text);

  append_without_dots (url, path);
  return g_string_free (g_string_append (url, parts.query), FALSE);
}

/* A password with a bare slash, "?" or "#" looks like a port that is no number. */
static Parts
split_to_hide_login (const char *text)
{
  Parts parts = split (text);
  const char *colon = memchr (parts.host, ':', parts.path - parts.host);
  const char *at = strchr (parts.path, '@');

  if (at != NULL && colon != NULL && *parts.host != '[' &&
      colon + 1 + strspn (colon + 1, G_CSET_DIGITS) < parts.path)
    parts.host = at + 1;
  return parts;
}

/* Returns @url without the signature of an Azure container or account, or NULL if it has none.
 * Unlike the signature of one link, it opens every file there, as a password does. */
static char *
mask_container_signature (const char *url)
{
  const char *query = strchr (url, '?');
  const char *name = query != NULL ? strstr (query, "sig=") : NULL;

  if (name == NULL || !g_regex_match_simple ("[?&](sr=[cd]\\b|srt=)", query, G_REGEX_RAW, 0))
    return NULL;
  return g_strdup_printf ("%.*ssig=***%s", (int) (name - url), url, name + strcspn (name, "&#"));
}

char *
weir_url_redact (const char *given)
{
  g_autofree char *unsigned_url = mask_container_signature (given);
  const char *text = unsigned_url != NULL ? unsigned_url : given;
  Parts parts = split_to_hide_login (text);
  const char *colon = memchr (parts.login, ':', parts.host - parts.login);
  g_autofree char *masked = NULL;

  if (parts.host == parts.login || (colon == NULL && weir_url_is_sftp (text)))
    return weir_text_printable (text);

  /* Except in SFTP, a login with no password is usually a token. */
  masked = g_strdup_printf ("%.*s***@%s", (int) ((colon != NULL ? colon + 1 : parts.login) - text),
                            text, parts.host);
  return weir_text_printable (masked);
}

char *
weir_url_mask_secrets (const char *text)
{
  g_autofree char *shown = weir_url_redact (text);
  Parts parts = split (shown);
  const char *parameters = memchr (parts.path, ';', parts.query - parts.path);
  const char *rest = parameters != NULL ? parameters : parts.query;
  GString *masked = g_string_new_len (shown, rest - shown);

  while (*rest != '\0')
    {
      gsize length = 1 + strcspn (rest + 1, "&");
      const char *equals = memchr (rest, '=', length);

      /* Base64 ends in equals signs, and is no name. */
      if (equals != NULL && equals + strspn (equals, "=") == rest + length)
        equals = NULL;
      g_string_append_len (masked, rest, equals != NULL ? equals + 1 - rest : 1);
      g_string_append (masked, "***");
      rest += length;
    }
  return g_string_free (masked, FALSE);
}

char *
weir_url_strip_login (const char *text)
{
  Parts parts = split_to_hide_login (text);
  const char *colon = memchr (parts.login, ':', parts.host - parts.login);

  if (!weir_url_is_sftp (text) || colon == parts.login)
    return g_strdup_printf ("%.*s%s", (int) (parts.login - text), text, parts.host);
  return colon != NULL ? g_strdup_printf ("%.*s@%s", (int) (colon - text), text, parts.host)
                       : g_strdup (text);
}

guint64
weir_url_hash (const char *text)
{
  guint64 hash = G_GUINT64_CONSTANT (0xcbf29ce484222325);

  /* The hash is FNV-1a with a final mix, because FNV alone leaves the last bytes out of the high
   * bits. */
  for (const guchar *p = (const guchar *) text; *p != '\0'; p++)
    hash = (hash ^ *p) * G_GUINT64_CONSTANT (0x100000001b3);
  hash = (hash ^ (hash >> 32)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 32);
}

char *
weir_url_dup_host (const char *text)
{
  g_autoptr (WeirUrl) url = weir_url_parse (text, NULL);

  return url != NULL ? weir_url_dup_authority (url) : g_strdup ("");
}
