#pragma once

#include "weir-host-health.h"
#include "weir-host-limits.h"
#include "weir-speed-average.h"

G_BEGIN_DECLS

/* One host during a run: its rows that are in memory, and how it is faring. Every pointer is owned.
 */
typedef struct
{
  char *name; /* Empty for URLs that cannot be fetched. */
  WeirThrottleKey *key;
  WeirHostLimit *limit;

  GQueue fresh;    /* Jobs, borrowed, that have not been tried. */
  GQueue due;      /* The same, back for another attempt. */
  guint n_jobs;    /* With those that run or rest. */
  guint n_samples; /* At the head of the fresh ones. */

  WeirHostHealth health;
  char *given_up;    /* Why, or NULL. */
  guint best_mirror; /* Where its rows start, once those before have been found down. */

  gint64 next_start; /* By the user's wait between starts. */
  gint64 rest_until;
  char *rest_reason;  /* Nullable. */
  char *login_origin; /* Whose login it waits for, or NULL. */
  gboolean offline;

  WeirSpeedAverage speed;
  guint errors;
} WeirHost;

WeirHost *weir_host_new (const char *name,
                         WeirThrottle *throttle,
                         WeirClock *clock,
                         const WeirOptions *options,
                         WeirHostLimitFunc func,
                         gpointer user_data);
void weir_host_free (WeirHost *host);

/* The name that @url is filed under. */
char *weir_host_dup_name (const char *url);

/* Whether only URLs from all over its list can tell if the host itself is at fault. */
gboolean weir_host_is_in_doubt (const WeirHost *host);

/* A rest is only ever made longer. */
void weir_host_rest (WeirHost *host, gint64 until, const char *reason);
void weir_host_end_rest (WeirHost *host);
void weir_host_set_next_start (WeirHost *host, gint64 time);

/* NULL ends the wait. */
void weir_host_wait_for_login (WeirHost *host, const char *origin);

void weir_host_note_answer (WeirHost *host);
void weir_host_give_up (WeirHost *host, const char *reason);
void weir_host_forgive (WeirHost *host);

G_END_DECLS
