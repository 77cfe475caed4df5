#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* WeirCaCertificates holds the CA certificates that servers are checked against. GIO's own code
 * always does the checking.
 *
 * Before 2.80, GIO's GnuTLS back end parses all the certificates again for each connection, which
 * takes 12 ms and 3.7 MB. On those versions, a connection gets only a short list of the
 * certificates that have been needed so far.
 *
 * The short list accepts nothing that the whole set would refuse. When the short list refuses a
 * server, the server's issuers are added from the whole set, and the connection is made again. */
typedef struct _WeirCaCertificates WeirCaCertificates;

/* Loads the certificates in @ca_file, or those of the system if @ca_file is NULL. Fails if the file
 * is unusable, or if GIO has no TLS back end. */
WeirCaCertificates *weir_ca_certificates_new (const char *ca_file, GError **error);
void weir_ca_certificates_free (WeirCaCertificates *certificates);

/* Returns the database for the next connection. */
GTlsDatabase *weir_ca_certificates_get_database (WeirCaCertificates *certificates);

/* Learns from a @chain that the database @used has refused. Returns whether the next connection may
 * fare better. */
gboolean weir_ca_certificates_learn (WeirCaCertificates *certificates,
                                     GTlsDatabase *used,
                                     GTlsCertificate *chain,
                                     GTlsCertificateFlags flaws);

G_END_DECLS
