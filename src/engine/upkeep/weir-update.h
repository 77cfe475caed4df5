#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* These functions begin and end a run that updates the list. Both block. */

/* Forgets what the last update found. In the window, the function then lists the sources again
 * and has the other saved files checked. A command imports its lists and sources afterwards
 * instead. */
gboolean weir_update_begin (WeirIntake *intake, GError **error);

/* Puts everything that the folder is known to have in the list. An update checks all of it.
 * Otherwise the list shows the saved files, and follows the folder from now on. */
gboolean weir_update_take_folder (WeirIntake *intake, GError **error);

/* Logs the files that have gone, and counts the changes in the report's findings. */
gboolean weir_update_end (WeirIntake *intake, GError **error);

G_END_DECLS
