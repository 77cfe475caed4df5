#include "config.h"

#include <glib/gi18n-lib.h>

#include "weir-throttle-private.h"

void
weir_throttle_item_free (WeirThrottleItem *item, const WeirThrottleFuncs *funcs)
{
  if (item->result != NULL && funcs->free_result != NULL)
    funcs->free_result (item->result);
  if (item->data != NULL && funcs->free_data != NULL)
    funcs->free_data (item->data);
  g_clear_error (&item->error);
  g_clear_pointer (&item->alarm, weir_alarm_free);
  g_object_unref (item->cancellable);
  g_free (item);
}

void
weir_throttle_disown_cancel (GError *error)
{
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    error->code = G_IO_ERROR_FAILED;
}

void
weir_throttle_item_conclude (WeirThrottleItem *item, GTask *task)
{
  item->result = g_task_propagate_pointer (task, &item->error);

  if (item->error == NULL)
    item->outcome = WEIR_OUTCOME_RESULT;
  else if (item->stopped_as != WEIR_OUTCOME_NONE &&
           g_error_matches (item->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    item->outcome = item->stopped_as;
  else
    {
      item->outcome = WEIR_OUTCOME_ERROR;
      weir_throttle_disown_cancel (item->error);
    }

  if (item->outcome == WEIR_OUTCOME_TIMED_OUT)
    {
      g_error_free (item->error);
      item->error = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_TIMED_OUT, _ ("timed out"));
    }
}

static void
stop (WeirThrottleItem *item, WeirOutcome reason)
{
  if (item->stopped_as != WEIR_OUTCOME_NONE || item->outcome != WEIR_OUTCOME_NONE)
    return;

  item->stopped_as = reason;
  g_cancellable_cancel (item->cancellable);
}

void
weir_throttle_item_cancel (WeirThrottleItem *item)
{
  stop (item, WEIR_OUTCOME_CANCELLED);
}

static void
on_alarm (gpointer user_data)
{
  WeirThrottleItem *item = user_data;

  if (weir_clock_get_time (item->throttle->clock) < item->deadline)
    weir_alarm_set (item->alarm, item->deadline);
  else
    stop (item, WEIR_OUTCOME_TIMED_OUT);
}

void
weir_throttle_item_set_deadline (WeirThrottleItem *item, gint64 time)
{
  if (item->alarm == NULL)
    item->alarm = weir_alarm_new (item->throttle->clock, on_alarm, item);

  /* A later deadline leaves the alarm alone, because on_alarm() finds the new time when the alarm
   * rings. */
  item->deadline = time;
  if (time < weir_alarm_get_time (item->alarm))
    weir_alarm_set (item->alarm, time);
}

gpointer
weir_throttle_item_get_data (WeirThrottleItem *item)
{
  return item->data;
}

WeirOutcome
weir_throttle_item_get_outcome (WeirThrottleItem *item)
{
  return item->outcome;
}

gpointer
weir_throttle_item_get_result (WeirThrottleItem *item)
{
  return item->result;
}

const GError *
weir_throttle_item_get_error (WeirThrottleItem *item)
{
  return item->error;
}
