#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* The log view follows the end of the log, and holds still while the user has scrolled up. */
#define WEIR_TYPE_LOG_VIEW (weir_log_view_get_type ())
G_DECLARE_FINAL_TYPE (WeirLogView, weir_log_view, WEIR, LOG_VIEW, AdwBin)

void weir_log_view_attach (WeirLogView *self, WeirWorkspace *workspace);

G_END_DECLS
