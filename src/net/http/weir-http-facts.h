#pragma once

#include <libsoup/soup.h>

#include "weir-transport.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* Reads into @facts what the status and headers of the reply to @request say. @body_length may be
 * -1. A digest that @facts holds already, from a redirect, is kept unless a better one comes. */
void weir_http_facts_read (WeirReplyFacts *facts,
                           guint status,
                           SoupMessageHeaders *headers,
                           gint64 body_length,
                           const WeirRequest *request);

/* Asks for the rest of the file, if @request does. A @closed range names its last byte. */
void weir_http_facts_ask_range (SoupMessageHeaders *headers,
                                const WeirRequest *request,
                                gboolean closed);

gboolean weir_http_facts_is_same_version (SoupMessageHeaders *headers, const char *validator);

/* The name in a Content-Disposition header, not yet made safe; or NULL. */
char *weir_http_facts_dup_name (const char *disposition);

/* Where a redirect from @url leads, or NULL. S3 names only the region that a bucket is in. */
char *weir_http_facts_dup_location (SoupMessageHeaders *headers, const WeirUrl *url);

G_END_DECLS
