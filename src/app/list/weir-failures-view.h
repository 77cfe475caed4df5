#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* This view groups the failed rows by cause and by host, and offers actions for each group. It
 * reads the queue only while it is visible. */
#define WEIR_TYPE_FAILURES_VIEW (weir_failures_view_get_type ())
G_DECLARE_FINAL_TYPE (WeirFailuresView, weir_failures_view, WEIR, FAILURES_VIEW, AdwBin)

void weir_failures_view_attach (WeirFailuresView *self, WeirWorkspace *workspace);

G_END_DECLS
