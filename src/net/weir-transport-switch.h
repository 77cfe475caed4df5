#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This transport sends each link to the transport for its protocol. */
#define WEIR_TYPE_TRANSPORT_SWITCH (weir_transport_switch_get_type ())
G_DECLARE_FINAL_TYPE (WeirTransportSwitch, weir_transport_switch, WEIR, TRANSPORT_SWITCH, GObject)

/* Takes over @http, @ftp and @sftp. */
WeirTransport *
weir_transport_switch_new (WeirTransport *http, WeirTransport *ftp, WeirTransport *sftp);

G_END_DECLS
