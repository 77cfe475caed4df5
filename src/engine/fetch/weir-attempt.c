#include "config.h"

#include "weir-attempt.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-secrets.h"
#include "weir-text.h"

/* Nothing else is asked of a host during a host check, so a check has a deadline even if the
 * user has set none. */
#define CHECK_TIMEOUT G_TIME_SPAN_MINUTE

/* Time spent on the disk, the speed limit or a pause is not the server's silence. */
static void
set_deadline (WeirAttempt *self)
{
  const WeirOptions *options = self->tools->options;
  const WeirAttemptStatus *status = &self->status;
  const WeirAttemptStatus *last = &self->last_status;
  gboolean is_stopped = self->is_suspended || status->phase == WEIR_PHASE_VERIFYING;
  gint64 timeout = options->timeout == 0 && self->plan.step == WEIR_NEXT_CHECK_HOST
                       ? CHECK_TIMEOUT
                       : options->timeout;
  gint64 now = weir_list_tools_now (self->tools);
  gint64 silence = WEIR_NEVER;
  gint64 overall = WEIR_NEVER;

  if (!status->listening || !last->listening || status->phase != last->phase ||
      status->position != last->position)
    self->silent_since = now;
  self->last_status = *status;
  if (status->listening && timeout > 0)
    silence = self->silent_since + timeout;

  if (self->stopped_since != 0)
    self->stopped_for += now - self->stopped_since;
  self->stopped_since = is_stopped ? now : 0;
  if (!is_stopped && options->max_time > 0)
    overall = self->started + self->stopped_for + options->max_time;

  if (silence != WEIR_NEVER || overall != WEIR_NEVER)
    {
      self->deadline_is_overall = overall < silence;
      self->deadline_span = overall < silence ? options->max_time : timeout;
    }
  weir_throttle_item_set_deadline (self->item, MIN (silence, overall));
}

static void
on_wake (gpointer user_data)
{
  WeirAttempt *self = user_data;
  GError *error = NULL;

  if (self->task == NULL)
    return;
  g_cancellable_set_error_if_cancelled (self->cancellable, &error);
  weir_attempt_fail (self, error);
  self->kind->advance (self);
}

/* The attempt advances later, from an alarm. Advancing may free the attempt, which would break a
 * caller that is going through all attempts. */
static void
wake_soon (WeirAttempt *self)
{
  if (self->wake == NULL)
    self->wake = weir_alarm_new (self->tools->clock, on_wake, self);
  weir_alarm_set (self->wake, weir_list_tools_now (self->tools));
}

WeirAttempt *
weir_attempt_start (const WeirAttemptKind *kind,
                    WeirListTools *tools,
                    const WeirAttemptPlan *plan,
                    WeirThrottleItem *item,
                    GTask *task)
{
  WeirAttempt *self = g_malloc0 (kind->size);

  self->tools = tools;
  self->kind = kind;
  self->plan = *plan;
  self->item = item;
  self->task = task;
  self->cancellable = g_task_get_cancellable (task);
  self->reply = WEIR_REPLY_FACTS_INIT;
  self->status.length = -1;
  self->started = self->speed.since = weir_list_tools_now (tools);
  weir_result_init (&self->result, plan->file);
  self->cancel_handler =
      g_signal_connect_swapped (self->cancellable, "cancelled", G_CALLBACK (wake_soon), self);
  kind->start (self);
  return self;
}

void
weir_attempt_review_deadline (WeirAttempt *self, gint64 slept)
{
  self->was_suspended |= slept > 0;
  self->silent_since += slept;
  self->stopped_for += self->stopped_since == 0 ? slept : 0;
  set_deadline (self);
}

void
weir_attempt_set_suspended (WeirAttempt *self, gboolean is_suspended)
{
  self->is_suspended = is_suspended;
  self->was_suspended = TRUE;
  if (self->splittable.pieces != NULL)
    weir_pieces_measure (self->splittable.pieces, TRUE);
  wake_soon (self);
}

void
weir_attempt_describe (WeirAttempt *self, WeirActivity *activity)
{
  if (self->splittable.pieces != NULL)
    activity->connections = weir_pieces_describe (self->splittable.pieces, &activity->map);
  activity->phase = self->status.phase;
  activity->received = self->status.position;
  activity->length = self->status.length;
  activity->speed = weir_speed_average_update (&self->speed, weir_list_tools_now (self->tools),
                                               WEIR_SPEED_MEMORY);
}

WeirAttemptEnd
weir_attempt_finish (WeirAttempt *self)
{
  WeirAttemptEnd end = { .started = self->started,
                         .answered = self->answered != 0 ? self->answered
                                                         : weir_list_tools_now (self->tools),
                         .paused = self->was_suspended };

  if (self->kind->clear != NULL)
    self->kind->clear (self);
  end.result = self->result;
  if (self->result.login_origin != NULL)
    end.login = weir_sign_in_copy (&(WeirSignIn){ .kind = self->reply.login_kind,
                                                  .origin = self->result.login_origin,
                                                  .prompt = self->reply.login_prompt });
  if (weir_throttle_item_get_outcome (self->item) == WEIR_OUTCOME_TIMED_OUT)
    {
      end.overtime = self->deadline_is_overall;
      g_clear_error (&end.result.error);
      g_set_error (&end.result.error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT,
                   end.overtime ? _ ("not finished after %g s") : _ ("no data for %g s"),
                   (double) self->deadline_span / G_USEC_PER_SEC);
    }
  g_clear_pointer (&self->wake, weir_alarm_free);
  weir_reply_facts_clear (&self->reply);
  weir_options_free (self->plan.options);
  g_free (self->plan.url);
  g_free (self);
  return end;
}

/* ---- For the kinds ---- */

static void
on_reply (WeirReplyFacts *reply, GError *error, gpointer user_data)
{
  WeirAttempt *self = user_data;
  WeirResult *result = &self->result;

  weir_reply_facts_clear (&self->reply);
  self->reply = *reply;
  *reply = WEIR_REPLY_FACTS_INIT;
  reply = &self->reply;

  g_free (result->last.final_url);
  g_free (result->last.content_type);
  g_free (result->login_origin);
  result->last.status = reply->status;
  result->last.final_url = g_strdup (reply->final_url);
  result->last.content_type =
      reply->content_type != NULL ? weir_text_printable (reply->content_type) : NULL;
  result->login_origin = g_strdup (reply->login_origin);
  result->retry_after = reply->retry_after;
  result->allowance = reply->allowance;
  self->kind->on_reply (self, error);
}

void
weir_attempt_open (WeirAttempt *self, WeirRequest request)
{
  request.url = self->plan.url;
  request.provenance = weir_file_get_provenance (self->plan.file, request.url);
  request.has_waited = self->plan.has_waited;
  request.listed_time = self->plan.file->expected.time;
  request.listed_size =
      self->plan.file->expected.size_is_rough ? 0 : self->plan.file->expected.size;
  g_clear_pointer (&self->fetch, weir_fetch_free);
  self->fetch = weir_fetch_open (self->tools, &request, on_reply, self);
  self->status = (WeirAttemptStatus){
    .phase = WEIR_PHASE_CONNECTING, .position = request.offset, .length = -1, .listening = TRUE
  };
  set_deadline (self);
}

void
weir_attempt_fail (WeirAttempt *self, GError *error)
{
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_DISK))
    g_clear_error (&self->error);
  if (self->error == NULL)
    self->error = error;
  else
    g_clear_error (&error);
}

void
weir_attempt_report (WeirAttempt *self, gsize bytes)
{
  self->speed.bytes += bytes + (self->status.helped - self->last_status.helped);
  set_deadline (self);
  if (bytes == 0)
    return;
  if (self->answered == 0)
    self->answered = weir_list_tools_now (self->tools);
  self->plan.on_bytes (bytes, self->plan.user_data);
}

void
weir_attempt_end (WeirAttempt *self)
{
  g_autoptr (GTask) task = g_steal_pointer (&self->task);

  g_clear_signal_handler (&self->cancel_handler, self->cancellable);
  g_clear_pointer (&self->fetch, weir_fetch_free);
  g_clear_error (&self->result.error);
  self->result.error = g_steal_pointer (&self->error);
  if (self->result.error == NULL)
    {
      g_task_return_pointer (task, NULL, NULL);
      return;
    }
  weir_secrets_mask (self->reply.secrets, &self->result.error->message);
  g_task_return_error (task, g_error_copy (self->result.error));
}
