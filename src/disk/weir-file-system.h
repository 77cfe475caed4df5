#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

#include "weir-checksum.h"

G_BEGIN_DECLS

/* These functions work in a download folder, and block. No symbolic link below the folder itself
 * is followed. */

/* Sets @error for the errno @code. The error is WEIR_ERROR_DISK if any other name would fail
 * too. ESTALE stands for a part file that something else has changed. */
void weir_file_system_set_error (GError **error, int code, const char *folder);
/* Returns whether @folder can be written and has @bytes of free space. */
gboolean weir_file_system_check_folder (const char *folder, gint64 bytes, GError **error);
/* Returns the free bytes on the drive of @fd, or G_MAXINT64 if that cannot be told. */
gint64 weir_file_system_get_free_space (int fd);
/* Returns whether a file may be written out of order. On FAT it may not, because a write far
 * into a file first fills everything before it. */
gboolean weir_file_system_allows_gaps (int fd);

/* Returns a descriptor of the folder that holds @name, or -1 with errno set. */
int weir_file_system_open_parent (const char *folder, const char *name);
/* Opens the folder that holds @name, and makes any folders that are missing. If something else
 * has the name of a folder, @name is changed to use another. If a link to a folder has
 * that name, the call fails with ELOOP, and @name is cut down to the name of that link. */
int weir_file_system_make_parent (const char *folder, GString *name);
/* Closes @fd unless it is -1, and sets it to -1. errno is preserved. */
void weir_file_system_close (int *fd);

/* A WeirFd is a descriptor that g_auto() closes. */
typedef int WeirFd;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirFd, weir_file_system_close)

/* Opens a regular file for reading, and fills in @status. @parent is the descriptor that
 * weir_file_system_open_parent() gave for @name, and may be -1. Returns -1 if there is no such
 * file. */
int weir_file_system_open_regular (int parent, const char *name, struct stat *status);

typedef enum
{
  WEIR_BYTES_SAME,
  WEIR_BYTES_MISSING, /* The old file lacks some of the new file's bytes, and has no others. */
  WEIR_BYTES_DIFFER,
} WeirBytesMatch;

/* Compares the first @size bytes of two files. A block of zeros in @old counts as missing. */
WeirBytesMatch weir_file_system_compare (int old, int new, gint64 size, GCancellable *cancellable);

/* Returns 0 or an errno, which is EEXIST if @to is there. */
int weir_file_system_rename_new (int parent, const char *from, const char *to);

/* Fails with WEIR_ERROR_CHECKSUM if the file differs. The nullable @hasher has had the file's
 * beginning. This call takes it over, and reads on from there. */
gboolean weir_file_system_verify (const char *path,
                                  const char *checksum,
                                  WeirHasher *hasher,
                                  GCancellable *cancellable,
                                  GError **error);
/* Makes the files with these @names, and the names themselves, survive a power cut. */
gboolean weir_file_system_make_durable (const char *folder, GPtrArray *names, GError **error);

G_END_DECLS
