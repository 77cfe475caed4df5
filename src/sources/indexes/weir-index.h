#pragma once

#include "weir-index-verdict.h"

G_BEGIN_DECLS

/* A WeirIndex is a web page whose links have been held against the folder that it may list. It
 * first says what the page is like, and then gives a verdict on each link. */
typedef struct
{
  const WeirPageLinks *page;   /* (unowned) */
  const WeirIndexPlace *place; /* (unowned) */

  gboolean is_marked;       /* The page has the words or the sorting links of a server's index. */
  gboolean has_parent_link; /* A link's text is ".." or "Parent Directory". */
  gboolean has_bare_parent;
  gboolean has_slashed_parent;
  gboolean has_sort_link;
  gboolean marks_folders;
  guint n_children;
  guint n_shown_children; /* This many children have their name as their text. */
  guint n_detailed_children;
  guint n_folders;
  guint n_shown_folders; /* This many children have their name as their text, and may be folders. */
  guint n_query_children;
  guint n_namesake_files;  /* This many files are served from another folder of the same name. */
  guint n_other_files;     /* This many links lead to files that are no children. */
  guint n_shown_siblings;  /* This many links show the name of something in a folder above. */
  guint n_detailed_others; /* This many other files have their name, and a date or a size. */

  GArray *targets;    /* (owned) Each link has a WeirIndexTarget. */
  GHashTable *lists;  /* (owned) This set has the blocks that hold children. */
  guint parent_block; /* This block holds the link to the parent folder, or is 0. */
  int next_page;      /* This is the index of the link to the next page, or -1. */
  guint8 *verdicts;   /* (owned) (nullable) Each link has a WeirLinkVerdict, once it is judged. */
} WeirIndex;

/* @url is the address that the page came from, which on a later page is not that of @place. */
WeirIndex *weir_index_new (WeirListing *listing,
                           const WeirPageLinks *page,
                           const WeirIndexPlace *place,
                           const char *url);
void weir_index_free (WeirIndex *self);

/* Fills in the verdicts. Of the links to one entry, only the best keeps its verdict. */
void weir_index_judge_links (WeirIndex *self, WeirListing *listing, WeirIndexFacts facts);

/* Returns the URL of link number @index, and sets @name as weir_index_place_locate() does. */
char *weir_index_dup_link (const WeirIndex *self, guint index, char **name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirIndex, weir_index_free)

G_END_DECLS
