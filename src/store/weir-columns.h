#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* Each of these sets of columns is written together. */
typedef enum
{
  WEIR_COLUMNS_PARTIAL = 1 << 0, /* These columns say how far the part file has come. */
  WEIR_COLUMNS_NAME = 1 << 1,    /* These columns hold the folder, the name and the part file. */
  /* An attempt can change these columns, besides the folder and the name. */
  WEIR_COLUMNS_RESULT = 1 << 2,
  WEIR_COLUMNS_ENTRY = 1 << 3, /* A list can change these columns when it has the row again. */
  WEIR_COLUMNS_ALL = WEIR_COLUMNS_NAME | WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY,
} WeirColumns;

#define WEIR_COLUMNS_ATTEMPT (WEIR_COLUMNS_PARTIAL | WEIR_COLUMNS_NAME | WEIR_COLUMNS_RESULT)

/* This is the one table of a row's columns. Each line has the name in SQL, the type, the member
 * of WeirFile, and the sets that the column is in. A new column needs a line here and a step in
 * weir-migrations.c. */
/* clang-format off */
#define WEIR_EACH_COLUMN(COLUMN) \
  COLUMN (state, INT, state, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (flags, INT, flags, WEIR_COLUMNS_NAME | WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (reason, TEXT, reason, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (cause, CAUSE, cause, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (url, TEXT, links.url, WEIR_COLUMNS_ENTRY) \
  COLUMN (mirrors, TEXT, links.mirrors, WEIR_COLUMNS_ENTRY) \
  COLUMN (expected_name, TEXT, expected.name, WEIR_COLUMNS_ENTRY) \
  COLUMN (expected_checksum, TEXT, expected.checksum, WEIR_COLUMNS_ENTRY) \
  COLUMN (expected_size, SIZE, expected.size, WEIR_COLUMNS_ENTRY) \
  COLUMN (expected_time, INT64, expected.time, WEIR_COLUMNS_ENTRY) \
  COLUMN (expected_tag, TEXT, expected.tag, WEIR_COLUMNS_ENTRY) \
  COLUMN (source, INT, expected.source, 0) \
  COLUMN (page, TEXT, expected.listing, 0) \
  COLUMN (folder, TEXT, folder, WEIR_COLUMNS_NAME) \
  COLUMN (name, TEXT, name, WEIR_COLUMNS_NAME) \
  COLUMN (folded_name, FOLDED, name, WEIR_COLUMNS_NAME) \
  COLUMN (part_claimed, INT, partial.claimed, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (part_validator, TEXT, partial.validator, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (part_length, INT64, partial.length, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (part_digest, TEXT, partial.digest, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (part_ranges, RANGES, partial.ranges, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (saved_size, INT64, saved.size, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (saved_time, INT64, saved.time, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (saved_validator, TEXT, saved.validator, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (saved_fingerprint, INT64, saved.fingerprint, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (saved_checksum, TEXT, saved.checksum, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (saved_entry, INT64, saved.entry, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (fetched_at, INT64, saved.fetched_at, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (recorded, INT64, saved.recorded, WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (contested, TEXT, saved.contested, WEIR_COLUMNS_NAME | WEIR_COLUMNS_RESULT | WEIR_COLUMNS_ENTRY) \
  COLUMN (superseded_time, INT64, saved.superseded_time, WEIR_COLUMNS_ATTEMPT | WEIR_COLUMNS_ENTRY) \
  COLUMN (superseded_size, INT64, saved.superseded_size, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (superseded_fingerprint, INT64, saved.superseded_fingerprint, WEIR_COLUMNS_ATTEMPT) \
  COLUMN (status, INT, last.status, WEIR_COLUMNS_RESULT) \
  COLUMN (final_url, TEXT, last.final_url, WEIR_COLUMNS_RESULT) \
  COLUMN (content_type, TEXT, last.content_type, WEIR_COLUMNS_RESULT) \
  COLUMN (elapsed, INT64, last.elapsed, WEIR_COLUMNS_RESULT)
/* clang-format on */

#define WEIR_COLUMN_NAME(name, type, member, sets) ", " #name
#define WEIR_SELECT_FILES "SELECT id, list" WEIR_EACH_COLUMN (WEIR_COLUMN_NAME) " FROM files"

G_END_DECLS
