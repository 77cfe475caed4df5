#include "weir-query-results.h"

#include "weir-selection.h"

void
weir_failure_group_free (WeirFailureGroup *group)
{
  g_free (group->host);
  g_free (group->search);
  g_array_unref (group->rows);
  g_free (group);
}

void
weir_order_free (WeirOrder *order)
{
  g_free (order->ids);
  g_free (order->ranks);
  g_free (order);
}

WeirOrigins *
weir_origins_new (void)
{
  WeirOrigins origins = { .addresses = g_ptr_array_new_with_free_func (g_free),
                          .selections =
                              g_ptr_array_new_with_free_func ((GDestroyNotify) weir_selection_free),
                          .urls = g_ptr_array_new_with_free_func (g_free) };

  return g_memdup2 (&origins, sizeof origins);
}

void
weir_origins_free (WeirOrigins *origins)
{
  g_ptr_array_unref (origins->addresses);
  g_ptr_array_unref (origins->selections);
  g_ptr_array_unref (origins->urls);
  g_free (origins);
}
