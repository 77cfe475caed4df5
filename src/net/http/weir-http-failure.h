#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* What went wrong on the network, as a WEIR_ERROR in plain words. Nothing that a server wrote
 * gets into these messages. */

/* For a @cause that came before any request was sent. @flaws are those of the certificate. */
GError *weir_http_failure_to_connect (const GError *cause, GTlsCertificateFlags flaws);
/* For a @cause that came while a request or its reply was on the way. */
GError *weir_http_failure_in_transit (const GError *cause);
/* Whether @status asks for fewer requests. */
gboolean weir_http_failure_is_refusal (guint status);
/* "404 Not Found". */
GError *weir_http_failure_for_status (guint status);
/* For the @status with which a proxy refused to connect. */
GError *weir_http_failure_for_tunnel (guint status);

G_END_DECLS
