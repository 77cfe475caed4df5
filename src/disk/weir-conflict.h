#pragma once

#include "weir-file.h"
#include "weir-options.h"

G_BEGIN_DECLS

/* A file is in conflict if the user's version and the server's version both differ from what Weir
 * saved, or if a source lists a file whose path already holds something else.
 *
 * Weir keeps both. The user's version keeps the name, which the row remembers as
 * WeirSaved.contested. The server's version is saved under a numbered name, and the row describes
 * that file in the usual way. Until the conflict is settled, the row counts as failed.
 *
 * If the user's version wins, the row takes the contested name and goes on describing the server's
 * version. The file then counts as edited until the server has yet another version. */

/* Settles the conflict of a saved @file if the user has done so by hand, or if @rule is to replace
 * or to skip. The row ends up done if the conflict is settled, and failed if not. It waits if
 * the server's version must be fetched again. The call blocks, and does not write the row. */
void weir_conflict_settle (WeirFile *file, WeirExisting rule);
/* Makes a saved @file that has a contested name count as failed, without touching the folder. */
void weir_conflict_mark (WeirFile *file);

G_END_DECLS
