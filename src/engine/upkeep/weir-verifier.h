#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* Reads the saved files on all cores: those in the command's folder, or in the window's list. It
 * blocks, and counts in the report's findings. */
typedef struct
{
  WeirIntake *intake;
  const char *manifest; /* Nullable. With one, it only tells what is damaged, and marks nothing. */
  int *n_read;          /* Atomic, as is the next. */
  int *permille;
  GArray *rows; /* WeirSpan; NULL means all. */

  /* (owned) (nullable) The verifier keeps here the hashes of the paths that are in the old manifest
   * and not yet in the new one. */
  GHashTable *dropped;
} WeirVerification;

gboolean weir_verifier_run (WeirVerification *verification, GError **error);

G_END_DECLS
