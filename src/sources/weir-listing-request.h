#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A request that listing a source takes, and what its reply is to be read as. */

typedef enum
{
  WEIR_LISTING_OPTIONAL = 1 << 0,  /* If the server has no such thing, it is read without a body. */
  WEIR_LISTING_CONTINUES = 1 << 1, /* It is the next page of the one before. */
  WEIR_LISTING_SUMMED = 1 << 2,    /* The checksum files that it lists have been read. */
} WeirListingRequestFlags;

/* Every string is owned, and empty if it has nothing to say. */
typedef struct
{
  char *kind;
  WeirListingRequestFlags flags;
  guint depth;     /* 1 is the source's own folder. */
  guint parent;    /* The row of the page that led to it. */
  char *origin;    /* The source's own. */
  char *folder;    /* Where its files go, with a slash at the end. */
  char *ancestors; /* A hash of the names in each folder above it. */
  char *note;      /* For the kind's own use. */
} WeirListingRequest;

/* As a queue holds it. */
char *weir_listing_request_to_string (const WeirListingRequest *request);
WeirListingRequest *weir_listing_request_parse (const char *text);
void weir_listing_request_free (WeirListingRequest *request);

/* The start of that string, which tells apart the pages that have one URL. */
char *weir_listing_request_dup_key (const WeirListingRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirListingRequest, weir_listing_request_free)

G_END_DECLS
