#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A listing request is one request that lists a part of a source. Each is stored as a row of the
 * queue, with a WeirListingRequest that says how to read its reply. */

typedef enum
{
  /* If the server has no such thing, the reply is read without a body. */
  WEIR_LISTING_OPTIONAL = 1 << 0,
  WEIR_LISTING_CONTINUES = 1 << 1, /* The request continues the listing of the request before it. */
  /* Only queues of format 2 have this flag. It tells a repeated request from the first. */
  WEIR_LISTING_SUMMED = 1 << 2,

  /* These flags are the steps by which weir-source-loops.c tells a loop from an honest folder. */
  WEIR_LISTING_LOOKS_BELOW = 1 << 8,
  WEIR_LISTING_LOOKS_BESIDE = 1 << 9,
  WEIR_LISTING_IS_NO_LOOP = 1 << 10,
} WeirListingRequestFlags;

/* No string in a WeirListingRequest is NULL. A string that has nothing to say is empty. */
typedef struct
{
  char *kind; /* (owned) */
  WeirListingRequestFlags flags;
  guint depth;  /* The source's own folder has depth 1. */
  guint parent; /* This is the row of the request that led to this request. */
  char *origin; /* (owned) This is the origin of the source. */
  char *folder; /* (owned) The listed files go into this folder, which ends with a slash. */
  /* (owned) This string has a hash of the names in each folder above, to detect loops. */
  char *ancestors;
  char *note; /* (owned) The kind of source keeps its own state here. */
} WeirListingRequest;

/* Returns @request in the form in which a queue stores it. */
char *weir_listing_request_to_string (const WeirListingRequest *request);
WeirListingRequest *weir_listing_request_parse (const char *text);
void weir_listing_request_free (WeirListingRequest *request);

/* Returns the start of the stored form, which tells apart requests that have the same URL. */
char *weir_listing_request_dup_key (const WeirListingRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirListingRequest, weir_listing_request_free)

G_END_DECLS
