#pragma once

#include <gio/gio.h>

#include "weir-checksum.h"

G_BEGIN_DECLS

/* Blocking work in a download folder. No symbolic link below the folder itself is followed. */

/* An error for the errno @code. It is WEIR_ERROR_DISK if any other name would fail too. ESTALE
 * stands for a part file that something else has changed. */
void weir_file_system_set_error (GError **error, int code, const char *folder);
/* Whether @folder can be written and has room for @bytes. */
gboolean weir_file_system_check_folder (const char *folder, gint64 bytes, GError **error);
/* The free bytes where @fd is; G_MAXINT64 if that cannot be told. */
gint64 weir_file_system_get_free_space (int fd);
/* FAT does not: a write far into a file first fills everything before it. */
gboolean weir_file_system_allows_gaps (int fd);

/* A descriptor of the folder that holds @name, or -1 with errno set. */
int weir_file_system_open_parent (const char *folder, const char *name);
/* The same, making folders. Where something else has a folder's name, @name is given another. */
int weir_file_system_make_parent (const char *folder, GString *name);
/* Closes @fd unless it is -1, and makes it that. */
void weir_file_system_close (int *fd);

/* Returns 0 or an errno, which is EEXIST if @to is there. */
int weir_file_system_rename_new (int parent, const char *from, const char *to);

/* Fails with WEIR_ERROR_CHECKSUM if the file differs. It takes the nullable @hasher, which has had
 * the file's beginning, and reads on from there. */
gboolean weir_file_system_verify (const char *path,
                                  const char *checksum,
                                  WeirHasher *hasher,
                                  GCancellable *cancellable,
                                  GError **error);
/* Makes the files with these @names, and the names themselves, survive a power cut. */
gboolean weir_file_system_make_durable (const char *folder, GPtrArray *names, GError **error);

G_END_DECLS
