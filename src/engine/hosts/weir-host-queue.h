#pragma once

#include "weir-host-health.h"
#include "weir-host.h"
#include "weir-pacing.h"
#include "weir-patience.h"
#include "weir-provenance.h"
#include "weir-speed-average.h"
#include "weir-split-policy.h"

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
  GQueue suspects; /* The same, whose failure is held back. */
  guint n_jobs;    /* With those that run or rest, and a probe. */
  guint n_lent;    /* Its rows that are at a mirror's host. */
  guint n_lent_fresh;
  guint n_samples; /* At the head of the fresh ones. */
  gboolean page_went_last;
  gboolean head_failed; /* To tell a size. */

  WeirHostHealth health;
  WeirPatience patience;
  WeirPacing pacing;
  WeirSplitCap piece_cap; /* No piece starts while so many run. */
  guint n_held;           /* Attempts that a pause has stopped. */
  guint n_pieces;         /* In slots of their own. They count as jobs too. */
  char *known_url;        /* What it has served last; NULL if nothing. */
  WeirProvenance known_provenance;
  gconstpointer question; /* Borrowed: the one request that its patience waits for, or NULL. */
  GError *last_error;     /* Nullable. */
  gboolean hopeless;      /* By its health. Its patience has the last word. */
  char *given_up;         /* Why, or NULL. */
  WeirCause last_cause;
  guint best_mirror; /* Where its rows start, once those before have been found down. */

  gint64 next_start; /* By the user's wait between starts. */
  gint64 rest_until;
  gint64 refuses_until;  /* The rest, if the host has asked for it. Other lists keep to that too. */
  char *rest_reason;     /* Nullable. */
  char *login_origin;    /* Whose login some of its rows wait for, or NULL. */
  guint n_logins_needed; /* Requests in a row that wanted that login. */
  gboolean offline;
  gboolean wait_told;

  WeirSpeedAverage speed;
  guint errors;
} WeirHost;

WeirHost *weir_host_new (const char *name,
                         WeirThrottle *throttle,
                         WeirClock *clock,
                         WeirHostLimits *limits,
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

void weir_host_note_login_needed (WeirHost *host, const char *origin);
void weir_host_note_login_answered (WeirHost *host);
/* Whether so many of its rows in a row have wanted a login that the rest are not worth asking for.
 */
gboolean weir_host_waits_for_login (const WeirHost *host);

/* When it will next take a request; WEIR_NEVER if it has been given up on. */
gint64 weir_host_get_opening (const WeirHost *host, gint64 now);

void weir_host_note_answer (WeirHost *host);
void weir_host_note_error (WeirHost *host, const GError *error, guint status);

/* For its last error. */
void weir_host_give_up (WeirHost *host);
void weir_host_forget_ban (WeirHost *host);
void weir_host_forgive (WeirHost *host);

G_END_DECLS
