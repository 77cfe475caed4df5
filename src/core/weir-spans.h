#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Consecutive row ids. A GArray of these names a million rows in a few bytes. */
typedef struct
{
  guint first;
  guint count;
  guint tag; /* A WeirGroup where rows change; otherwise 0. */
} WeirSpan;

GArray *weir_spans_new (void);
/* Appends @id, by growing the last span where it can. */
void weir_spans_add (GArray *spans, guint id, guint tag);

/* What can be done to any number of rows. */
typedef enum
{
  WEIR_ROWS_CANCEL,      /* Those that wait or run. */
  WEIR_ROWS_RETRY,       /* Those in WEIR_GROUP_FAILED wait again. It starts no run. */
  WEIR_ROWS_KEEP_ANYWAY, /* The same, and whatever the server sends is kept this time. */
  WEIR_ROWS_REMOVE,      /* Out of the list. Saved files stay. */
  WEIR_ROWS_RESTORE,     /* Undoes a removal. */
  WEIR_ROWS_FORGET,      /* Makes a removal final, and deletes part files. Opening does too. */
  WEIR_ROWS_TAKE_UP,     /* Those that a cancelled run left wait again. Start does this. */
  WEIR_ROWS_TAKE_BACK,   /* Those that were passed over wait again. Any run does this. */
  WEIR_ROWS_FETCH_AGAIN, /* Saved ones wait again, under their own names. */
} WeirRowsChange;

G_END_DECLS
