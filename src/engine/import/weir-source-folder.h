#pragma once

#include "weir-list-tools.h"
#include "weir-listing.h"

G_BEGIN_DECLS

/* Each source has a folder of its own, which it names itself. If two sources want the same name,
 * either the server has moved and they are one source, or the later one gets another name. The
 * choice is stored, so it never changes. Call these functions inside a transaction. */

/* Notes the name that the address of source @number suggests. Sources that are given together are
 * thus told apart in the order in which they were given, whichever server answers first. */
void
weir_source_folder_reserve (WeirListTools *tools, guint number, const WeirEntry *first_request);

/* Returns the name of the folder for the files in @listing, or NULL if they are in no folder. For a
 * listing without files, returns the folder that the source has so far. A move, or a name that is
 * taken, is told in the remark of @listing. */
char *weir_source_folder_choose (WeirListTools *tools, guint number, WeirListing *listing);

G_END_DECLS
