#pragma once

#include "weir-clock.h"
#include "weir-mailbox.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Writes ended rows to the queue in batches, each only after its bytes are durable. */
typedef struct _WeirResultWriter WeirResultWriter;

typedef struct
{
  /* A file that was given as landing did not reach the disk, and has failed. */
  void (*lost) (const WeirFile *file, gpointer owner);

  /* A batch is done with. If there is an @error its rows are kept aside. */
  void (*written) (gboolean some_wait, const GError *error, gpointer owner);
} WeirResultWriterFuncs;

WeirResultWriter *weir_result_writer_new (WeirStore *store,
                                          const char *part_suffix,
                                          WeirClock *clock,
                                          WeirMailbox *home,
                                          const WeirResultWriterFuncs *funcs,
                                          gpointer owner);
void weir_result_writer_free (WeirResultWriter *self);

/* Takes over @file. A landing one is marked done. */
void weir_result_writer_add (WeirResultWriter *self, WeirFile *file);

/* Has what has been added so far written without delay. */
void weir_result_writer_hurry (WeirResultWriter *self);

/* Whether that has been done, whatever was added since. */
gboolean weir_result_writer_has_caught_up (WeirResultWriter *self);

/* Takes up the rows that were kept aside. */
void weir_result_writer_try_again (WeirResultWriter *self);

gboolean weir_result_writer_is_idle (WeirResultWriter *self);
gboolean weir_result_writer_is_behind (WeirResultWriter *self);

G_END_DECLS
