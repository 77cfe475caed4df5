#pragma once

#include <glib.h>

#include "weir-file-outcome.h"

G_BEGIN_DECLS

/* The sizes of the files in the list. The first four members count only files that are still to
 * be fetched. */
typedef struct
{
  guint files;
  guint unsized;
  guint rough;
  guint64 bytes;
  guint64 saved_bytes;
  gint64 free_space; /* The free space is -1 if it is not known. */
} WeirSizes;

typedef struct
{
  guint of[WEIR_N_FILE_OUTCOMES]; /* The number of files with each outcome. */
  guint removed;   /* This many of the files that have gone were removed from the folder too. */
  guint unremoved; /* This many of them should have been removed, and could not be. */
} WeirChanges;

typedef struct
{
  guint intact;
  guint damaged;
  guint missing;
  guint unknown; /* These files have no checksum or fingerprint to compare with. */
} WeirAudit;

typedef struct
{
  guint files; /* This many rows have moved, or would move. */
  guint64 bytes;
  guint left; /* This many rows could not move. The log says why. */
} WeirMove;

/* Measuring, updating, verifying and moving each report their findings in one member of this
 * struct. */
typedef struct
{
  WeirSizes sizes;
  WeirChanges changes;
  WeirAudit audit;
  WeirMove move;
} WeirFindings;

gboolean weir_sizes_fit (const WeirSizes *sizes);

/* Returns "96 GB", "about 96 GB" or "at least 96 GB" for @bytes, according to how exact @sizes
 * is. */
char *weir_sizes_format (const WeirSizes *sizes, guint64 bytes);

/* Returns a text such as "683 files to fetch, 55 GB · 120 GB free". */
char *weir_sizes_describe (const WeirSizes *sizes);

/* Returns a text such as "31 new, 5 changed, 2 gone, 1,088 unchanged". */
char *weir_changes_describe (const WeirChanges *changes);

/* Returns a text such as "1,090 intact, 1 damaged, 0 missing". */
char *weir_audit_describe (const WeirAudit *audit);

G_END_DECLS
