#include "config.h"

#include "weir-filter.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *name;
  const char *title;
  const char *empty_title;
} filters[] = {
  [WEIR_FILTER_ALL] = { "all", N_ ("All"), N_ ("No Downloads") },
  [WEIR_FILTER_ACTIVE] = { "active", N_ ("Active"), N_ ("Nothing Is Downloading") },
  [WEIR_FILTER_WAITING] = { "waiting", N_ ("Waiting"), N_ ("Nothing Is Waiting") },
  [WEIR_FILTER_DONE] = { "done", N_ ("Done"), N_ ("Nothing Is Done Yet") },
  [WEIR_FILTER_FAILED] = { "failed", N_ ("Failed"), N_ ("Nothing Has Failed") },
};

const char *
weir_filter_get_name (WeirFilter filter)
{
  return filters[filter].name;
}

const char *
weir_filter_get_title (WeirFilter filter)
{
  return _ (filters[filter].title);
}

const char *
weir_filter_get_empty_title (WeirFilter filter)
{
  return _ (filters[filter].empty_title);
}
