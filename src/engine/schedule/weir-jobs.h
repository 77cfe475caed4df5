#pragma once

#include "weir-attempt.h"
#include "weir-host-queue.h"
#include "weir-retry-policy.h"
#include "weir-row-edits.h"

G_BEGIN_DECLS

/* A job is a row that has been taken from the queue into memory. Each job is in one line: one of
 * the three in its WeirHostQueue, the running jobs, or the jobs that rest between attempts. */
typedef struct _WeirJobs WeirJobs;

typedef struct _WeirJob
{
  WeirFile *file;       /* (owned) */
  WeirHostQueue *queue; /* (unowned) That of the link that is to be asked, which may be a mirror. */
  WeirHostQueue *home;  /* (unowned) That of the row's own link. */
  gboolean is_stopped;  /* An edit has cancelled the job's attempt. */
  WeirState stopped_state; /* The state that the edit gives the row. */
  gboolean was_put_next;   /* The user chose Download Next while an attempt was running. */
  gboolean is_sample; /* It was picked from all over the list, to test a host that is in doubt. */

  /* What its attempts have shown. WeirAttemptPlan explains the members that both have. */
  WeirRetries retries;
  guint link;           /* 0 is the row's own URL, and 1 its first mirror. */
  guint64 failed_links; /* A bit for each link that has failed in this round. */
  GError *error;        /* (owned) (nullable) The last one. */
  gboolean asked_again; /* Its held failure has been repeated to check the host. */
  guint n_excuses;
  gboolean was_told_to_wait;
  gint64 last_failure;
  gboolean must_move;
  gboolean other_reading;
  gboolean was_split;
  WeirRange unconfirmed;

  /* While it runs */
  WeirNextStep step;
  WeirAttempt *attempt; /* (owned) */
  WeirTunerTicket ticket;
  gboolean has_received;

  /* While it rests */
  char *rest_reason; /* (owned) (nullable) */
  gint64 rest_until;

  gpointer owner; /* The owner of its WeirJobs. */
} WeirJob;

WeirJobs *weir_jobs_new (WeirListTools *tools, gpointer owner);
void weir_jobs_free (WeirJobs *self);

/* Takes over @file and puts it in line at @queue. A @sample goes first. */
WeirJob *weir_jobs_add (WeirJobs *self, WeirHostQueue *queue, WeirFile *file, gboolean sample);
/* Frees @job, and gives its file to the caller. */
WeirFile *weir_jobs_remove (WeirJobs *self, WeirJob *job);

/* What the host's state needs to know about the lines of @queue, for an event about @job or NULL.
 */
WeirHostFacts weir_jobs_get_facts (const WeirHostQueue *queue, const WeirJob *job);
/* Returns a job for what the host is to be asked, which now counts as running. */
WeirJob *weir_jobs_take (WeirJobs *self, WeirHostQueue *queue, WeirAsk ask);
/* The job no longer runs. It is in no line until it is removed, held back or tried again. */
void weir_jobs_end_attempt (WeirJob *job);
/* Puts the job back in line after @wait, during which it has no slot. */
void weir_jobs_try_again (WeirJobs *self, WeirJob *job, gint64 wait, const char *reason);
/* Marks the job as Download Next. If it has not been tried, it goes before those that are not. */
void weir_jobs_put_next (WeirJob *job);
void weir_jobs_hold_back (WeirJob *job);
/* Has a job that does not run wait at @queue. */
void weir_jobs_move (WeirJob *job, WeirHostQueue *queue);

typedef enum
{
  WEIR_JOBS_RUNNING,
  WEIR_JOBS_RESTING,
  WEIR_JOBS_ALL,
} WeirJobSet;

/* Up to @max unowned jobs. The array is a copy, so jobs may be removed on the way through it. */
GPtrArray *weir_jobs_list (WeirJobs *self, WeirJobSet which, guint max);
/* Such a copy of the jobs of @queue that do not run. The held ones come first. */
GPtrArray *weir_jobs_list_waiting (WeirJobs *self, const WeirHostQueue *queue);
/* How many more listing requests may be kept in memory. */
guint weir_jobs_count_free_listings (WeirJobs *self);

G_END_DECLS
