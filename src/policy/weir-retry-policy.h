#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What follows a failed attempt. docs/downloads.md has the rules. @chance is from 0 up to 1. */

/* One file's attempts so far. It starts as all zeroes. */
typedef struct
{
  guint retries_used;
  guint mirror;                /* How many of its links have failed in this round. */
  gboolean mirror_may_recover; /* One of those failures was temporary. */
  gint64 furthest;             /* Into the file, in any attempt. */
  gboolean refetched;          /* After a wrong checksum. */
  gboolean refused;
  gint64 waited;         /* For the server to get the file ready. */
  gboolean in_one_piece; /* It is split no more. */
} WeirRetries;

typedef struct
{
  const GError *error;
  gint64 reached;     /* Into the file. */
  gint64 retry_after; /* Or -1. */
  gboolean overtime;  /* It ran into the limit on an attempt's whole time. */
  gboolean paused;    /* By the user or by a sleep, which may have made the server hang up. */
  guint n_mirrors;
  gboolean host_given_up;
  guint retries; /* That the user allows. */
  gint64 patience;
  gboolean was_split;
} WeirFailure;

typedef enum
{
  WEIR_RETRY_NEVER,
  WEIR_RETRY_FREE, /* It made headway, or was paused. */
  WEIR_RETRY_MIRROR,
  WEIR_RETRY_REFETCH,
  WEIR_RETRY_COUNTED,
} WeirRetryKind;

typedef struct
{
  WeirRetryKind kind;
  gint64 wait;
  const char *why; /* For the verbose log. */
} WeirRetry;

/* Also brings @retries up to date. */
WeirRetry weir_retry_decide (WeirRetries *retries, const WeirFailure *failure, double chance);

gboolean weir_failure_is_temporary (const GError *error);
gboolean weir_failure_is_time_out (const GError *error);

/* The wait after so many failures in a row, from 1. */
gint64 weir_back_off (guint failures, double chance);

G_END_DECLS
