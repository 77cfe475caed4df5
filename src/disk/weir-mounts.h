#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* This module notices that a download folder has been unmounted, which leaves a folder of the
 * same name on the disk beneath. Its state is shared by the whole process, and any thread may
 * call it. */

/* @fd is a descriptor of @folder. Returns FALSE if the folder's mount point is now higher up
 * than when the folder was first checked. */
gboolean weir_mounts_is_in_place (const char *folder, int fd);

/* Call this with 1 when a run begins, and -1 when it ends. After the last run, where the folders
 * were mounted is forgotten. */
void weir_mounts_count_run (int change);

G_END_DECLS
