#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Each large download is promised the free space that it needs, so that downloads that run
 * together cannot all count on the same space. Any thread may call these functions. */

/* Sets @bytes aside on the drive of @fd, and returns them; or fails, and returns 0. The error is
 * WEIR_ERROR_TOO_LARGE, or WEIR_ERROR_DISK if nothing else would fit either. */
gint64 weir_free_space_promise (int fd, const char *folder, gint64 bytes, GError **error);

/* Takes up to @bytes off what was @promised, since they have been written or never will be. */
void weir_free_space_release (gint64 *promised, gint64 bytes);

G_END_DECLS
