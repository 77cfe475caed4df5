#pragma once

#include <gio/gio.h>

#include "weir-jobs.h"
#include "weir-spans.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Applies the user's changes to any number of rows in the queue, one change after another. */
typedef struct _WeirRowEdits WeirRowEdits;

typedef struct
{
  /* Asked until it holds before a change begins: whether every row that has been stopped is back
   * in the queue. @first is set the first time for each change. */
  gboolean (*is_settled) (gboolean first, gpointer owner);

  /* Is to call @call once no row that was read before the change is still on its way. */
  void (*after_arrivals) (WeirCall call, gpointer data, gpointer owner);

  /* A change is over. @error is nullable. */
  void (*done) (const GError *error, gpointer owner);
} WeirRowEditsFuncs;

/* @closing lets it leave what the next opening would do anyway. */
WeirRowEdits *weir_row_edits_new (WeirStore *store,
                                  const char *part_suffix,
                                  WeirMailbox *home,
                                  GCancellable *closing,
                                  const WeirRowEditsFuncs *funcs,
                                  gpointer owner);
void weir_row_edits_free (WeirRowEdits *self);

/* NULL @rows means all. */
void weir_row_edits_add (WeirRowEdits *self, WeirRowsChange change, GArray *rows);

void weir_row_edits_set_detail (WeirRowEdits *self, guint id, WeirDetail detail, const char *text);

/* Rows whose folder has become @folder are told so. */
void weir_row_edits_follow_folder (WeirRowEdits *self, const char *folder);

/* Begins the next change if it can. Call it whenever is_settled() may have come true. */
void weir_row_edits_review (WeirRowEdits *self);

gboolean weir_row_edits_is_busy (WeirRowEdits *self);

/* What the changes that are not over yet do to this row. */
WeirStop weir_row_edits_find_stop (WeirRowEdits *self, guint id);
gboolean weir_row_edits_put_next (WeirRowEdits *self, guint id);

G_END_DECLS
