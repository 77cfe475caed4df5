#pragma once

#include <libsoup/soup.h>

#include "weir-credentials.h"
#include "weir-options.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* The headers that do not change from one request to the next. */
typedef struct
{
  SoupMessageHeaders *common; /* Owned: for any origin. */
  GStrv custom;               /* Owned: those of the user's that can be sent. */
  GHashTable *own;            /* Owned: which of those apply, as a string → SoupMessageHeaders. */
} WeirRequestHeaders;

/* Replaces what @headers held. Those that cannot be sent are left out, and set @error. */
gboolean weir_request_headers_configure (WeirRequestHeaders *headers,
                                         const WeirOptions *options,
                                         GError **error);
/* Borrowed: with those of the user's headers that may go to @url on this @route. */
SoupMessageHeaders *
weir_request_headers_get (WeirRequestHeaders *headers, const WeirUrl *url, const WeirRoute *route);

/* If the user has given headers with secrets and none of them goes to @url, says so. Else NULL. */
char *weir_request_headers_explain (const WeirRequestHeaders *headers,
                                    const WeirUrl *url,
                                    const WeirRoute *route);
void weir_request_headers_clear (WeirRequestHeaders *headers);
void weir_request_headers_copy (SoupMessageHeaders *from, SoupMessageHeaders *to);

/* Sets each of the nullable "Name: value" @lines, in place of any header of that name. */
void weir_request_headers_set_lines (SoupMessageHeaders *headers, const char *const *lines);

G_END_DECLS
