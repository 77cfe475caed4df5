#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Notices that a download folder has been unmounted, which leaves a folder of the same name on the
 * disk beneath. Mounts are the whole process's, and so is this. Any thread may call. */

/* Whether @fd, which is @folder, is on a drive mounted as deep as when it was first asked about. */
gboolean weir_mounts_is_in_place (const char *folder, int fd);

/* Call it with 1 when a run begins, and -1 when it ends. After the last run, where the folders were
 * mounted is forgotten. */
void weir_mounts_count_run (int change);

G_END_DECLS
