#pragma once
#include "weir-list-tools.h"

G_BEGIN_DECLS

/* Writes ended rows to the queue in batches, each only after its bytes are durable. */
typedef struct _WeirResultWriter WeirResultWriter;

WeirResultWriter *weir_result_writer_new (WeirListTools *tools);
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
