#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* The size counter keeps the total size of the list roughly current. Counting a long list takes
 * a while, so between counts the counter subtracts the rows that the run has ended. */
typedef struct _WeirSizeCounter WeirSizeCounter;

WeirSizeCounter *weir_size_counter_new (WeirListTools *tools);
void weir_size_counter_free (WeirSizeCounter *self);

/* Call this when the rows or the folder have changed. */
void weir_size_counter_count_soon (WeirSizeCounter *self);
WeirSizes weir_size_counter_get (WeirSizeCounter *self);

/* Counts at once, and blocks. @folder is nullable. */
gboolean weir_size_counter_count (WeirStore *store,
                                  const char *folder,
                                  WeirSizes *sizes,
                                  GCancellable *cancellable,
                                  GError **error);

G_END_DECLS
