#pragma once

#include "weir-dispatcher.h"
#include "weir-splitter.h"

G_BEGIN_DECLS

struct _WeirDispatcher
{
  WeirListTools *tools;     /* (unowned) */
  WeirResultWriter *writer; /* (unowned) */
  WeirRowEdits *edits;      /* (unowned) */

  WeirShare *share;          /* (owned) */
  WeirFeeder *feeder;        /* (owned) */
  WeirJobs *jobs;            /* (owned) */
  WeirSplitter *splitter;    /* (owned) */
  GHashTable *login_prompts; /* (owned) Maps an origin to its WeirLoginPrompt. */
  GHashTable *sessions;      /* (owned) The user has given a token or cookies for these origins. */
  GArray *last_hosts; /* (owned) (nullable) A WeirHostStatus for each host of the last run. */

  WeirState stopped_state;
  guint n_stopping_rows;
  gboolean is_ending_slot; /* While this is set, no host queue may be freed. */
};

typedef struct
{
  gboolean is_open; /* The user has been asked and has not answered. */
  gboolean was_declined;
  gint64 answered; /* When the user last answered, or 0. */
  guint question;  /* This hash of the last question tells whether the next is the same again. */
} WeirLoginPrompt;

static inline gboolean
is_stopping (const WeirDispatcher *self)
{
  return self->tools->state == WEIR_RUN_STOPPING;
}

/* ---- weir-dispatcher-endings.c ---- */

/* Frees @job, and hands its row to the result writer in this @state. */
void weir_dispatcher_release (WeirDispatcher *self, WeirJob *job, WeirState state);
/* Ends the row with the job's last error. */
void weir_dispatcher_fail (WeirDispatcher *self, WeirJob *job);
/* Fails a job whose URL is not valid or whose host was given up on, unless it has mirrors. */
void weir_dispatcher_fail_if_hopeless (WeirDispatcher *self, WeirJob *job);
void weir_dispatcher_pass_over (WeirDispatcher *self, WeirJob *job);
/* Tells the host's state that the job's attempt has begun to get its file, or has got it @whole. */
void weir_dispatcher_note_served (WeirDispatcher *self, WeirJob *job, gboolean whole);
void weir_dispatcher_end_slot (WeirSlot *slot, gpointer dispatcher);

/* ---- weir-dispatcher-failures.c ---- */

/* Applies the @verdict of the host's state to the jobs of @queue. Call this after every event in
 * that state. */
void weir_dispatcher_carry_out (WeirDispatcher *self, WeirHostQueue *queue, WeirVerdict verdict);
/* Returns the job's origin if a sign-in page came in spite of the user's session, or else NULL. */
char *weir_dispatcher_dup_signed_out_origin (WeirDispatcher *self, WeirJob *job);
/* Makes the job try again, wait or fail. The job may be freed before this returns. */
void weir_dispatcher_handle_failure (WeirDispatcher *self, WeirJob *job, const WeirAttemptEnd *end);
/* Logs the Retrying line for an attempt that follows after @wait, or after the host's rest. */
void
weir_dispatcher_log_retry (WeirDispatcher *self, WeirJob *job, const char *reason, gint64 wait);

G_END_DECLS
