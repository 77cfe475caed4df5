#pragma once

#include <libsoup/soup.h>

#include "weir-credentials.h"
#include "weir-options.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* WeirRequestHeaders holds the headers that do not change from one request to the next. */
typedef struct
{
  SoupMessageHeaders *common; /* (owned) These headers go to any origin. */
  GStrv custom;               /* (owned) These are the user's headers that are valid. */
  /* (owned) The table caches SoupMessageHeaders, under a string that marks which of the user's
   * headers apply. */
  GHashTable *own;
} WeirRequestHeaders;

/* Replaces what @headers held. A header that cannot be sent is left out, and sets @error. */
gboolean weir_request_headers_configure (WeirRequestHeaders *headers,
                                         const WeirOptions *options,
                                         GError **error);
/* Returns the common headers, with the user's headers that may go to @url on this @route. @headers
 * owns the result. */
SoupMessageHeaders *
weir_request_headers_get (WeirRequestHeaders *headers, const WeirUrl *url, const WeirRoute *route);

/* Returns an explanation if the user has given headers with secrets and none of them goes to @url.
 * Otherwise returns NULL. If the host @wants_password, only an Authorization header counts: the
 * user must not be advised to give that host a key that is meant for another. */
char *weir_request_headers_explain (const WeirRequestHeaders *headers,
                                    const WeirUrl *url,
                                    const WeirRoute *route,
                                    gboolean wants_password);
void weir_request_headers_clear (WeirRequestHeaders *headers);
/* Each header of @from takes the place of any header of that name in @to. */
void weir_request_headers_copy (SoupMessageHeaders *from, SoupMessageHeaders *to);
gboolean weir_request_headers_hold_secret (SoupMessageHeaders *headers);

/* Returns those of the nullable "Name: value" @lines that can be sent. */
SoupMessageHeaders *weir_request_headers_new_session (const char *const *lines);

/* Sets each of the nullable "Name: value" @lines, in place of any header of that name. */
void weir_request_headers_set_lines (SoupMessageHeaders *headers, const char *const *lines);

G_END_DECLS
