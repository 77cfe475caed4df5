#pragma once

#include "weir-cause.h"

G_BEGIN_DECLS

/* These types hold the answers to the window's queries about a whole list. */

typedef struct
{
  WeirCause cause;  /* Cancelled rows have WEIR_CAUSE_NONE. */
  char *host;       /* (owned) (nullable) The host is NULL if the rows have several. */
  gboolean is_part; /* The group is one host's share of a cause. Such groups come last. */
  char *search;     /* (owned) Searching for this text finds the group's rows. */
  guint count;
  GArray *rows; /* (owned) Holds WeirSpan. */
} WeirFailureGroup;

typedef enum
{
  WEIR_SORT_NAME,
  WEIR_SORT_HOST,
  WEIR_SORT_SIZE,
  WEIR_SORT_STATUS,
  WEIR_N_SORTS,
} WeirSort;

/* An order sorts the ids below its length. Each of its two arrays is the inverse of the other. */
typedef struct
{
  guint length;
  guint *ids;   /* (owned) Maps a rank to an id. */
  guint *ranks; /* (owned) Maps an id to a rank. */
} WeirOrder;

typedef enum
{
  WEIR_EXPORT_URLS,   /* The export is a list that can be imported. */
  WEIR_EXPORT_FAILED, /* The export is an importable list of the failed rows. */
  WEIR_EXPORT_REPORT, /* The export is a CSV file. */
} WeirExport;

/* The origins say where a list's files came from. */
typedef struct
{
  GPtrArray *addresses;  /* (owned) Holds the address of each source. */
  GPtrArray *selections; /* (owned) Holds a WeirSelection for each source. */
  GPtrArray *urls;       /* (owned) Holds the first few URLs that came from no source. */
  gboolean has_more;     /* There are more URLs, or some have a name, a checksum or a mirror. */
} WeirOrigins;

void weir_failure_group_free (WeirFailureGroup *group);
void weir_order_free (WeirOrder *order);
WeirOrigins *weir_origins_new (void);
void weir_origins_free (WeirOrigins *origins);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOrder, weir_order_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOrigins, weir_origins_free)

G_END_DECLS
