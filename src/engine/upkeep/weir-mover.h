#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* The mover brings the files that a list has in other folders to the list's folder. Those are its
 * saved files, its part files and both versions of a conflict, including those of its sources whose
 * rows were cleared.
 *
 * A row is given the new folder only after its files have left the old one. So a move that was cut
 * short still knows what remains, and the next move finishes it. These functions block, and put
 * their findings in the intake's report. */

/* Returns whether the last move has ended early, other than by the user's wish. */
gboolean weir_mover_is_unfinished (WeirStore *store);

/* Counts the files that a move would take. */
gboolean weir_mover_count (WeirIntake *intake, GError **error);

/* Moves the files, and then the record. No row may be admitted meanwhile. @n_moved and @permille
 * are atomic, and show the progress. */
gboolean weir_mover_run (WeirIntake *intake, int *n_moved, int *permille, GError **error);

G_END_DECLS
