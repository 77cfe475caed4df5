#pragma once

#include "weir-aws-profile.h"
#include "weir-known-rows.h"
#include "weir-list-tools.h"

G_BEGIN_DECLS

/* The intake puts entries in the queue. Its calls block. It works in batches, each of which is
 * one transaction that is short enough for other threads to get at the queue in between. */

typedef struct
{
  WeirListTools *tools;       /* (unowned) */
  const WeirOptions *options; /* (unowned) */
  GCancellable *cancellable;  /* (unowned) */
  WeirImportReport *report;   /* (unowned) */
  gboolean is_piped;
  gboolean starts; /* The user wants the source that is added fetched at once. */

  WeirKnownRows *known; /* (owned) */
  gint64 batch_ends;    /* When the current batch is due, or 0 outside a batch. */
  guint last_old_id;    /* Rows with a higher id were added after the intake began. */
  /* (owned) (nullable) Maps a link without its query to the id of the only expired row that has it.
   */
  GHashTable *expired;
  guint rows_left;         /* Rows that the list can still take. */
  WeirAwsProfile *profile; /* (owned) (nullable) It is read for the first s3:// address. */
} WeirIntake;

#define WEIR_INTAKE_BATCH_TIME (10 * G_TIME_SPAN_MILLISECOND)

/* Initialising also begins a batch. */
void weir_intake_init (WeirIntake *self,
                       WeirListTools *tools,
                       const WeirOptions *options,
                       GCancellable *cancellable,
                       WeirImportReport *report);
void weir_intake_clear (WeirIntake *self);

/* Begins a batch unless one is under way, and returns the store. */
WeirStore *weir_intake_begin_batch (WeirIntake *self);
gboolean weir_intake_commit (WeirIntake *self, GError **error);

/* Commits the batch if it is due. The call also fails if the intake was cancelled. */
gboolean weir_intake_commit_if_due (WeirIntake *self, GError **error);

/* Returns the URL for an s3:// @address if the AWS profile names a server, and otherwise NULL. */
char *weir_intake_dup_s3_url (WeirIntake *self, const char *address, gboolean is_source);

/* Returns whether the file with this link, source and listed name is another shard's. */
gboolean weir_intake_is_for_other_shard (const WeirIntake *self,
                                         const char *url,
                                         guint source,
                                         const char *name);

gboolean weir_intake_add (WeirIntake *self, const WeirEntry *entry, GError **error);

/* If the run takes only the rows that the user wants next, makes it take the report's rows too. */
gboolean weir_intake_join_run (WeirIntake *self, GError **error);

/* Puts a remembered row back in the list with its own link. The call takes over @file. */
void weir_intake_add_known (WeirIntake *self, WeirFile *file);
/* Gives the row @id the link of @entry. */
gboolean
weir_intake_replace_link (WeirIntake *self, guint id, const WeirEntry *entry, GError **error);

/* Lists the source at @address from where it was cut, or else from its start. An update always
 * lists from the start, because what was listed before may have changed. */
gboolean weir_intake_add_source (WeirIntake *self,
                                 const WeirEntry *address,
                                 const WeirSelection *selection,
                                 GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirIntake, weir_intake_clear)

G_END_DECLS
