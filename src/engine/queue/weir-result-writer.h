#pragma once
#include "weir-list-tools.h"

G_BEGIN_DECLS

/* The result writer writes ended rows to the queue in batches. A row is written only after its
 * file's bytes are durable. */
typedef struct _WeirResultWriter WeirResultWriter;

WeirResultWriter *weir_result_writer_new (WeirListTools *tools);
void weir_result_writer_free (WeirResultWriter *self);

/* Takes over @file. A committing row is marked as done when it is written. If a saved row has a
 * contested name, the writer settles its conflict where it can, and logs and counts the row. */
void weir_result_writer_add (WeirResultWriter *self, WeirFile *file);

/* Writes the rows that have been added so far without delay. */
void weir_result_writer_hurry (WeirResultWriter *self);

/* Returns whether the rows of the last weir_result_writer_hurry() have been written. Later rows
 * do not count. */
gboolean weir_result_writer_has_caught_up (WeirResultWriter *self);

/* Tries again to write the rows whose commit has failed. */
void weir_result_writer_try_again (WeirResultWriter *self);

gboolean weir_result_writer_is_idle (WeirResultWriter *self);
gboolean weir_result_writer_is_behind (WeirResultWriter *self);

G_END_DECLS
