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

/* Adds the headers that ask for the part of the file that @request wants. A @closed range names its
 * last byte. */
void weir_http_facts_ask_range (SoupMessageHeaders *headers,
                                const WeirRequest *request,
                                gboolean closed);

gboolean weir_http_facts_is_same_version (SoupMessageHeaders *headers, const char *validator);

/* Returns the name in a Content-Disposition header, or NULL. The name has not been made safe. */
char *weir_http_facts_dup_name (const char *disposition);

/* Returns where a redirect from @url leads, or NULL. A redirect from S3 names only the region that
 * a bucket is in. */
char *weir_http_facts_dup_location (SoupMessageHeaders *headers, const WeirUrl *url);

G_END_DECLS
