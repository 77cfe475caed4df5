#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* A WeirPageLink is one link of a web page. An index can have a million links, so a link keeps only
 * its own text, and not the whole URL. */

typedef struct
{
  const char *base;     /* (unowned) The reference is relative to this URL. */
  const char *target;   /* (unowned) This is the reference, without a fragment. */
  const char *relation; /* (unowned) (nullable) A <link> has a relation, and an <a> has none. */
  gint64 size : 63;     /* An index shows this size beside the link. 0 means no size. */
  guint64 is_download : 1;
} WeirPageLink;

typedef struct
{
  char *title;           /* (owned) (nullable) */
  GArray *links;         /* (owned) Each element is a WeirPageLink. */
  GStringChunk *strings; /* (owned) The chunk holds the strings that the links point to. */
} WeirPageLinks;

/* Reads the body of @listing, which came from @url. Returns NULL after abandoning the listing. */
WeirPageLinks *weir_page_links_read (WeirListing *listing, const char *url);
void weir_page_links_free (WeirPageLinks *self);

char *weir_page_link_dup_url (const WeirPageLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirPageLinks, weir_page_links_free)

G_END_DECLS
