#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Work on the whole queue that is no download. */
typedef enum
{
  WEIR_CHORE_NONE,
  WEIR_CHORE_LOAD_CHECKSUMS, /* From an md5sum file or the like. Saved files that differ wait again.
                              */
  WEIR_CHORE_BEGIN_UPDATE,   /* Before a run that updates. In the window it lists the sources again.
                              */
  WEIR_CHORE_END_UPDATE,     /* After it: finds what has gone, and counts. */
  WEIR_CHORE_COUNT_SIZES,
  WEIR_CHORE_VERIFY,
  WEIR_CHORE_WRITE_MANIFEST,
} WeirChore;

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

/* What a chore has found. Each fills in one member. */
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
