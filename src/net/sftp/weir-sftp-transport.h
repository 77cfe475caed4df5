#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This transport fetches sftp links through the system's ssh, so the user's keys, agent,
 * configuration and jump hosts all apply. It uses no thread. */
#define WEIR_TYPE_SFTP_TRANSPORT (weir_sftp_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirSftpTransport, weir_sftp_transport, WEIR, SFTP_TRANSPORT, GObject)

WeirTransport *weir_sftp_transport_new (void);

G_END_DECLS
