#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* A WeirPageLink is one link of a web page. An index can have a million links, so a link keeps only
 * its own text, and not the whole URL. */

typedef struct
{
  const char *base;     /* (unowned) The reference is relative to this URL. */
  const char *target;   /* (unowned) This is the reference, with any fragment. */
  const char *relation; /* (unowned) (nullable) A <link> has a relation, and an <a> has none. */
  const char *text;     /* (unowned) This is the start of the link's text, trimmed. */
  guint row;            /* Links in one row of a table, list or block of text share this number. */
  guint block;          /* This number is that of the table or list around the link, or 0. */
  gint64 minute;        /* The row shows the minute that starts then, as in WeirRoughDate, or 0. */
  gint64 size : 58;     /* An index shows this size beside the link. 0 means no size. */
  guint64 is_download : 1;
  guint64 is_next : 1;      /* The link has rel="next". */
  guint64 has_details : 1;  /* The row has a date or a size. */
  guint64 says_folder : 1;  /* The row has a slash after the name, or a word such as <DIR>. */
  guint64 hints_folder : 1; /* The row has an icon or a class that suggests a folder. */
} WeirPageLink;

typedef struct
{
  char *title;           /* (owned) (nullable) */
  char *heading;         /* (owned) (nullable) This is the first heading. */
  GArray *links;         /* (owned) Each element is a WeirPageLink. */
  GStringChunk *strings; /* (owned) The chunk holds the strings that the links point to. */
  guint n_unlinked_rows; /* This many rows of a table have a date and a size, but no link. */
  gboolean has_script;
  char *error_line; /* (owned) (nullable) This line of the page reports an error. */
  char *more_line; /* (owned) (nullable) This line says that the listing has more than this page. */
} WeirPageLinks;

/* Reads the body of @listing, which came from @url. Returns NULL after abandoning the listing. */
WeirPageLinks *weir_page_links_read (WeirListing *listing, const char *url);
void weir_page_links_free (WeirPageLinks *self);

/* Returns the whole URL of @link, without a fragment. */
char *weir_page_link_dup_url (const WeirPageLink *link);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirPageLinks, weir_page_links_free)

G_END_DECLS
