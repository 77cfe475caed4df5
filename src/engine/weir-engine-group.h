#pragma once

#include "weir-engine-mode.h"
#include "weir-shared.h"

G_BEGIN_DECLS

/* The inside of a WeirEngineGroup: a thread, and what the engines on it share. */

/* The group's thread has its own as the default main context. */
typedef gboolean (*WeirGroupStep) (WeirShared *shared, WeirClock *clock, gpointer user_data);

/* Blocks while @step is called on the group's thread, between turns of its loop, until that returns
 * TRUE. */
void weir_engine_group_wait (WeirEngineGroup *self, WeirGroupStep step, gpointer user_data);

G_END_DECLS
