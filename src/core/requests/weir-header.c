#include "config.h"

#include "weir-header.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-url.h"

const char *
weir_header_get_line (const char *header)
{
  const char *space = header[0] == '@' ? strchr (header, ' ') : NULL;

  return space != NULL && space > header + 1 ? space + 1 : header;
}

GStrv
weir_header_dup_hosts (const char *header)
{
  const char *line = weir_header_get_line (header);
  g_autofree char *hosts = g_ascii_strdown (header + 1, MAX (line - header - 2, 0));

  return g_strsplit (hosts, ",", -1);
}

gboolean
weir_header_names_hosts (const char *header)
{
  g_auto (GStrv) hosts = weir_header_dup_hosts (header);

  return hosts[0] != NULL && !g_strv_contains ((const char *const *) hosts, "*");
}

char *
weir_header_dup_name (const char *header)
{
  const char *line = weir_header_get_line (header);

  return g_strndup (line, strcspn (line, ":"));
}

gboolean
weir_header_name_may_be_secret (const char *name)
{
  static const char *const harmless[] = { "accept",
                                          "cache-control",
                                          "connection",
                                          "content-length",
                                          "content-type",
                                          "dnt",
                                          "from",
                                          "host",
                                          "origin",
                                          "pragma",
                                          "priority",
                                          "range",
                                          "referer",
                                          "te",
                                          "transfer-encoding",
                                          "upgrade-insecure-requests",
                                          "user-agent",
                                          "x-requested-with",
                                          NULL };
  g_autofree char *lowered = g_ascii_strdown (name, -1);

  return !g_strv_contains (harmless, lowered) && !g_str_has_prefix (lowered, "accept-") &&
         !g_str_has_prefix (lowered, "if-") && !g_str_has_prefix (lowered, "sec-fetch-") &&
         !g_str_has_prefix (lowered, "sec-ch-");
}

gboolean
weir_header_may_be_secret (const char *header)
{
  g_autofree char *name = weir_header_dup_name (header);
  const char *value = weir_header_get_line (header) + strlen (name);

  return value[strspn (value, ": \t")] != '\0' && weir_header_name_may_be_secret (name);
}

static gboolean
is_unbound (const char *header)
{
  return weir_header_get_line (header) == header && weir_header_may_be_secret (header);
}

const char *
weir_headers_find_unbound (const char *const *headers)
{
  for (gsize i = 0; headers != NULL && headers[i] != NULL; i++)
    if (is_unbound (headers[i]))
      return headers[i];
  return NULL;
}

GStrv
weir_headers_bind (const char *const *headers, const char *hosts)
{
  g_autoptr (GStrvBuilder) bound = g_strv_builder_new ();

  for (gsize i = 0; headers != NULL && headers[i] != NULL; i++)
    {
      g_autofree char *header = !is_unbound (headers[i]) ? g_strdup (headers[i])
                                : hosts != NULL          ? weir_header_new (hosts, headers[i])
                                                         : NULL;

      if (header != NULL)
        g_strv_builder_add (bound, header);
    }
  return g_strv_builder_end (bound);
}

gboolean
weir_header_is_for (const char *header, const char *host, const char *authority)
{
  g_auto (GStrv) hosts = weir_header_dup_hosts (header);

  return !weir_header_names_hosts (header) || g_strv_contains ((const char *const *) hosts, host) ||
         g_strv_contains ((const char *const *) hosts, authority);
}

char *
weir_header_new (const char *hosts, const char *line)
{
  g_auto (GStrv) words = g_strsplit_set (hosts, ",; \t", -1);
  GString *header = g_string_new (NULL);

  for (GStrv word = words; *word != NULL; word++)
    {
      g_autofree char *link =
          g_strconcat (weir_url_scheme_length (*word) > 0 ? "" : "https://", *word, NULL);
      g_autoptr (WeirUrl) url = weir_url_parse (link, NULL);
      g_autofree char *host = url != NULL ? weir_url_dup_authority (url) : g_strdup (*word);

      if (**word != '\0')
        g_string_append_printf (header, "%c%s", header->len > 0 ? ',' : '@', host);
    }
  g_string_append_printf (header, "%s%s", header->len > 0 ? " " : "", line);
  return g_string_free (header, FALSE);
}

gboolean
weir_header_check (const char *header, GError **error)
{
  const char *line = weir_header_get_line (header);
  gsize name = strspn (line, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~");
  gboolean valid = name > 0 && line[name] == ':';

  for (const char *p = header; valid && *p != '\0'; p++)
    valid = *p == '\t' || !g_ascii_iscntrl (*p);
  if (!valid)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("A header must be one line of the form “Name: value”"));
  return valid;
}

static gboolean
is_authorization (const char *header)
{
  return g_ascii_strncasecmp (weir_header_get_line (header),
                              "Authorization:", strlen ("Authorization:")) == 0;
}

static gboolean
reaches_host_of (const char *header, const char *other)
{
  g_auto (GStrv) authorities = weir_header_dup_hosts (other);

  for (GStrv authority = authorities; *authority != NULL; authority++)
    {
      g_autofree char *host = g_strndup (*authority, strcspn (*authority, ":"));

      if (weir_header_is_for (header, host, *authority))
        return TRUE;
    }
  return !weir_header_names_hosts (other);
}

gboolean
weir_header_check_at (const char *const *headers, gsize index, GError **error)
{
  for (gsize i = 0; i < index && is_authorization (headers[index]); i++)
    if (is_authorization (headers[i]) && (reaches_host_of (headers[i], headers[index]) ||
                                          reaches_host_of (headers[index], headers[i])))
      {
        g_set_error_literal (
            error, WEIR_ERROR, WEIR_ERROR_FAILED,
            _ ("There can be only one Authorization header for each host, so give each of them its own hosts"));
        return FALSE;
      }
  return weir_header_check (headers[index], error);
}
