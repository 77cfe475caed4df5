#pragma once

#include "weir-json-input.h"
#include "weir-listing.h"
#include "weir-page-links.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* A kind of source. Each is one file that defines one of these, and does no I/O of its own. */
typedef struct
{
  const char *name; /* Stored in queues. */

  /* Asks for the first page if @address is of this kind, and says whether it was. */
  gboolean (*begin) (WeirListing *listing, const char *address);

  /* It has one of these two. The object is NULL if an optional page was not there. */
  void (*read) (WeirListing *listing);
  void (*read_json) (WeirListing *listing, JsonObject *object);

  /* The URL of the one file that an address of its own scheme names, or NULL. Nullable. */
  char *(*dup_file_url) (const char *address);
  /* (nullable) Authorises requests to this service, whether or not a listing led to them. */
  WeirSignFunc sign;
} WeirSourceKind;

extern const WeirSourceKind weir_source_dataverse;
extern const WeirSourceKind weir_source_doi;
extern const WeirSourceKind weir_source_figshare;
extern const WeirSourceKind weir_source_ftp;
extern const WeirSourceKind weir_source_gcs;
extern const WeirSourceKind weir_source_hugging_face;
extern const WeirSourceKind weir_source_internet_archive;
extern const WeirSourceKind weir_source_invenio;
extern const WeirSourceKind weir_source_s3;
extern const WeirSourceKind weir_source_signposting;
extern const WeirSourceKind weir_source_web;

/* Begins @address as whichever kind knows it, short of taking it for a web page. */
gboolean weir_source_kind_begin_known (WeirListing *listing, const char *address);

/* For the S3 server whose bucket is at @bucket_url. */
void weir_source_s3_begin_bucket (WeirListing *listing,
                                  const char *bucket_url,
                                  const char *prefix,
                                  const char *bucket);

/* Adds what a web page points programs to, and says whether there was anything. */
gboolean weir_source_signposting_read (WeirListing *listing, const WeirPageLinks *page);

/* Whether a page has the words of a server's index. */
gboolean weir_source_web_is_marked_index (const GString *html);

/* The name of a JSON array that is a whole reply, which comes as an object's one member. */
#define WEIR_SOURCE_ARRAY "items"

/* The body as JSON, with an array under WEIR_SOURCE_ARRAY; or NULL if it is none. A body past the
 * limits abandons the listing. */
JsonObject *weir_source_kind_parse_json (WeirListing *listing);

/* A number, or a string of digits; else 0. */
gint64 weir_source_kind_get_number (JsonObject *object, const char *name);
gboolean weir_source_kind_is_true (JsonObject *object, const char *name);

/* ISO 8601 as seconds; 0 for NULL or anything else. */
gint64 weir_source_kind_parse_time (const char *text);

/* Borrowed from @listing; NULL if either is, or if they do not fit each other. */
const char *
weir_source_kind_parse_checksum (WeirListing *listing, const char *algorithm, const char *value);

G_END_DECLS
