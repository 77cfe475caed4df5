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

/* The target of the action rows.filter. */
const char *weir_filter_get_name (WeirFilter filter);
const char *weir_filter_get_title (WeirFilter filter);
/* What to say when it shows no row. */
const char *weir_filter_get_empty_title (WeirFilter filter);

G_END_DECLS
