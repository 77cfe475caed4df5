#pragma once

#include <libsoup/soup.h>

#include "weir-url.h"

G_BEGIN_DECLS

/* The proxies that http_proxy, https_proxy, all_proxy and no_proxy name in @environment, or NULL
 * if none is named and the desktop decides. An unusable one sets @error, and is kept so that its
 * requests fail instead of going around it. */
GProxyResolver *weir_proxy_new_from_environment (GStrv environment, GError **error);
/* Whether @proxies, which came from the environment, send requests for @origin to a proxy. */
gboolean weir_proxy_is_used (GProxyResolver *proxies, const char *origin);
/* Has @session give an HTTP proxy the login that came with its address. */
void weir_proxy_sign_in (SoupSession *session);

G_END_DECLS
