#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* What a web page links to. An index can have a million links, so each keeps only its own text. */

typedef struct
{
  const char *base;     /* (not owned) The URL that the reference is relative to. */
  const char *target;   /* (not owned) The reference, without a fragment. */
  const char *relation; /* (not owned) Of a <link>; NULL for an <a>. */
  gint64 size : 63;     /* As an index shows it beside the link, or 0. */
  guint64 is_download : 1;
} WeirPageLink;

typedef struct
{
  char *title;           /* (owned) (nullable) */
  GArray *links;         /* (owned) WeirPageLink. */
  GStringChunk *strings; /* (owned) What the links point to. */
} WeirPageLinks;

/* Reads the body of @listing, which came from @url. Returns NULL if it has abandoned the listing.
 */
WeirPageLinks *weir_page_links_read (WeirListing *listing, const char *url);
void weir_page_links_free (WeirPageLinks *self);

char *weir_page_link_dup_url (const WeirPageLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirPageLinks, weir_page_links_free)

G_END_DECLS
