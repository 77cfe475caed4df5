#pragma once

#include "weir-next-step.h"
#include "weir-pieces.h"
#include "weir-throttle.h"

G_BEGIN_DECLS

/* One try at a row's next step, during which the row holds a slot of the throttle. This module has
 * what every kind of attempt needs: the request, the deadlines, cancelling and the result. A kind
 * puts WeirAttempt first in a struct of its own. */
typedef struct _WeirAttempt WeirAttempt;

/* What an attempt is to do. Nothing in it changes until the attempt is over. */
typedef struct
{
  const WeirFile *file; /* (unowned) */
  WeirNextStep step;
  char *url;            /* (owned) The file's own link, or a mirror. */
  WeirOptions *options; /* (owned) */
  guint n_running;      /* How many attempts share the memory for buffers, this one included. */
  guint most_listings;  /* How many further listing requests a listing may keep in memory. */

  /* What earlier attempts have shown. */
  gboolean must_move; /* The file goes to the folder in the options, even if it began elsewhere. */
  gboolean other_reading; /* The checksum failed, so the body is unpacked if it was not, or the
                             reverse. */
  WeirRange unconfirmed;  /* What came before an end that may have been a cut. */
  gboolean has_waited;    /* The row has waited as a server asked. */
  gboolean may_head;      /* The host has not yet failed to tell a size in answer to HEAD. */

  /* Called with the bytes that have come in the attempt's own slot. */
  void (*on_bytes) (gsize bytes, gpointer user_data);
  gpointer user_data;
} WeirAttemptPlan;

typedef struct
{
  WeirPhase phase;
  gint64 position; /* How far into the file the attempt has got, with what was resumed. */
  gint64 length;   /* -1 if it is not known. */
  gboolean
      listening; /* The attempt waits for the server, not for the disk, the limit or the user. */
  gint64 helped; /* The bytes that pieces in other slots have brought. */
} WeirAttemptStatus;

/* A download that could use further connections. Every pointer is unowned. */
typedef struct
{
  WeirPieces *pieces;    /* NULL while no further piece can be asked for. */
  const char *validator; /* It may be NULL only if there is a checksum. */
  gint64 length;
  gboolean has_checksum;
  gboolean allows_gaps;
} WeirSplittable;

typedef struct
{
  gsize size; /* Of the kind's own struct. */
  void (*start) (WeirAttempt *attempt);
  /* The reply to weir_attempt_open() is in .reply. The function owns the nullable @error. */
  void (*on_reply) (WeirAttempt *attempt, GError *error);
  /* Does whatever can be done now. It is also called when .error or .is_suspended has changed. */
  void (*advance) (WeirAttempt *attempt);
  void (*tick) (WeirAttempt *attempt);  /* (nullable) Called about every 100 ms. */
  void (*clear) (WeirAttempt *attempt); /* (nullable) */
} WeirAttemptKind;

struct _WeirAttempt
{
  WeirListTools *tools;
  const WeirAttemptKind *kind;
  WeirAttemptPlan plan;
  GCancellable *cancellable; /* (unowned) */
  gboolean
      is_suspended; /* The list is paused, so the attempt keeps its connection and reads nothing. */

  /* The kind keeps these up to date. */
  WeirFetch *fetch; /* (owned) (nullable) */
  WeirReplyFacts reply;
  WeirAttemptStatus status;
  WeirSplittable splittable;
  WeirResult result;
  GError *error; /* (owned) (nullable) Why the attempt is winding down. */

  /*< private >*/
  WeirThrottleItem *item;
  GTask *task; /* (owned) NULL once the attempt has ended. */
  gulong cancel_handler;
  WeirAlarm *wake; /* (owned) (nullable) */
  gint64 started;
  gint64 answered;
  WeirAttemptStatus last_status;
  gint64 silent_since;
  gint64 stopped_since; /* When the limit on the whole time stopped running, or 0 while it runs. */
  gint64 stopped_for;
  gint64 deadline_span; /* The time limit that the current deadline comes from. */
  gboolean deadline_is_overall;
  gboolean was_suspended;
  WeirSpeedAverage speed;
};

/* ---- For the dispatcher ---- */

/* The attempt takes over @task and what @plan owns. It never ends from within this call. */
WeirAttempt *weir_attempt_start (const WeirAttemptKind *kind,
                                 WeirListTools *tools,
                                 const WeirAttemptPlan *plan,
                                 WeirThrottleItem *item,
                                 GTask *task);
/* Moves the deadlines after the user has changed the time limits, or the process has stood still
 * for the time @slept. */
void weir_attempt_review_deadline (WeirAttempt *self, gint64 slept);
void weir_attempt_set_suspended (WeirAttempt *self, gboolean is_suspended);
/* Fills in the phase and the figures of @activity. */
void weir_attempt_describe (WeirAttempt *self, WeirActivity *activity);

typedef struct
{
  WeirResult result; /* After a deadline, its error is G_IO_ERROR_TIMED_OUT. */
  gint64 started;
  gint64 answered;   /* When the body began, or else when the attempt ended. */
  gboolean overtime; /* The deadline that ended it was the limit on its whole time. */
  gboolean paused;   /* It was suspended, or the machine slept. */
} WeirAttemptEnd;

/* Frees the attempt once the throttle has ended its item. The caller owns the result. */
WeirAttemptEnd weir_attempt_finish (WeirAttempt *self);

/* ---- For the kinds ---- */

/* Sends @request to the attempt's URL, in place of any earlier fetch. */
void weir_attempt_open (WeirAttempt *self, WeirRequest request);
/* Takes over the nullable @error. The first error counts, unless a later one concerns the whole
 * disk. */
void weir_attempt_fail (WeirAttempt *self, GError *error);
/* The status has changed, and so many @bytes have come in the attempt's own slot. */
void weir_attempt_report (WeirAttempt *self, gsize bytes);
/* Ends the attempt with its .error, or as a success. It may be freed before this returns. */
void weir_attempt_end (WeirAttempt *self);

G_END_DECLS
