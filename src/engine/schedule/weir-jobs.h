#pragma once

#include "weir-attempt.h"
#include "weir-host-queue.h"
#include "weir-retry-policy.h"
#include "weir-row-edits.h"

G_BEGIN_DECLS

/* A job is a row that has been taken from the queue into memory. Each job is in one line: one of
 * the four in its WeirHostQueue, the running jobs, or the jobs that rest between attempts. */
typedef struct _WeirJobs WeirJobs;

typedef struct _WeirJob
{
  WeirFile *file; /* (owned) */
  /* (unowned) The queue of the host that is asked next, which may be a mirror. */
  WeirHostQueue *queue;
  WeirHostQueue *home;     /* (unowned) The queue of the host of the row's own link. */
  gboolean is_stopped;     /* An edit has cancelled the job's attempt. */
  WeirState stopped_state; /* The state that the edit gives the row. */
  gboolean was_put_next;   /* The user chose Download Next while an attempt was running. */
  /* The row was picked from all over the list, to test a host that is in doubt. */
  gboolean is_sample;

  /* The following members hold what the job's attempts have shown. WeirAttemptPlan explains
   * those that it has too. */
  WeirRetries retries;
  guint link;           /* 0 is the row's own URL, and 1 its first mirror. */
  guint64 failed_links; /* A bit for each link that has failed in this round. */
  GError *error;        /* (owned) (nullable) The error of the last attempt. */
  gboolean asked_again; /* The job's held failure has been repeated to check the host. */
  guint n_excuses;
  gboolean was_told_to_wait;
  gint64 last_failure;
  gboolean must_move;
  gboolean other_reading;
  gboolean was_split;
  WeirRange unconfirmed;

  /* The following members are set while the job runs. */
  WeirNextStep step;
  WeirAttempt *attempt; /* (owned) (nullable) */
  WeirTunerTicket ticket;
  gboolean has_received;

  /* The following members are set while the job rests. */
  char *rest_reason; /* (owned) (nullable) */
  gint64 rest_until;

  gpointer owner; /* (unowned) The owner that was given to weir_jobs_new(). */
} WeirJob;

WeirJobs *weir_jobs_new (WeirListTools *tools, gpointer owner);
void weir_jobs_free (WeirJobs *self);

/* Takes over @file and puts it in line at @queue. A @sample goes first, and so does a
 * listing request among its like. */
WeirJob *weir_jobs_add (WeirJobs *self, WeirHostQueue *queue, WeirFile *file, gboolean sample);
/* Frees @job, and gives its file to the caller. */
WeirFile *weir_jobs_remove (WeirJobs *self, WeirJob *job);

/* Returns what the host's state needs to know about the lines of @queue. @job is the subject of
 * the event, or NULL. */
WeirHostFacts weir_jobs_get_facts (const WeirHostQueue *queue, const WeirJob *job);
/* Returns the job that matches @ask. That job counts as running from now on. */
WeirJob *weir_jobs_take (WeirJobs *self, WeirHostQueue *queue, WeirAsk ask);
/* Marks the job as no longer running. The job is in no line until it is removed, held back or
 * tried again. */
void weir_jobs_end_attempt (WeirJob *job);
/* Puts the job back in line after @wait. The job has no slot while it waits. */
void weir_jobs_try_again (WeirJobs *self, WeirJob *job, gint64 wait, const char *reason);
/* Marks the job as Download Next. If the job has not been tried, it goes before the unmarked
 * jobs. */
void weir_jobs_put_next (WeirJob *job);
void weir_jobs_hold_back (WeirJob *job);
/* Moves a job that does not run to the same line of another host's @queue. */
void weir_jobs_move (WeirJob *job, WeirHostQueue *queue);

typedef enum
{
  WEIR_JOBS_RUNNING,
  WEIR_JOBS_RESTING,
  WEIR_JOBS_ALL,
} WeirJobSet;

/* Returns up to @max unowned jobs. The array is a copy, so the caller may remove jobs while it
 * goes through them. */
GPtrArray *weir_jobs_list (WeirJobs *self, WeirJobSet which, guint max);
/* Returns the unowned jobs of @queue that do not run, with the held failures first. */
GPtrArray *weir_jobs_list_waiting (WeirJobs *self, const WeirHostQueue *queue);
/* Returns how many more listing requests may be kept in memory. */
guint weir_jobs_count_free_listings (WeirJobs *self);

G_END_DECLS
