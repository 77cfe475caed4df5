#pragma once

#include "weir-list-reader.h"
#include "weir-table-row.h"

G_BEGIN_DECLS

/* How a table is laid out, as judged from its first rows. */
typedef struct
{
  char delimiter;
  WeirTableRow *header; /* Owned; nullable. */
  int column;           /* Of the URLs; -1 if, with no header, it differs from row to row. */
  GArray *columns;      /* Owned ints: that one, and any others that the user has chosen. */
  int name_column;      /* With no header, the one that holds file names; or -1. */
} WeirTableLayout;

/* FALSE if @sample is no table, or if the column is in doubt, which fails the reading. */
gboolean
weir_table_layout_detect (WeirTableLayout *layout, WeirListReader *reader, const char *sample);
void weir_table_layout_clear (WeirTableLayout *layout);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirTableLayout, weir_table_layout_clear)

G_END_DECLS
