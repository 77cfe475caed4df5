#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  WEIR_FILTER_ALL,
  WEIR_FILTER_ACTIVE,
  WEIR_FILTER_WAITING,
  WEIR_FILTER_DONE,
  WEIR_FILTER_FAILED,
  WEIR_N_FILTERS,
} WeirFilter;

/* Returns the target of the action rows.filter that selects @filter. */
const char *weir_filter_get_name (WeirFilter filter);
const char *weir_filter_get_title (WeirFilter filter);
/* Returns the text to show when no row passes @filter. */
const char *weir_filter_get_empty_title (WeirFilter filter);

G_END_DECLS
