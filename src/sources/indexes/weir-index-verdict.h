#pragma once

#include "weir-index-place.h"

G_BEGIN_DECLS

/* Every link on a web page gets one verdict. An index is whole only if it has no stray link. */
typedef enum
{
  WEIR_LINK_NAVIGATION, /* The link is a parent, a sort order, a breadcrumb or the site's frame. */
  WEIR_LINK_ACTION,     /* The link might log out or delete, and is never followed. */
  WEIR_LINK_FILE,
  WEIR_LINK_OUTSIDE_FILE, /* The link is to a file that is served from another path. */
  WEIR_LINK_FOLDER,
  WEIR_LINK_UNKNOWN, /* Only a request can show whether the link is a file or a folder. */
  WEIR_LINK_REPEAT,  /* Another link stands for the same row. */
  WEIR_LINK_NEXT_PAGE,
  WEIR_LINK_STRAY, /* The link is a row of the listing that Weir cannot follow. */
} WeirLinkVerdict;

/* WeirIndexFacts are what a whole web page shows, as far as it bears on a single link. */
typedef struct
{
  gboolean is_index;
  gboolean takes_any_file;  /* The web page is so loose that any link to a file counts. */
  gboolean marks_folders;   /* The server ends each link to a folder with a slash. */
  gboolean has_bare_parent; /* The link to the parent folder is "..", without a slash. */
  gboolean has_details;     /* The rows have dates or sizes. */
  gboolean has_children;    /* Some link leads below the folder. */
  gboolean has_pages;
} WeirIndexFacts;

/* Judges one link. @is_in_list says whether its table or list also has the folder's entries. */
WeirLinkVerdict weir_index_judge (const WeirIndexFacts *facts,
                                  const WeirPageLink *link,
                                  WeirIndexTarget target,
                                  gboolean is_in_list);

/* Returns whether a link leads to an entry of the folder, judged without the rest of the page. */
gboolean weir_index_is_child (const WeirPageLink *link, WeirIndexTarget target);

/* Returns @verdict in words, for the verbose log. */
const char *weir_link_verdict_describe (WeirLinkVerdict verdict);

G_END_DECLS
