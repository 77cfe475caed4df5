#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Of the files in the list. */
typedef struct
{
  guint files; /* Still to fetch, as are the next three. */
  guint unsized;
  guint rough;
  guint64 bytes;
  guint64 saved_bytes;
  gint64 free_space; /* Or -1. */
} WeirSizes;

typedef struct
{
  guint added;
  guint changed;
  guint gone;
  guint unchanged;
} WeirChanges;

typedef struct
{
  guint intact;
  guint damaged;
  guint missing;
  guint unknown; /* There is nothing to compare them with. */
} WeirAudit;

/* What measuring, updating or verifying has found. Each fills in one member. */
typedef struct
{
  WeirSizes sizes;
  WeirChanges changes;
  WeirAudit audit;
} WeirFindings;

gboolean weir_sizes_fit (const WeirSizes *sizes);

/* "96 GB", "about 96 GB" or "at least 96 GB", for a number of @bytes that is as certain as they. */
char *weir_sizes_format (const WeirSizes *sizes, guint64 bytes);

/* "683 files to fetch, 55 GB; 120 GB free". */
char *weir_sizes_describe (const WeirSizes *sizes);

/* "31 new, 5 changed, 2 gone, 1,088 unchanged". */
char *weir_changes_describe (const WeirChanges *changes);

/* "1,090 intact, 1 damaged, 0 missing". */
char *weir_audit_describe (const WeirAudit *audit);

G_END_DECLS
