#include "config.h"

#include "weir-attempt.h"

#include <glib/gi18n-lib.h>

#include "weir-listing-attempt.h"
#include "weir-metadata-attempt.h"

struct _WeirAttempt
{
  WeirClock *clock; /* Borrowed, as is the next. */
  WeirThrottleItem *item;
  const WeirTransferKind *kind;
  gpointer transfer; /* Owned, as are the next two. */
  WeirOptions *options;
  char *url;
  WeirTransferFunc func;
  gpointer user_data;

  gint64 timeout;
  gint64 max_time;
  gint64 started;
  gint64 answered;
  WeirTransferStatus was;
  gint64 silent_since;
  gint64 stopped_since; /* Or 0: the limit on its whole time is not running. */
  gint64 stopped_for;
  gboolean held;
  gboolean was_held;
  gboolean overtime_is_nearer;
  WeirSpeedAverage speed;
};

/* Time spent on the disk, the speed limit or a pause is not the server's silence. */
static void
set_deadline (WeirAttempt *self)
{
  const WeirTransferStatus *status = self->kind->get_status (self->transfer);
  gboolean stopped = self->held || status->phase == WEIR_PHASE_VERIFYING;
  gint64 now = weir_clock_get_time (self->clock);
  gint64 silence = WEIR_NEVER;
  gint64 overall = WEIR_NEVER;

  if (!status->listening || !self->was.listening || status->phase != self->was.phase ||
      status->position != self->was.position)
    self->silent_since = now;
  self->was = *status;
  if (status->listening && self->timeout > 0)
    silence = self->silent_since + self->timeout;

  if (self->stopped_since != 0)
    self->stopped_for += now - self->stopped_since;
  self->stopped_since = stopped ? now : 0;

  if (!stopped && self->max_time > 0)
    overall = self->started + self->stopped_for + self->max_time;
  if (silence != WEIR_NEVER || overall != WEIR_NEVER)
    self->overtime_is_nearer = overall < silence;
  weir_throttle_item_set_deadline (self->item, MIN (silence, overall));
}

static void
on_status (gsize bytes, gpointer user_data)
{
  WeirAttempt *self = user_data;

  self->speed.bytes += bytes + (self->kind->get_status (self->transfer)->helped - self->was.helped);
  if (bytes > 0 && self->answered == 0)
    self->answered = weir_clock_get_time (self->clock);
  set_deadline (self);
  self->func (bytes, self->user_data);
}

WeirAttempt *
weir_attempt_new (const WeirTransferTools *tools,
                  const WeirAttemptPlan *request,
                  WeirThrottleItem *item,
                  WeirTransferFunc func,
                  gpointer user_data)
{
  WeirAttempt *self = g_new0 (WeirAttempt, 1);
  WeirAttemptPlan kept = *request;

  self->clock = tools->clock;
  self->item = item;
  self->func = func;
  self->user_data = user_data;
  self->timeout = request->options->timeout;
  self->max_time = request->options->max_time;
  self->started = self->speed.since = weir_clock_get_time (self->clock);

  kept.options = self->options = weir_options_copy (request->options);
  kept.url = self->url = g_strdup (request->url);
  self->kind = request->file->expected.page != NULL ? &weir_page_transfer : &weir_file_transfer;
  if (weir_question_is_due (request->file, request->options->purpose))
    self->kind = &weir_question;
  self->transfer = self->kind->create (&(WeirTransferCall){ tools, kept, on_status, self });
  return self;
}

void
weir_attempt_run (WeirAttempt *self, GTask *task)
{
  self->kind->run (self->transfer, task);
}

void
weir_attempt_set_limits (WeirAttempt *self, const WeirOptions *options)
{
  self->timeout = options->timeout;
  self->max_time = options->max_time;
  set_deadline (self);
}

void
weir_attempt_set_held (WeirAttempt *self, gboolean held)
{
  if (held == self->held)
    return;

  self->held = held;
  self->was_held = TRUE;
  if (self->kind->set_held != NULL)
    self->kind->set_held (self->transfer, held);
}

void
weir_attempt_note_sleep (WeirAttempt *self, gint64 span)
{
  self->was_held = TRUE;
  self->silent_since += span;
  self->stopped_for += self->stopped_since == 0 ? span : 0;
  set_deadline (self);
}

void
weir_attempt_cancel (WeirAttempt *self)
{
  weir_throttle_item_cancel (self->item);
}

void
weir_attempt_tick (WeirAttempt *self)
{
  if (self->kind->tick != NULL)
    self->kind->tick (self->transfer);
}

WeirSplittable
weir_attempt_get_splittable (WeirAttempt *self)
{
  return self->kind->get_splittable != NULL ? self->kind->get_splittable (self->transfer)
                                            : (WeirSplittable){ 0 };
}

void
weir_attempt_describe (WeirAttempt *self, WeirActivity *activity)
{
  const WeirTransferStatus *status = self->kind->get_status (self->transfer);
  const WeirPieces *pieces = weir_attempt_get_splittable (self).pieces;

  if (pieces != NULL)
    activity->connections = weir_pieces_describe (pieces, &activity->map);
  activity->phase = status->phase;
  activity->received = status->position;
  activity->length = status->length;
  activity->speed = weir_speed_average_update (&self->speed, weir_clock_get_time (self->clock),
                                               WEIR_SPEED_MEMORY);
}

WeirAttemptEnd
weir_attempt_finish (WeirAttempt *self)
{
  WeirAttemptEnd end = { self->kind->finish (self->transfer), self->started,
                         self->answered != 0 ? self->answered : weir_clock_get_time (self->clock),
                         .paused = self->was_held };

  if (weir_throttle_item_get_outcome (self->item) == WEIR_OUTCOME_TIMED_OUT)
    {
      end.overtime = self->overtime_is_nearer;
      g_clear_error (&end.result.error);
      g_set_error (&end.result.error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                   end.overtime ? _ ("not finished after %g s") : _ ("no data for %g s"),
                   (double) (end.overtime ? self->max_time : self->timeout) / G_USEC_PER_SEC);
    }

  weir_options_free (self->options);
  g_free (self->url);
  g_free (self);
  return end;
}
