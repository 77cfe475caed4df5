#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* Puts the folder's status in the intake's report, and logs each file that is unfinished, edited,
 * missing or in conflict. The call blocks, changes nothing and uses no network. */
gboolean weir_status_find (WeirIntake *intake, GError **error);

G_END_DECLS
