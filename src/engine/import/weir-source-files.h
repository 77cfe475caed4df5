#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* This module makes rows of the files that a source lists, each with its checksum.
 *
 * A file is held back while its checksum is expected: because a checksum file that covers it has
 * been found but not read, or because the file had a checksum in the round before. Any other file
 * becomes a row at once. If a checksum turns up for it after all, weir-late-sums.h takes over. */
typedef struct
{
  WeirIntake *intake; /* (unowned) */
  guint source;
  const char *top; /* (unowned) (nullable) The source's files go into this folder. */
  /* No listing request is left to run, so only an unread checksum file holds a file back. */
  gboolean is_listing_over;
} WeirSourceFiles;

/* The name of @file is its path as the source lists it. */
gboolean weir_source_files_add (const WeirSourceFiles *self, WeirEntry file, GError **error);
/* @sum has the path of a file as its name, and that file's checksum. */
gboolean
weir_source_files_add_sum (const WeirSourceFiles *self, const WeirEntry *sum, GError **error);
/* Makes rows of the held files in @scope that need wait no longer. */
gboolean weir_source_files_release (const WeirSourceFiles *self, const char *scope, GError **error);

G_END_DECLS
