#pragma once

#include <gio/gio.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* Reads a saved file, and holds it against what was recorded when it was written. It blocks. */

typedef enum
{
  WEIR_VERDICT_INTACT,
  WEIR_VERDICT_UNKNOWN, /* Nothing was recorded but its size, which it has. */
  WEIR_VERDICT_MISSING,
  WEIR_VERDICT_DAMAGED,
} WeirVerdict;

/* @why is set for a damaged one. If @sha256 is not NULL, it is set for one that is not. */
WeirVerdict
weir_file_audit (const WeirFile *file, char **sha256, const char **why, GCancellable *cancellable);

G_END_DECLS
