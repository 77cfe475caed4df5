#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This transport fetches ftp and ftps links with libcurl. libcurl blocks, so each open link has a
 * thread. */
#define WEIR_TYPE_FTP_TRANSPORT (weir_ftp_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirFtpTransport, weir_ftp_transport, WEIR, FTP_TRANSPORT, GObject)

WeirTransport *weir_ftp_transport_new (void);

G_END_DECLS
