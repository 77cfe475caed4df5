#pragma once

#include <libsoup/soup.h>

#include "weir-url.h"

G_BEGIN_DECLS

/* Returns the proxies that http_proxy, https_proxy, all_proxy and no_proxy name in @environment.
 * Returns NULL if no proxy is named, so that the desktop decides. An unusable proxy sets @error but
 * is kept, so that its requests fail instead of going around it. */
GProxyResolver *weir_proxy_new_from_environment (GStrv environment, GError **error);
/* Returns whether @proxies, which came from the environment, send requests for @origin to a
 * proxy. */
gboolean weir_proxy_is_used (GProxyResolver *proxies, const char *origin);
/* Makes @session give an HTTP proxy the login that came with the proxy's address. */
void weir_proxy_sign_in (SoupSession *session);

G_END_DECLS
