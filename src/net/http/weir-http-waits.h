#pragma once

#include <libsoup/soup.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* The times in a reply's headers, and the ways in which it says "wait". */

/* In Unix seconds, or -1. */
gint64 weir_http_waits_get_date (SoupMessageHeaders *headers, const char *name);

/* By the server's clock, which may not agree with ours. */
gint64 weir_http_waits_get_now (SoupMessageHeaders *headers);

/* From RateLimit, RateLimit-* or X-RateLimit-*. */
WeirAllowance weir_http_waits_read_allowance (SoupMessageHeaders *headers);

/* What a reply with this @status asks for, in microseconds; or -1. */
gint64 weir_http_waits_read (SoupMessageHeaders *headers, guint status);

G_END_DECLS
