#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* A late checksum is one that a source gave after its file had become a row. A download finds it
 * before the rename. This module deals with the files that were past that point. */

/* Compares the saved files with their late checksums, and releases the held files whose checksum
 * has not come. A file that differs waits again. Call this only while no row is being worked on. */
gboolean weir_late_sums_settle (WeirIntake *intake, GError **error);

G_END_DECLS
