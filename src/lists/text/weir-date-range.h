#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirDateRange is a part of a series, written between braces like
 * "2020-01-01..2022-12-31..7d:%Y/%m/sst_%Y%m%d". */
typedef struct
{
  GDate first;
  guint step;
  gboolean by_months;
  guint count;
  char *format; /* (owned) */
} WeirDateRange;

/* Returns whether @text starts as a date range does. */
gboolean weir_date_range_detect (const char *text);

gboolean weir_date_range_parse (WeirDateRange *range, const char *text, GError **error);
void weir_date_range_append_nth (const WeirDateRange *range, guint n, GString *url);

G_END_DECLS
