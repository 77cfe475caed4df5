#pragma once

#include <gio/gio.h>

#include "weir-store.h"

G_BEGIN_DECLS

/* These functions walk over the queue's rows, and block. */

typedef void (*WeirSpanFunc) (WeirStore *store, WeirSpan span, gpointer user_data);

/* Calls @func for @rows, or for all if that is NULL, in transactions short enough for downloads
 * to go on meanwhile. */
gboolean weir_query_each_span (WeirStore *store,
                               GArray *rows,
                               WeirSpanFunc func,
                               gpointer user_data,
                               GCancellable *cancellable,
                               GError **error);

GPtrArray *
weir_query_rows (WeirStore *store, GArray *rows, GCancellable *cancellable, GError **error);
/* Returns the files that weir_store_load_partial() finds among @rows. */
GPtrArray *weir_query_partial (
    WeirStore *store, GArray *rows, gboolean removed, GCancellable *cancellable, GError **error);

GArray *
weir_query_search (WeirStore *store, const char *text, GCancellable *cancellable, GError **error);

typedef void (*WeirLoadFunc) (WeirStore *store, WeirSpan span, GPtrArray *files);
typedef void (*WeirFileFunc) (const WeirFile *file, gpointer user_data);

/* Calls @func, outside any transaction, for each file that @load finds, in list order. */
gboolean weir_query_each_file (WeirStore *store,
                               WeirLoadFunc load,
                               WeirFileFunc func,
                               gpointer user_data,
                               GCancellable *cancellable,
                               GError **error);

G_END_DECLS
