#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* The verifier reads saved files on all cores: those in the command's folder, or those in the
 * window's list. It blocks, and counts the results in the report's findings. */
typedef struct
{
  WeirIntake *intake; /* (unowned) */
  /* (unowned) (nullable) With a manifest, the verifier reports damaged files but marks no row. */
  const char *manifest;
  int *n_read;   /* (unowned) Atomic. */
  int *permille; /* (unowned) Atomic. */
  GArray *rows;  /* (unowned) (nullable) WeirSpans. NULL means every row. */

  /* (owned) (nullable) The verifier keeps here the hashes of the paths that are in the old manifest
   * and not yet in the new one. */
  GHashTable *dropped;
} WeirVerification;

gboolean weir_verifier_run (WeirVerification *verification, GError **error);

G_END_DECLS
