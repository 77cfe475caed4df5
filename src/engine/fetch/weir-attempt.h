#pragma once

#include "weir-speed-average.h"
#include "weir-throttle.h"
#include "weir-transfer.h"

G_BEGIN_DECLS

/* A transfer's time in a slot of the throttle, and its deadlines. */
typedef struct _WeirAttempt WeirAttempt;

/* Copies the request's URL and options. @func hears of every change. */
WeirAttempt *weir_attempt_new (const WeirTransferTools *tools,
                               const WeirAttemptPlan *request,
                               WeirThrottleItem *item,
                               WeirTransferFunc func,
                               gpointer user_data);

/* Takes over @task. */
void weir_attempt_run (WeirAttempt *self, GTask *task);

/* The time limits in @options apply at once. */
void weir_attempt_set_limits (WeirAttempt *self, const WeirOptions *options);
void weir_attempt_set_held (WeirAttempt *self, gboolean held);

/* Its deadlines move by the @span for which the process has stood still. */
void weir_attempt_note_sleep (WeirAttempt *self, gint64 span);

void weir_attempt_cancel (WeirAttempt *self);
void weir_attempt_tick (WeirAttempt *self);

WeirSplittable weir_attempt_get_splittable (WeirAttempt *self);

/* Fills in the phase and the figures. */
void weir_attempt_describe (WeirAttempt *self, WeirActivity *activity);

typedef struct
{
  WeirResult result; /* Its error is G_IO_ERROR_TIMED_OUT after a deadline. */
  gint64 started;
  gint64 answered;   /* When its reply began, or else when it ended. */
  gboolean overtime; /* That deadline was the limit on its whole time. */
  gboolean paused;
} WeirAttemptEnd;

/* Once its item has ended. It frees the attempt. */
WeirAttemptEnd weir_attempt_finish (WeirAttempt *self);

G_END_DECLS
