#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These rules decide what follows a failed attempt. docs/downloads.md explains them. @chance is
 * a random number from 0 up to 1. */

/* WeirRetries records one file's attempts so far. It starts as all zeroes. */
typedef struct
{
  guint retries_used;
  guint mirror;                /* This many of the file's links have failed in this round. */
  gboolean mirror_may_recover; /* One of this round's failures was temporary. */
  gint64 furthest;             /* No attempt has got further into the file than this. */
  gboolean refetched;          /* The file has been fetched again after a wrong checksum. */
  gboolean refused;
  gint64 waited;         /* Weir has waited this long for the server to get the file ready. */
  gboolean in_one_piece; /* The file is no longer split into pieces. */
} WeirRetries;

typedef struct
{
  const GError *error; /* (unowned) */
  gint64 reached;      /* The attempt got this far into the file. */
  gint64 retry_after;  /* The server asks for a wait of this many microseconds, or -1. */
  gboolean overtime;   /* The attempt ran into the limit on its whole time. */
  /* The user or a sleep paused the attempt, which may have made the server hang up. */
  gboolean paused;
  guint n_mirrors;
  gboolean host_given_up;
  guint retries; /* The user allows this many retries. */
  gint64 patience;
  gboolean was_split;
} WeirFailure;

typedef enum
{
  WEIR_RETRY_NEVER,
  WEIR_RETRY_FREE, /* The retry is not counted, as when the attempt made headway or was paused. */
  WEIR_RETRY_MIRROR,
  WEIR_RETRY_REFETCH,
  WEIR_RETRY_COUNTED,
} WeirRetryKind;

typedef struct
{
  WeirRetryKind kind;
  gint64 wait;
  const char *why; /* (unowned) This static text is for the verbose log. */
} WeirRetry;

/* Records @failure in @retries, and returns whether and when to try again. */
WeirRetry weir_retry_decide (WeirRetries *retries, const WeirFailure *failure, double chance);

gboolean weir_failure_is_temporary (const GError *error);
gboolean weir_failure_is_time_out (const GError *error);

/* Returns the wait after this many @failures in a row, which must be at least 1. */
gint64 weir_back_off (guint failures, double chance);

G_END_DECLS
