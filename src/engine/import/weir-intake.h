#pragma once

#include "weir-known-rows.h"
#include "weir-list-tools.h"

G_BEGIN_DECLS

/* Puts entries in the queue, blocking, in turns that are short enough for others to get at it. */

typedef struct
{
  /* All unowned. */
  WeirListTools *tools;
  const WeirOptions *options;
  GCancellable *cancellable;
  WeirImportReport *report;
  gboolean is_piped;

  WeirKnownRows *known; /* Owned. */
  gint64 batch_ends;    /* 0 outside a transaction. */
  guint last_old_id;    /* Later rows are its own. */
  guint room;           /* Rows that the list can still take. */
} WeirIntake;

#define WEIR_INTAKE_BATCH_TIME (10 * G_TIME_SPAN_MILLISECOND)

/* It begins a turn. */
void weir_intake_init (WeirIntake *self,
                       WeirListTools *tools,
                       const WeirOptions *options,
                       GCancellable *cancellable,
                       WeirImportReport *report);
void weir_intake_clear (WeirIntake *self);

/* Begins a turn unless one is under way. */
WeirStore *weir_intake_begin_batch (WeirIntake *self);
gboolean weir_intake_commit (WeirIntake *self, GError **error);

/* Also fails if it was cancelled. */
gboolean weir_intake_commit_if_due (WeirIntake *self, GError **error);

gboolean weir_intake_add (WeirIntake *self, const WeirEntry *entry, GError **error);

/* Gives the row @id the link of @entry. */
gboolean
weir_intake_replace_link (WeirIntake *self, guint id, const WeirEntry *entry, GError **error);

/* Lists the source at @address from its start, or from where it was cut. */
gboolean weir_intake_add_source (WeirIntake *self,
                                 const WeirEntry *address,
                                 const WeirSelection *selection,
                                 GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirIntake, weir_intake_clear)

G_END_DECLS
