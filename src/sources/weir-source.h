#pragma once

#include "weir-listing.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* From an address to requests, and from their replies to files and further requests. */

#define WEIR_MAX_LISTING_SIZE (64 << 20)
#define WEIR_MAX_LISTING_REQUESTS 1000000

/* Fills a cleared @listing with the first page of @address, or with an error. */
void weir_source_begin (WeirListing *listing, const char *address, const WeirSelection *selection);

/* Whether the body of @reply is needed. */
gboolean weir_source_wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply);

/* Whether a failure is only an answer: that an optional page is not there. */
gboolean weir_source_forgives (const WeirListingRequest *request, const WeirReplyFacts *reply);

/* Reads the reply and the body of a @listing. */
void weir_source_read (WeirListing *listing);

/* The URL for an s3://, gs:// or hf:// address; NULL for any other. */
char *weir_source_dup_file_url (const char *address);

/* Whether it is worth asking the server what @address is. */
gboolean weir_source_is_possible (const char *address);

/* Whether @address is that of a folder or a record, going by its form alone. */
gboolean weir_source_is_evident (const char *address);

/* A WeirSignFunc that asks each kind of source for its credentials. */
GStrv weir_source_sign (const WeirRequest *hop);

G_END_DECLS
