#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What the system lets this process have. */

/* Raises the limit on open files. Fails if the limit on processes allows too few threads. */
gboolean weir_process_limits_prepare (GError **error);

/* As many as the limit on open files has room for, once that has been called. */
guint weir_process_limits_get_max_downloads (void);

G_END_DECLS
