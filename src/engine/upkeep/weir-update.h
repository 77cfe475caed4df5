#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* The two ends of a run that updates. These block. */

/* Forgets what the last update found. In the window it then lists the sources again, and has the
 * other saved files checked. A command's lists and sources are imported afterwards instead. */
gboolean weir_update_begin (WeirIntake *intake, GError **error);

/* Logs the files that have gone, and counts in the report's findings. */
gboolean weir_update_end (WeirIntake *intake, GError **error);

G_END_DECLS
