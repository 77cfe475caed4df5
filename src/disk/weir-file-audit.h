#pragma once

#include <gio/gio.h>

#include "weir-file.h"

G_BEGIN_DECLS

/* An audit reads a saved file, and compares it with what was recorded when it was written. These
 * functions block. */

typedef enum
{
  WEIR_INTEGRITY_INTACT,
  WEIR_INTEGRITY_UNKNOWN, /* Only the size was recorded, and the file has that size. */
  WEIR_INTEGRITY_MISSING,
  WEIR_INTEGRITY_DAMAGED,
} WeirIntegrity;

/* Sets @why if the file is damaged. If the file is good, sets the nullable @sha256 to its
 * checksum. */
WeirIntegrity
weir_file_audit (const WeirFile *file, char **sha256, const char **why, GCancellable *cancellable);

/* Returns whether a file whose time has changed still has the saved bytes. If so, the new time
 * is noted in @file. */
gboolean weir_file_audit_recognise (WeirFile *file, GCancellable *cancellable);

G_END_DECLS
