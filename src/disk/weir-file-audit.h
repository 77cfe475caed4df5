#pragma once

#include <gio/gio.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* Reads a saved file, and holds it against what was recorded when it was written. It blocks. */

typedef enum
{
  WEIR_INTEGRITY_INTACT,
  WEIR_INTEGRITY_UNKNOWN, /* Nothing was recorded but its size, which it has. */
  WEIR_INTEGRITY_MISSING,
  WEIR_INTEGRITY_DAMAGED,
} WeirIntegrity;

/* @why is set for a damaged one. If @sha256 is not NULL, it is set for one that is not. */
WeirIntegrity
weir_file_audit (const WeirFile *file, char **sha256, const char **why, GCancellable *cancellable);

/* Whether a file with another time is still what was saved. If so, that time is noted in @file. */
gboolean weir_file_audit_recognise (WeirFile *file, GCancellable *cancellable);

G_END_DECLS
