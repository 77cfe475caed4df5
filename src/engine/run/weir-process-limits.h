#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* This module deals with the limits that the system sets for the process. */

/* Raises the limit on open files. Fails if the limit on processes allows too few threads. */
gboolean weir_process_limits_prepare (GError **error);

/* Returns how many downloads the limit on open files allows at once. Call
 * weir_process_limits_prepare() first. */
guint weir_process_limits_get_max_downloads (void);

G_END_DECLS
