#pragma once

#include <adwaita.h>

#include "weir-progress.h"

G_BEGIN_DECLS

/* A scrolling list of hosts: running, limit, speed, errors, and why one rests or is held back. */
#define WEIR_TYPE_HOSTS_VIEW (weir_hosts_view_get_type ())
G_DECLARE_FINAL_TYPE (WeirHostsView, weir_hosts_view, WEIR, HOSTS_VIEW, AdwBin)

/* Pass every progress. While hidden, it only keeps a reference to the latest. */
void weir_hosts_view_update (WeirHostsView *self, WeirProgress *progress);

G_END_DECLS
