#pragma once

#include "weir-heading.h"
#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A value that holds links, in a table or in JSON, and the values that describe those. */

typedef struct
{
  const char *text; /* Nullable. */
  WeirHeading heading;
  gboolean used; /* Set once it has given something. */
} WeirCellDetail;

/* Adds the URLs in @cell, and returns whether it held any. @details is indexed by
 * WeirHeadingRole. A cell with no URL is resolved against @base, which is nullable. */
gboolean weir_link_cell_read (WeirListReader *reader,
                              guint64 line,
                              const char *cell,
                              const char *base,
                              WeirCellDetail details[WEIR_N_HEADING_ROLES]);

G_END_DECLS
