#include "config.h"

#include "weir-server-reason.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-secrets.h"
#include "weir-signed-link.h"
#include "weir-web-page.h"

#define QUOTE " “"

static gboolean
mentions (const char *text, const char *words)
{
  return text != NULL && strcasestr (text, words) != NULL;
}

static gboolean
has_expired (const WeirReplyFacts *reply, const char *url)
{
  gint64 expiry = url != NULL ? weir_signed_link_get_expiry (url) : -1;

  return expiry >= 0 && expiry <= reply->now;
}

/* Without a query, what has expired is a session and not the link. */
static gboolean
is_said_to_have_expired (const WeirReplyFacts *reply, const char *gist, const char *url)
{
  return url != NULL && strchr (url, '?') != NULL &&
         (mentions (gist, "expired") || mentions (reply->explanation, "<Code>ExpiredToken") ||
          mentions (reply->explanation, "not valid in the specified time frame"));
}

/* Most error pages only say their status again. */
static char *
dup_gist (const WeirReplyFacts *reply)
{
  g_autofree char *gist =
      reply->explanation != NULL ? weir_web_page_dup_gist (reply->explanation) : NULL;

  return gist != NULL && !mentions (reply->failure->message, gist) ? g_steal_pointer (&gist) : NULL;
}

GError *
weir_server_reason_explain (const WeirReplyFacts *reply, const char *url)
{
  g_autofree char *gist = dup_gist (reply);
  g_autofree char *message =
      gist != NULL ? g_strdup_printf ("%s:" QUOTE "%s”", reply->failure->message, gist)
                   : g_strdup (reply->failure->message);
  WeirError code = reply->failure->code;
  gboolean denied = code != WEIR_ERROR_REFUSED && (reply->status == 400 || reply->status == 401 ||
                                                   reply->status == 403 || reply->status == 410);
  const char *advice = NULL;

  if (denied && (has_expired (reply, url) ||
                 (reply->final_url == NULL && is_said_to_have_expired (reply, gist, url))))
    {
      code = WEIR_ERROR_EXPIRED;
      advice = _ ("the link has expired; load a fresh list to renew it");
    }
  else if (denied && (has_expired (reply, reply->final_url) ||
                      is_said_to_have_expired (reply, gist, reply->final_url)))
    {
      code = WEIR_ERROR_TEMPORARY;
      advice = _ ("it was redirected to a link that has expired");
    }
  else if (code == WEIR_ERROR_BOT_CHECK)
    advice = _ ("the site checks for bots; pass the check in a browser, then give Weir that "
                "browser’s cookies and user agent");
  else if (denied && mentions (reply->explanation, "guestbook response"))
    advice = _ ("Weir fills in no guestbook, so download this on the dataset’s web page");
  else if (denied && (mentions (gist, "gated") || mentions (gist, "is restricted")))
    advice = _ ("ask for access on the site, and give your token as an Authorization header");

  weir_secrets_mask (reply->secrets, &message);
  return advice != NULL ? g_error_new (WEIR_ERROR, code, "%s; %s", message, advice)
                        : g_error_new_literal (WEIR_ERROR, code, message);
}

char *
weir_server_reason_strip (const char *message)
{
  const char *quote = strstr (message, ":" QUOTE);

  return g_strndup (message, quote != NULL ? (gsize) (quote - message) : strlen (message));
}
