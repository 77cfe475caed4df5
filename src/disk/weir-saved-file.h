#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* These functions find whether a file that the queue saved earlier is still there and still
 * right. They block. */

typedef enum
{
  WEIR_FOUND_MISSING,
  WEIR_FOUND_EMPTIED,
  WEIR_FOUND_CHANGED,
  WEIR_FOUND_UNCHANGED,
} WeirFound;

gboolean weir_saved_file_has_its_time (const WeirSaved *saved, const struct stat *status);
gboolean weir_saved_file_is_unchanged (const WeirSaved *saved, const struct stat *status);
WeirFound weir_saved_file_look (const WeirFile *file);

/* Makes the file wait, with the right to its name that @flag gives. */
void weir_saved_file_supersede (WeirFile *file, WeirFileFlags flag);

/* Makes a damaged or missing file wait. Verifying reports the file until it has been fetched. */
void weir_saved_file_plan_mending (WeirFile *file, WeirFileFlags flag);

/* Makes a file wait to be fetched afresh. If the user has changed the saved file, it is set
 * aside. */
void weir_saved_file_plan_replacing (WeirFile *file);

/* Reads @file, which then has either matched @checksum or waits to be fetched again. Fails only
 * if cancelled. */
gboolean weir_saved_file_verify (WeirFile *file,
                                 const char *checksum,
                                 GCancellable *cancellable,
                                 GError **error);

/* Removes @file, and the folders that this leaves empty. With a @backup_folder, the file is moved
 * there. With @to_trash, it is moved to the trash. No link is followed. */
gboolean weir_saved_file_remove (const WeirFile *file,
                                 const char *backup_folder,
                                 gboolean to_trash,
                                 GError **error);

/* Renames the file @base in the folder @parent to NAME.mismatch, with the row's @id in its name if
 * that is taken. Returns 0 or an errno. */
int weir_saved_file_set_aside (int parent, const char *base, guint id);
/* Sets the saved file of @file aside in that way, and returns whether its name is now free. */
gboolean weir_saved_file_vacate (const WeirFile *file);

/* Flushes the saved file of each committing row in @files, and the part file of each other row.
 * If a flush fails, a committing row becomes a failed row, and a part file is trusted only as
 * far as it was before. */
void weir_saved_files_flush (GPtrArray *files, const char *part_suffix);

/* Returns whether weir_saved_files_flush() would have anything to do for @file. */
gboolean weir_saved_file_needs_flush (const WeirFile *file);

/* Gives the saved @file this @name in its download folder, and returns whether that worked. The
 * call replaces nothing, and does not change @file. */
gboolean weir_saved_file_move (const WeirFile *file, const char *name);

G_END_DECLS
