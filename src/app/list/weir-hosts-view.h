#pragma once

#include <adwaita.h>

#include "weir-progress.h"

G_BEGIN_DECLS

/* This view lists the hosts. For each it shows the running downloads, the limit, the speed, the
 * errors, and any reason why the host is resting or held back. */
#define WEIR_TYPE_HOSTS_VIEW (weir_hosts_view_get_type ())
G_DECLARE_FINAL_TYPE (WeirHostsView, weir_hosts_view, WEIR, HOSTS_VIEW, AdwBin)

/* Call this function with every progress. While the view is hidden, it only keeps the latest. */
void weir_hosts_view_update (WeirHostsView *self, WeirProgress *progress);

G_END_DECLS
