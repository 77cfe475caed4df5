#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* This module makes sure that a window's list has its files in its folder before they are checked
 * or updated. Otherwise every file would be fetched again. Its functions block. */

/* Fails with G_IO_ERROR_NOT_FOUND if the list has files in its folder, and the folder is gone. */
gboolean weir_whereabouts_check_folder (WeirIntake *intake, GError **error);

/* Takes the files that the folder's record tells of in place of the list's files in other folders.
 * Then counts the rest, as weir_mover_count() does. Fails as weir_whereabouts_check_folder() does.
 */
gboolean weir_whereabouts_find (WeirIntake *intake, GError **error);

/* Does the same, and also fails if files remain elsewhere that the user has not chosen to leave:
 * with G_IO_ERROR_PENDING if they can be moved, and else with G_IO_ERROR_NOT_FOUND. */
gboolean weir_whereabouts_require (WeirIntake *intake, GError **error);

/* Notes that the user wants the folder as it is, and makes it if it is gone. */
gboolean weir_whereabouts_accept (WeirIntake *intake, GError **error);

/* Returns whether the nullable @error is one of the two above. */
gboolean weir_whereabouts_is_obstacle (const GError *error);

G_END_DECLS
