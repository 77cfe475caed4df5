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

/* Returns whether the @text of a link shows @name: whole, without its extension, or cut short. */
gboolean weir_index_row_shows_name (const char *text, const char *name);

G_END_DECLS
