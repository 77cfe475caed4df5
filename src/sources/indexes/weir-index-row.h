#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirIndexRow is what the text beside a name says, in one row of an index. */
typedef struct
{
  gint64 size; /* 0 means no size, or an empty file. */
  gboolean has_size;
  gboolean has_date;
  gboolean says_folder;
} WeirIndexRow;

/* Reads @text, which is the row without its name, in ASCII. */
WeirIndexRow weir_index_row_parse (const char *text);

/* These two functions read a line of an index that is no row, in ASCII. They return whether it
 * reports an error, and whether it says that there are more rows than the page has. */
gboolean weir_index_row_reports_error (const char *text);
gboolean weir_index_row_reports_more (const char *text);

/* Returns whether the @text of a link shows @name: whole, without its extension, or cut short. */
gboolean weir_index_row_shows_name (const char *text, const char *name);

G_END_DECLS
