#pragma once

#include "weir-index.h"
#include "weir-web-note.h"

G_BEGIN_DECLS

/* These functions decide whether a web page is a whole index, and turn its links into the findings
 * of a listing. */

/* Returns whether @index is the index of its folder. @note is that of its request. */
gboolean
weir_index_listing_is_index (const WeirIndex *index, const WeirListing *listing, WeirWebNote note);

/* Adds what the links of @index lead to, and fails @listing unless the page is shown to be whole.
 */
void weir_index_listing_read (WeirIndex *index, WeirListing *listing, WeirWebNote note);

/* Adds the request for the subfolder @name. A @url without its last slash is also tried with one.
 */
void weir_index_listing_add_folder (WeirListing *listing,
                                    const char *url,
                                    const char *name,
                                    WeirWebFlags flags);

/* Returns the tag for an entry of @listing that shows @minute, as in WeirRoughDate. Returns NULL if
 * @minute is 0, or if the listing may not follow its files. */
char *weir_index_listing_dup_tag (const WeirListing *listing, gint64 minute);

/* Returns whether the path of @url might be a folder's without its last slash. */
gboolean weir_index_listing_may_lack_slash (const char *url);

G_END_DECLS
