#pragma once

#include <gio/gio.h>

#include "weir-clock.h"
#include "weir-mailbox.h"
#include "weir-run-totals.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Keeps the list's sizes about current. Counting a long list takes a while, so between counts it
 * goes by what the run has ended. */
typedef struct _WeirSizeCounter WeirSizeCounter;

/* It borrows all of these. @func is called after each count. */
WeirSizeCounter *weir_size_counter_new (WeirStore *store,
                                        WeirClock *clock,
                                        WeirMailbox *home,
                                        const WeirRunTotals *totals,
                                        GCancellable *closing,
                                        WeirCall func,
                                        gpointer owner);
void weir_size_counter_free (WeirSizeCounter *self);

/* Rows or the nullable @folder have changed. */
void weir_size_counter_count_soon (WeirSizeCounter *self, const char *folder);
gboolean weir_size_counter_is_counting (WeirSizeCounter *self);
WeirSizes weir_size_counter_get (WeirSizeCounter *self);

/* Blocks. */
gboolean weir_size_counter_count (WeirStore *store,
                                  const char *folder,
                                  WeirSizes *sizes,
                                  GCancellable *cancellable,
                                  GError **error);

G_END_DECLS
