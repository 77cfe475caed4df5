#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* "2020-01-01..2022-12-31..7d:%Y/%m/sst_%Y%m%d", from between the braces of a series. */
typedef struct
{
  GDate first;
  guint step;
  gboolean by_months;
  guint count;
  char *format; /* Owned. */
} WeirDateRange;

/* Whether @text starts as one. */
gboolean weir_date_range_detect (const char *text);

gboolean weir_date_range_parse (WeirDateRange *range, const char *text, GError **error);
void weir_date_range_append_nth (const WeirDateRange *range, guint n, GString *url);

G_END_DECLS
