#pragma once

#include "weir-next-step.h"
#include "weir-pieces.h"
#include "weir-throttle.h"

G_BEGIN_DECLS

/* An attempt is one try at a row's next step. The row holds a slot of the throttle for as long
 * as the attempt lasts.
 *
 * There are three kinds of attempt: a file transfer, a listing request and a metadata request.
 * This module has what every kind needs: the request, the deadlines, cancelling and the result.
 * Each kind has a struct of its own that begins with a WeirAttempt. */
typedef struct _WeirAttempt WeirAttempt;

/* The plan says what an attempt is to do. Nothing in the plan changes until the attempt is over. */
typedef struct
{
  const WeirFile *file; /* (unowned) */
  WeirNextStep step;
  char *url;            /* (owned) The file's own link, or a mirror. */
  WeirOptions *options; /* (owned) */
  guint n_running;      /* How many attempts share the memory for buffers, this one included. */
  guint most_listings;  /* How many further listing requests a listing may keep in memory. */

  /* The following members hold what earlier attempts have shown. */
  gboolean must_move; /* The file goes to the folder in the options, even if it began elsewhere. */
  /* The checksum failed. The body is now unpacked if it was kept packed before, and kept packed
   * if it was unpacked. */
  gboolean other_reading;
  WeirRange unconfirmed; /* The bytes that came before an end that may have been a cut. */
  gboolean has_waited;   /* The row has waited as a server asked. */
  gboolean may_head;     /* The host has not yet failed to tell a size in answer to HEAD. */

  /* The attempt calls this function with the bytes that have come in its own slot. */
  void (*on_bytes) (gsize bytes, gpointer user_data);
  gpointer user_data; /* (unowned) */
} WeirAttemptPlan;

typedef struct
{
  WeirPhase phase;
  gint64 position;    /* How far into the file the attempt has got, with what was resumed. */
  gint64 length;      /* The file's length, or -1 if it is not known. */
  gboolean listening; /* The attempt waits for the server and for nothing else. */
  gint64 helped;      /* The bytes that pieces in other slots have brought. */
} WeirAttemptStatus;

/* WeirSplittable describes a download that could use further connections. */
typedef struct
{
  WeirPieces *pieces;    /* (unowned) (nullable) NULL while no further piece can be asked for. */
  const char *validator; /* (unowned) (nullable) NULL only if there is a checksum. */
  gint64 length;
  gboolean has_checksum;
  gboolean allows_gaps;
} WeirSplittable;

typedef struct
{
  gsize size; /* The size of the kind's own struct. */
  void (*start) (WeirAttempt *attempt);
  /* This function is called when the reply to weir_attempt_open() is in .reply. It owns the
   * nullable @error. */
  void (*on_reply) (WeirAttempt *attempt, GError *error);
  /* This function does whatever can be done now. It is also called when .error or .is_suspended
   * has changed. */
  void (*advance) (WeirAttempt *attempt);
  void (*tick) (WeirAttempt *attempt);  /* (nullable) Called about every 100 ms. */
  void (*clear) (WeirAttempt *attempt); /* (nullable) */
} WeirAttemptKind;

struct _WeirAttempt
{
  WeirListTools *tools;        /* (unowned) */
  const WeirAttemptKind *kind; /* (unowned) */
  WeirAttemptPlan plan;
  GCancellable *cancellable; /* (unowned) */
  gboolean is_suspended; /* The list is paused. The attempt stays connected and reads nothing. */

  /* The kind keeps the following members up to date. */
  WeirFetch *fetch; /* (owned) (nullable) */
  WeirReplyFacts reply;
  WeirAttemptStatus status;
  WeirSplittable splittable;
  WeirResult result;
  GError *error; /* (owned) (nullable) Why the attempt is winding down. */

  /*< private >*/
  WeirThrottleItem *item; /* (unowned) */
  GTask *task;            /* (owned) (nullable) NULL once the attempt has ended. */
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
  WeirResult result; /* After a deadline, the error is G_IO_ERROR_TIMED_OUT. */
  gint64 started;
  gint64 answered;   /* When the body began, or else when the attempt ended. */
  gboolean overtime; /* The limit on the attempt's whole time has ended it. */
  gboolean paused;   /* The attempt was suspended, or the machine slept. */
  WeirSignIn *login; /* (owned) (nullable) The server asked for this kind of sign-in. */
} WeirAttemptEnd;

/* Frees the attempt once the throttle has ended its item. The caller owns what it returns. */
WeirAttemptEnd weir_attempt_finish (WeirAttempt *self);

/* ---- For the kinds ---- */

/* Sends @request to the attempt's URL, in place of any earlier fetch. */
void weir_attempt_open (WeirAttempt *self, WeirRequest request);
/* Takes over the nullable @error. The first error counts, unless a later one concerns the whole
 * disk. */
void weir_attempt_fail (WeirAttempt *self, GError *error);
/* Call this when the status has changed. @bytes is how much has come in the attempt's own slot. */
void weir_attempt_report (WeirAttempt *self, gsize bytes);
/* Ends the attempt with its .error, or as a success. The attempt may be freed before this
 * returns. */
void weir_attempt_end (WeirAttempt *self);

G_END_DECLS
