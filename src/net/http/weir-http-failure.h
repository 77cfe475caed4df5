#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* These functions describe what went wrong on the network, as a WEIR_ERROR in plain words. Nothing
 * that a server wrote gets into the messages. */

/* Describes a @cause that came before any request was sent. @flaws are the flaws of the
 * certificate. */
GError *weir_http_failure_to_connect (const GError *cause, GTlsCertificateFlags flaws);
/* Describes a @cause that came while a request or its reply was on the way. */
GError *weir_http_failure_in_transit (const GError *cause);
/* Returns whether @status asks for fewer requests. */
gboolean weir_http_failure_is_refusal (guint status);
/* Describes @status with a message such as "404 Not Found". */
GError *weir_http_failure_for_status (guint status);
/* Describes the @status with which a proxy refused to connect. */
GError *weir_http_failure_for_tunnel (guint status);

G_END_DECLS
