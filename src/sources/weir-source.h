#pragma once

#include "weir-listing.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* A source is a folder, a bucket or a record whose files Weir finds by listing it.
 *
 * These functions do no I/O. weir_source_begin() turns an address into the first listing request.
 * The engine fetches each request, and weir_source_read() turns the reply into files and further
 * requests. The work is done by the kinds of source in weir-source-kind.h. */

#define WEIR_MAX_LISTING_SIZE (64 << 20)
#define WEIR_MAX_LISTING_REQUESTS 1000000

/* Fills a cleared @listing with the first listing request for @address, or with an error. */
void weir_source_begin (WeirListing *listing, const char *address, const WeirSelection *selection);

/* Makes @request, which has its URL, ask what @listing_request needs. */
void weir_source_shape_request (const WeirListingRequest *listing_request, WeirRequest *request);

/* Returns whether the body of @reply is needed. */
gboolean weir_source_wants_body (const WeirListingRequest *request, const WeirReplyFacts *reply);

/* Returns whether a failed @reply only says that an optional request has found nothing. */
gboolean weir_source_forgives (const WeirListingRequest *request, const WeirReplyFacts *reply);

/* Returns whether @request only finds out if a name is a folder or a file. */
gboolean weir_source_is_probe (const WeirListingRequest *request);

/* Reads the reply and the body of a @listing. */
void weir_source_read (WeirListing *listing);

/* Returns the URL for an s3://, gs:// or hf:// address, or NULL for any other address. */
char *weir_source_dup_file_url (const char *address);
/* Returns the URL of the file or source at the s3:// @address, on the server at @endpoint. Returns
 * NULL for any other address. */
char *weir_source_dup_s3_url (const char *address, const char *endpoint, gboolean is_source);

/* Returns whether it is worth asking the server what @address is. */
gboolean weir_source_is_possible (const char *address);

/* Returns whether the form of @address alone shows that it is a folder or a record. */
gboolean weir_source_is_evident (const char *address);
/* Returns whether @address gives nothing but a useless web page unless it is listed. */
gboolean weir_source_needs_listing (const char *address);

/* This WeirSignFunc asks each kind of source for its credentials. */
GStrv weir_source_sign (const WeirRequest *hop);

G_END_DECLS
