#pragma once

#include "weir-attempt.h"
#include "weir-host.h"
#include "weir-retry-policy.h"

G_BEGIN_DECLS

/* The rows that are in memory, each in one line: its host's fresh or due ones, those that run, or
 * those that rest between attempts. */
typedef struct _WeirJobs WeirJobs;

/* Why the user has stopped one row. */
typedef enum
{
  WEIR_STOP_NONE,
  WEIR_STOP_CANCEL,
  WEIR_STOP_REMOVE, /* It is left waiting, in case that is undone. */
} WeirStop;

typedef struct
{
  WeirFile *file; /* Owned. */
  WeirHost *host; /* Borrowed. */
  WeirStop stop;

  /* What its attempts have shown. */
  WeirRetries retries;
  guint first_mirror; /* 0 is the file's own URL. */
  gint64 last_failure;
  gboolean must_move;
  gboolean other_reading;
  WeirRange unconfirmed;

  WeirAttempt *attempt; /* Owned while it runs. */
  WeirTunerTicket ticket;
  char *rest_reason; /* Owned; nullable. */
  gint64 rest_until;
  gpointer owner; /* The user data of its WeirJobs. */
} WeirJob;

WeirJobs *weir_jobs_new (WeirClock *clock, GRand *random, gpointer owner);
void weir_jobs_free (WeirJobs *jobs);

/* Takes over @file and puts it in line at @host; first, if it is a @sample. */
WeirJob *weir_jobs_add (WeirJobs *jobs, WeirHost *host, WeirFile *file, gboolean sample);

/* Frees @job, and gives its file back. */
WeirFile *weir_jobs_remove (WeirJobs *jobs, WeirJob *job);

/* The host's next job, which now counts as running; or NULL. */
WeirJob *weir_jobs_take (WeirJobs *jobs, WeirHost *host);

/* It no longer runs. It is in no line until it is removed or tried again. */
void weir_jobs_end_attempt (WeirJobs *jobs, WeirJob *job);

/* Puts it back in line after @wait, during which it holds no slot. */
void weir_jobs_try_again (WeirJobs *jobs, WeirJob *job, gint64 wait, const char *reason);

typedef enum
{
  WEIR_JOBS_RUNNING,
  WEIR_JOBS_RESTING,
  WEIR_JOBS_ALL,
} WeirJobSet;

/* Up to @max borrowed jobs. It is a copy, so they may be removed on the way through it. */
GPtrArray *weir_jobs_list (WeirJobs *jobs, WeirJobSet which, guint max);

/* Whether it waits in a line, and neither runs nor has just ended. */
gboolean weir_job_is_waiting (const WeirJob *job);

/* The URL that its next attempt is to ask, which is a mirror if the file's own has failed. */
char *weir_job_choose_url (WeirJob *job);
guint weir_job_count_mirrors (const WeirJob *job);

G_END_DECLS
