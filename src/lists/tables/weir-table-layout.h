#pragma once

#include "weir-list-reader.h"
#include "weir-table-row.h"

G_BEGIN_DECLS

/* A WeirTableLayout says how a table is laid out, as judged from its first rows. */
typedef struct
{
  char delimiter;
  WeirTableRow *header; /* (owned) (nullable) */
  /* This column holds the URLs. It is -1 if the table has no header and the column differs from row
   * to row. */
  int column;
  /* (owned) These ints are @column and any other columns that the user has chosen. */
  GArray *columns;
  /* In a table with no header, this column holds file names. It is -1 if no column does. */
  int name_column;
} WeirTableLayout;

/* Returns FALSE if @sample is not a table. If the column of URLs is in doubt, returns FALSE and
 * also fails the reading. */
gboolean
weir_table_layout_detect (WeirTableLayout *layout, WeirListReader *reader, const char *sample);
void weir_table_layout_clear (WeirTableLayout *layout);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirTableLayout, weir_table_layout_clear)

G_END_DECLS
