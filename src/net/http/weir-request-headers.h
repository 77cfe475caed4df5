#pragma once

#include <libsoup/soup.h>

#include "weir-options.h"

G_BEGIN_DECLS

/* The headers that do not change from one request to the next. */
typedef struct
{
  SoupMessageHeaders *common; /* Owned: for any origin. */
  SoupMessageHeaders *own;    /* Owned: for a download's own origin, with the user's headers. */
} WeirRequestHeaders;

/* Replaces what @headers held. Those that cannot be sent are left out, and set @error. */
gboolean weir_request_headers_configure (WeirRequestHeaders *headers,
                                         const WeirOptions *options,
                                         GError **error);
void weir_request_headers_clear (WeirRequestHeaders *headers);
void weir_request_headers_copy (SoupMessageHeaders *from, SoupMessageHeaders *to);

G_END_DECLS
