#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A span is a run of consecutive row ids. A GArray of spans names a million rows in a few bytes. */
typedef struct
{
  guint first;
  guint count;
  guint tag; /* The tag is the new WeirGroup in a report of moved rows, and otherwise 0. */
} WeirSpan;

GArray *weir_spans_new (void);
/* Appends @id, by growing the last span where it can. */
void weir_spans_add (GArray *spans, guint id, guint tag);

/* Returns whether the ascending @spans contain @id. NULL contains every id. */
gboolean weir_spans_contain (GArray *spans, guint id);
void weir_spans_sort (GArray *spans);

/* These changes can be made to any number of rows. */
typedef enum
{
  WEIR_ROWS_CANCEL,      /* Cancels rows that wait or run. */
  WEIR_ROWS_RETRY,       /* Rows in WEIR_GROUP_FAILED wait again. No run is started. */
  WEIR_ROWS_KEEP_ANYWAY, /* Failed rows wait again, and keep whatever the server sends. */
  WEIR_ROWS_REMOVE,      /* Takes rows out of the list. Saved files stay. */
  WEIR_ROWS_RESTORE,     /* Undoes a removal. */
  /* Makes a removal final, and deletes part files. Opening a queue does this too. */
  WEIR_ROWS_FORGET,
  WEIR_ROWS_TAKE_UP,     /* Rows that a cancelled run left wait again. Start does this. */
  WEIR_ROWS_TAKE_BACK,   /* Rows that were passed over wait again. Any run does this. */
  WEIR_ROWS_FETCH_AGAIN, /* Saved rows wait again, under their own names. */
  WEIR_ROWS_PAUSE,       /* Rows that wait or run are left out of runs. */
  WEIR_ROWS_RESUME,      /* Undoes a pause. */
  WEIR_ROWS_PUT_NEXT,    /* Rows that wait or are paused go before all others. */
  /* The rows go before all others. If no run is under way, a run begins that leaves the other
   * rows out. */
  WEIR_ROWS_START,
  WEIR_ROWS_PUT_BACK, /* Rows that run go back to the queue, and keep their part files. */
  /* The next two changes wait for the server's version if that has not been fetched yet. */
  WEIR_ROWS_KEEP_MINE,   /* Settles conflicts by removing the server's version. */
  WEIR_ROWS_USE_SERVERS, /* Settles conflicts by setting the user's version aside. */
  WEIR_ROWS_TRASH_GONE,  /* Files that have gone from the server move to the trash, and lose their
                            rows. */
} WeirRowsChange;

/* The user can set these details of a file that is not saved yet. */
typedef enum
{
  WEIR_DETAIL_NAME, /* The name can be set only until the file has been given one. */
  WEIR_DETAIL_CHECKSUM,
} WeirDetail;

G_END_DECLS
