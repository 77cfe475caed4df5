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

/* Whether @spans, which are ascending, have @id. NULL has all. */
gboolean weir_spans_contain (GArray *spans, guint id);
void weir_spans_sort (GArray *spans);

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
  WEIR_ROWS_PAUSE,       /* Those that wait or run are left out of runs. */
  WEIR_ROWS_RESUME,      /* Undoes that. */
  WEIR_ROWS_PUT_NEXT,    /* Those that wait or are paused go before all others. */
  WEIR_ROWS_START, /* The same. With no run under way, one begins that leaves the others out. */
} WeirRowsChange;

/* What the user says about a file that is not saved yet. */
typedef enum
{
  WEIR_DETAIL_NAME, /* Only until it has been given one. */
  WEIR_DETAIL_CHECKSUM,
} WeirDetail;

G_END_DECLS
