#pragma once

#include "weir-heading.h"
#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A link cell is a value in a table or in JSON that holds links. A WeirCellDetail is a neighbouring
 * value that describes those links, such as a name or a checksum. */

typedef struct
{
  const char *text; /* (unowned) (nullable) */
  WeirHeading heading;
  gboolean used; /* The detail has been used for at least one download. */
} WeirCellDetail;

/* Adds the URLs in @cell, and returns whether it held any. @details is indexed by
 * WeirHeadingRole. A cell with no URL is resolved against @base, which is nullable. */
gboolean weir_link_cell_read (WeirListReader *reader,
                              guint64 line,
                              const char *cell,
                              const char *base,
                              WeirCellDetail details[WEIR_N_HEADING_ROLES]);

G_END_DECLS
