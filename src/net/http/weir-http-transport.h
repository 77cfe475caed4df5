#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This transport fetches http and https links with libsoup. It handles connections, redirects,
 * logins, cookies, proxies and certificates. */
#define WEIR_TYPE_HTTP_TRANSPORT (weir_http_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirHttpTransport, weir_http_transport, WEIR, HTTP_TRANSPORT, GObject)

/* Call this once, before any thread starts, because it may set the environment. */
void weir_http_transport_prepare_process (void);

WeirTransport *weir_http_transport_new (void);

/* Returns @status with its standard words, such as "404 Not Found". */
char *weir_http_transport_describe_status (guint status);

G_END_DECLS
