#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Returns whether Weir is running in a Flatpak. */
gboolean weir_sandbox_is_active (void);
/* Fails, with sentences for the user, if files saved at @path would never reach the host. The
 * folder need not exist yet. This call blocks. */
gboolean weir_sandbox_check_folder (const char *path, GError **error);
/* Returns whether files at @path reach the host, given the sandbox's /proc/self/mountinfo. @path
 * must hold no links. */
gboolean weir_sandbox_reaches_host (const char *mountinfo, const char *path);

G_END_DECLS
