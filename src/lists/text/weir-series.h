#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirSeries is a pattern with parts such as "[001-100]" and "{a,b}", which stands for many
 * URLs. */
typedef struct _WeirSeries WeirSeries;

/* Fails with WEIR_ERROR_LIST if @pattern is malformed or makes more than WEIR_MAX_URLS. */
WeirSeries *weir_series_parse (const char *pattern, GError **error);
void weir_series_free (WeirSeries *series);
guint weir_series_get_count (const WeirSeries *series);
char *weir_series_dup_nth (const WeirSeries *series, guint n);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSeries, weir_series_free)

G_END_DECLS
