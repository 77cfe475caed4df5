#pragma once

#include "weir-list-tools.h"
#include "weir-listing.h"

G_BEGIN_DECLS

/* A WeirListerTask holds the reply to one listing request, and what reading that reply gives. */
typedef struct
{
  /* The lister borrows the following members. */
  WeirListTools *tools;        /* (unowned) */
  const WeirFile *row;         /* (unowned) */
  WeirListingRequest *request; /* (unowned) */
  const WeirReplyFacts *reply; /* (unowned) */
  GString *body;               /* (unowned) (nullable) */
  const WeirOptions *options;  /* (unowned) */
  GCancellable *cancellable;   /* (unowned) */
  /* Up to this many further listing requests are taken into memory at once. There they need not
   * wait behind the files that were found before them. */
  guint most_taken;
  gpointer user_data; /* (unowned) */

  /* The lister sets the following members, and the caller must free them. */
  WeirImportReport *report; /* (owned) */
  WeirListing listing;
  GPtrArray *taken; /* (owned) WeirFile */
} WeirListerTask;

/* Reads the reply in a WeirListerTask, and adds the files and further listing requests to the
 * queue. The call blocks. */
void weir_lister_read (gpointer task);

G_END_DECLS
