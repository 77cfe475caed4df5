#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* The two ends of a run that updates. These block. */

/* A command's lists and sources follow. The window's are in the queue, and are taken up here. */
gboolean weir_update_begin (WeirIntake *intake, GError **error);

/* Logs the files that have gone, and counts in the report's findings. */
gboolean weir_update_end (WeirIntake *intake, GError **error);

G_END_DECLS
