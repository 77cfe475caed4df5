#pragma once

#include <libsoup/soup.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* These functions read the times in a reply's headers, and the headers that ask a client to
 * wait. */

/* Returns the date in the header @name in Unix seconds, or -1. */
gint64 weir_http_waits_get_date (SoupMessageHeaders *headers, const char *name);

/* Returns the time by the server's clock, which may not agree with the local clock. */
gint64 weir_http_waits_get_now (SoupMessageHeaders *headers);

/* Reads the allowance from RateLimit, RateLimit-* or X-RateLimit-*. */
WeirAllowance weir_http_waits_read_allowance (SoupMessageHeaders *headers);

/* Returns the wait that a reply with this @status asks for, in microseconds, or -1. */
gint64 weir_http_waits_read (SoupMessageHeaders *headers, guint status);

G_END_DECLS
