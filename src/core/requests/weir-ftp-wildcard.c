#include "weir-ftp-wildcard.h"

#include <fnmatch.h>
#include <string.h>

#include "weir-url.h"

const char *
weir_ftp_wildcard_find (const char *address)
{
  const char *host;
  const char *slash;

  if (!weir_url_is_ftp (address))
    return NULL;
  host = address + weir_url_scheme_length (address) + strlen ("://");
  slash = memrchr (host, '/', strcspn (host, "#"));
  return slash != NULL && strcspn (slash, "*?[") < strcspn (slash, "#") ? slash + 1 : NULL;
}

gboolean
weir_ftp_wildcard_matches (const char *wildcard, const char *name)
{
  g_autoptr (GString) glob = g_string_new (NULL);

  for (const char *p = wildcard; *p != '\0'; p++)
    {
      gboolean is_escaped = *p == '%' && g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2]);
      char c =
          is_escaped ? (char) (g_ascii_xdigit_value (p[1]) << 4 | g_ascii_xdigit_value (p[2])) : *p;

      if (c == '\\' || (is_escaped && strchr ("*?[]", c) != NULL))
        g_string_append_c (glob, '\\');
      g_string_append_c (glob, c);
      p += is_escaped ? 2 : 0;
    }
  return fnmatch (glob->str, name, 0) == 0;
}
