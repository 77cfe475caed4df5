#pragma once

#include "weir-cause.h"

G_BEGIN_DECLS

/* What the window learns about a whole list. Every pointer is owned. */

typedef struct
{
  WeirCause cause;  /* WEIR_CAUSE_NONE for rows that were cancelled. */
  char *host;       /* NULL if there are several. */
  gboolean is_part; /* One host's share of a cause. These come last. */
  char *search;     /* What finds its rows. */
  guint count;
  GArray *rows; /* WeirSpan. */
} WeirFailureGroup;

typedef enum
{
  WEIR_SORT_NAME,
  WEIR_SORT_HOST,
  WEIR_SORT_SIZE,
  WEIR_SORT_STATUS,
  WEIR_N_SORTS,
} WeirSort;

/* The ids below a length, in another order. Each array undoes the other. */
typedef struct
{
  guint length;
  guint *ids;   /* By rank. */
  guint *ranks; /* By id. */
} WeirOrder;

typedef enum
{
  WEIR_EXPORT_URLS,   /* A list that can be imported. */
  WEIR_EXPORT_FAILED, /* The same, of what has failed. */
  WEIR_EXPORT_REPORT, /* CSV. */
} WeirExport;

/* Where a list's files came from. */
typedef struct
{
  GPtrArray *addresses;  /* Of its sources. */
  GPtrArray *selections; /* A WeirSelection for each. */
  GPtrArray *urls;       /* The first few that came from no source. */
  gboolean has_more;     /* There are more, or some have a name, a checksum or a mirror. */
} WeirOrigins;

void weir_failure_group_free (WeirFailureGroup *group);
void weir_order_free (WeirOrder *order);
WeirOrigins *weir_origins_new (void);
void weir_origins_free (WeirOrigins *origins);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOrder, weir_order_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOrigins, weir_origins_free)

G_END_DECLS
