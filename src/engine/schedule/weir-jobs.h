#pragma once

#include "weir-attempt.h"
#include "weir-host-queue.h"
#include "weir-retry-policy.h"

G_BEGIN_DECLS

/* The rows that are in memory, each in one line: its host's fresh or due ones, its suspects,
 * those that run, or those that rest between attempts. */
typedef struct _WeirJobs WeirJobs;

/* Why the user has stopped one row. */
typedef enum
{
  WEIR_STOP_NONE,
  WEIR_STOP_CANCEL,
  WEIR_STOP_PAUSE,
  WEIR_STOP_RETURN, /* It goes back to the queue, to be changed or removed there. */
} WeirStop;

/* The state that it leaves the row in. */
WeirState weir_stop_get_state (WeirStop stop);

typedef struct
{
  WeirFile *file; /* Owned. */
  WeirHost *host; /* Borrowed, as is the next: that of the link that it is to ask. */
  WeirHost *home; /* That of its first link. */
  WeirStop stop;
  gboolean was_put_next; /* The user chose Download Next while an attempt was running. */

  /* What its attempts have shown. */
  WeirRetries retries;
  guint link;           /* 0 is the file's own URL. */
  guint64 failed_links; /* A bit for each, in this round. */
  GError *error;        /* Owned: the last one, or NULL. */
  gboolean asked_again; /* As a suspect. */
  guint n_excuses;
  gboolean was_told_to_wait;
  gint64 last_failure;
  gboolean must_move;
  gboolean other_reading;
  gboolean was_split;
  WeirRange unconfirmed;

  WeirAttempt *attempt; /* Owned while it runs. */
  WeirTunerTicket ticket;
  gboolean is_held;
  gboolean has_received;
  char *rest_reason; /* Owned; nullable. */
  gint64 rest_until;
  gpointer owner; /* The user data of its WeirJobs. */
} WeirJob;

WeirJobs *weir_jobs_new (WeirClock *clock, GRand *random, gpointer owner);
void weir_jobs_free (WeirJobs *self);

/* Takes over @file and puts it in line at @host; first, if it is a @sample. */
WeirJob *weir_jobs_add (WeirJobs *self, WeirHost *host, WeirFile *file, gboolean sample);

/* Frees @job, and gives its file back. */
WeirFile *weir_jobs_remove (WeirJobs *self, WeirJob *job);

/* The host's next job, which now counts as running; or NULL. */
WeirJob *weir_jobs_take (WeirJobs *self, WeirHost *host);

/* The same for a suspect. */
void weir_jobs_take_suspect (WeirJobs *self, WeirJob *job);

/* It no longer runs. It is in no line until it is removed or tried again. */
void weir_jobs_end_attempt (WeirJobs *self, WeirJob *job);

/* Puts it back in line after @wait, during which it holds no slot. */
void weir_jobs_try_again (WeirJobs *self, WeirJob *job, gint64 wait, const char *reason);

/* Marks it as next. If it has not been tried, it goes before those that are not. */
void weir_jobs_put_next (WeirJobs *self, WeirJob *job);

/* Puts it among its host's suspects. */
void weir_jobs_hold_back (WeirJobs *self, WeirJob *job);

/* Has a job that does not run wait at @host. */
void weir_jobs_move (WeirJobs *self, WeirJob *job, WeirHost *host);

typedef enum
{
  WEIR_JOBS_RUNNING,
  WEIR_JOBS_RESTING,
  WEIR_JOBS_ALL,
} WeirJobSet;

/* Up to @max borrowed jobs. It is a copy, so they may be removed on the way through it. */
GPtrArray *weir_jobs_list (WeirJobs *self, WeirJobSet which, guint max);

/* The same for those of @host that wait in any line. */
GPtrArray *weir_jobs_list_waiting (WeirJobs *self, const WeirHost *host);

guint weir_jobs_get_room_for_pages (WeirJobs *self);

G_END_DECLS
