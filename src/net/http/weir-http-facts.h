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

/* Returns where a reply from @url sends the client, or NULL. S3 names only the region that a bucket
 * is in, and may do so under the status 400. */
char *weir_http_facts_dup_location (SoupMessageHeaders *headers, guint status, const WeirUrl *url);

/* Returns whether Google has unpacked the file at @url, although its name says that it is gzip. */
gboolean weir_http_facts_is_unpacked_archive (SoupMessageHeaders *headers, const WeirUrl *url);

G_END_DECLS
