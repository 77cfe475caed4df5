#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The CA certificates that servers are checked against, always by GIO's own code.
 *
 * Before 2.80, its GnuTLS back end parses all of them again for each connection: 12 ms and 3.7 MB.
 * So there a connection is given a short list of those that have been needed. That accepts nothing
 * which the whole set would refuse, and when it refuses, it learns and the connection is made anew.
 */
typedef struct _WeirCaCertificates WeirCaCertificates;

/* Those in @ca_file, or the system's if that is NULL. Fails if the file is unusable, or if GIO has
 * no TLS back end. */
WeirCaCertificates *weir_ca_certificates_new (const char *ca_file, GError **error);
void weir_ca_certificates_free (WeirCaCertificates *certificates);

/* For the next connection. */
GTlsDatabase *weir_ca_certificates_get_database (WeirCaCertificates *certificates);

/* For a @chain that @used has refused. Returns whether the next connection may fare better. */
gboolean weir_ca_certificates_learn (WeirCaCertificates *certificates,
                                     GTlsDatabase *used,
                                     GTlsCertificate *chain,
                                     GTlsCertificateFlags flaws);

G_END_DECLS
