#include "config.h"

#include "weir-credentials.h"

#include <glib/gi18n-lib.h>
#include <string.h>

WeirWithholding
weir_credential_decide (WeirCredential credential, const WeirRoute *route)
{
  WeirNamer named_by = route->provenance.named_by;

  if (credential == WEIR_CREDENTIAL_FOR_ORIGIN || named_by == WEIR_NAMED_BY_USER)
    return WEIR_CREDENTIAL_SENT;
  if (route->provenance.left_tls && !route->is_encrypted)
    return WEIR_WITHHELD_IN_CLEAR;
  if (credential == WEIR_CREDENTIAL_FOR_HOST ||
      (credential == WEIR_CREDENTIAL_DEFAULT_LOGIN && named_by == WEIR_NAMED_BY_REDIRECT &&
       route->is_on_users_host))
    return WEIR_CREDENTIAL_SENT;
  return WEIR_WITHHELD_FROM_STRANGER;
}

static WeirCredential
classify (const WeirNetrcEntry *entry)
{
  if (entry->machine == NULL)
    return WEIR_CREDENTIAL_DEFAULT_LOGIN;
  return strstr (entry->machine, "://") != NULL ? WEIR_CREDENTIAL_FOR_ORIGIN
                                                : WEIR_CREDENTIAL_FOR_HOST;
}

const WeirNetrcEntry *
weir_credential_find_login (WeirNetrc *netrc,
                            const WeirUrl *url,
                            const char *user,
                            const WeirRoute *route,
                            WeirWithholding *why)
{
  const WeirNetrcEntry *entry = netrc != NULL ? weir_netrc_find (netrc, url, user, TRUE) : NULL;
  WeirWithholding verdict;

  if (entry == NULL)
    return NULL;
  verdict = weir_credential_decide (classify (entry), route);

  if (verdict == WEIR_CREDENTIAL_SENT)
    return entry;
  if (entry->machine == NULL)
    verdict = WEIR_WITHHELD_FROM_STRANGER;
  *why = verdict;
  return NULL;
}

gsize
weir_credential_measure_share (const WeirUrl *url)
{
  /* The share's token follows each mark but the last, where it is the user name. */
  static const char *const marks[] = { "/public.php/dav/files/", "/remote.php/dav/public-files/",
                                       "/public.php/webdav" };

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    {
      const char *mark = strstr (url->path, marks[i]);
      gsize length = mark != NULL ? mark - url->path + strlen (marks[i]) : 0;

      if (length > 0)
        return length + strcspn (url->path + length, "/");
    }
  return 0;
}

char *
weir_credential_explain_login (WeirWithholding why, const WeirUrl *url)
{
  g_autofree char *origin = weir_url_dup_origin (url);

  if (why == WEIR_WITHHELD_IN_CLEAR)
    /* Translators: keep the word "machine". An address, "http" or "ftp", and the address again. */
    return g_strdup_printf (_ ("the login was withheld from %s, because the way there led from "
                               "https to %s; to allow it, write “machine %s” in .netrc"),
                            origin, url->scheme, origin);
  if (why == WEIR_WITHHELD_FROM_STRANGER)
    /* Translators: keep the words "default" and "machine". Both %s are an address. */
    return g_strdup_printf (
        _ ("the default login of .netrc was withheld from %s, which you did not "
           "name; to allow it, write “machine %s” in .netrc"),
        origin, origin);
  return NULL;
}

char *
weir_credential_explain_header (WeirWithholding why, const WeirUrl *url, const char *name)
{
  g_autofree char *origin = weir_url_dup_origin (url);
  g_autofree char *authority = weir_url_dup_authority (url);

  if (why == WEIR_WITHHELD_IN_CLEAR)
    /* Translators: a header's name, and an address such as http://example.org. */
    return g_strdup_printf (_ ("the %s header was withheld from %s, because the way there led from "
                               "https to http; to allow it, list the link yourself"),
                            name, origin);
  if (why == WEIR_WITHHELD_FROM_STRANGER)
    /* Translators: a header's name, an address, a host, and the header's name again. */
    return g_strdup_printf (_ ("the %s header was withheld from %s; to allow it, name that host, "
                               "as in “@%s %s: …”"),
                            name, origin, authority, name);
  return NULL;
}
