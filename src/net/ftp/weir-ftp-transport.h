#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* ftp and ftps, on libcurl. That blocks, so each link has a thread while it is open. */
#define WEIR_TYPE_FTP_TRANSPORT (weir_ftp_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirFtpTransport, weir_ftp_transport, WEIR, FTP_TRANSPORT, GObject)

WeirTransport *weir_ftp_transport_new (void);

G_END_DECLS
