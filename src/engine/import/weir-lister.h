#pragma once

#include "weir-list-tools.h"
#include "weir-listing.h"

G_BEGIN_DECLS

/* One fetched page of a source's listing, and what reading it gives. */
typedef struct
{
  /* The lister borrows these. */
  WeirListTools *tools;
  const WeirFile *row;
  WeirListingRequest *page;
  const WeirReplyFacts *reply;
  GString *body; /* (nullable) */
  const WeirOptions *options;
  GCancellable *cancellable;
  /* So many of the further listing requests are taken at once. Those in memory need not wait behind
   * the files that were found before them. */
  guint most_taken;
  gpointer user_data;

  /* The lister sets these, and the caller owns them. */
  WeirImportReport *report;
  WeirListing listing;
  GPtrArray *taken; /* WeirFile */
} WeirListerTask;

/* Reads a WeirListerTask's page, and adds the files and further requests to the queue. It blocks.
 */
void weir_lister_read (gpointer task);

G_END_DECLS
