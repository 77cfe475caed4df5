#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This transport opens the links of weir-zip-link.h by asking another transport for ranges of the
 * zip. It passes every other link on as it is.
 *
 * A listing request for a zip's directory always asks the server. The directory then stays in
 * memory for the members, until the run ends or other zips need the room. */
#define WEIR_TYPE_ZIP_TRANSPORT (weir_zip_transport_get_type ())
G_DECLARE_FINAL_TYPE (WeirZipTransport, weir_zip_transport, WEIR, ZIP_TRANSPORT, GObject)

/* Takes over @inner. */
WeirTransport *weir_zip_transport_new (WeirTransport *inner);

G_END_DECLS
