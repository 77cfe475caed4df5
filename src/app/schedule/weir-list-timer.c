#include "config.h"

#include "weir-list-timer.h"

#include <glib/gi18n-lib.h>

#include "weir-desktop.h"
#include "weir-schedule-keys.h"

/* An update that cannot start in this time waits for something that only the user can mend. */
#define LONGEST_START (2 * G_TIME_SPAN_MINUTE)

struct _WeirListTimer
{
  GObject parent_instance;

  WeirWorkspace *workspace; /* (owned) */
  WeirSettings *settings;   /* (unowned) The workspace keeps the settings alive. */
  WeirClock *clock;         /* (owned) */
  WeirAlarm *alarm;         /* (owned) */
  WeirAlarm *start_alarm;   /* (owned) */
  WeirSchedule schedule;
  WeirDoing doing;    /* This is what the list did at its last progress. */
  WeirRunState state; /* This is the state of the list's last progress. */
  WeirHold hold;      /* The timer has paused the run for this reason. */
};

G_DEFINE_FINAL_TYPE (WeirListTimer, weir_list_timer, G_TYPE_OBJECT)

static guint changed_signal;

static gint64
get_now (WeirListTimer *self)
{
  return weir_clock_get_time (self->clock) / G_USEC_PER_SEC;
}

static void
count_from_now (WeirListTimer *self)
{
  if (self->schedule.every > 0)
    g_settings_set_int64 (weir_schedule_get_keys (self->settings), "update-counted-from",
                          get_now (self));
}

static WeirDoing
find_doing (WeirListTimer *self)
{
  const WeirProgress *progress = weir_workspace_get_progress (self->workspace);
  gboolean is_unattended = weir_workspace_is_unattended (self->workspace);

  if (self->hold != WEIR_HOLD_NONE ||
      (progress->state == WEIR_RUN_RUNNING && weir_purpose_saves (progress->purpose)))
    return is_unattended ? WEIR_DOING_SCHEDULED_UPDATE : WEIR_DOING_DOWNLOADS;
  return is_unattended || progress->state != WEIR_RUN_IDLE || progress->imports > 0
             ? WEIR_DOING_OTHER_WORK
             : WEIR_DOING_NOTHING;
}

static void
set_hold (WeirListTimer *self, WeirHold hold)
{
  g_autofree char *message = weir_schedule_describe_hold (self->settings, hold);

  if (hold == WEIR_HOLD_NONE && self->hold == WEIR_HOLD_NONE)
    return;
  self->hold = hold;
  weir_workspace_advise_start (self->workspace, message);
  g_signal_emit (self, changed_signal, 0);
}

/* The request may have waited for long, so the schedule is asked again. */
static void
start_update (WeirEngine *engine, gpointer data)
{
  WeirListTimer *self = data;

  weir_alarm_set (self->start_alarm, WEIR_NEVER);
  if (weir_schedule_decide_for (self->settings, WEIR_DOING_NOTHING, get_now (self)).starts)
    weir_engine_start_for (engine, WEIR_PURPOSE_UPDATE);
  else
    {
      weir_workspace_set_unattended (self->workspace, FALSE);
      weir_list_timer_review_soon (self);
    }
}

static void
on_start_overdue (gpointer data)
{
  WeirListTimer *self = data;

  weir_desktop_notify (
      self->settings, _ ("The Update Cannot Start"),
      _ ("The list could not be opened, its folder does not answer, or your keyring is locked."));
}

static void
continue_run (WeirEngine *engine, gpointer unused)
{
  weir_engine_start (engine);
}

static void
review_as (WeirListTimer *self, WeirDoing doing)
{
  WeirScheduleDecision decision = weir_schedule_decide_for (self->settings, doing, get_now (self));
  WeirHold hold = doing != WEIR_DOING_NOTHING ? decision.hold : WEIR_HOLD_NONE;

  weir_alarm_set (self->alarm, decision.wake == WEIR_SCHEDULE_NO_TIME
                                   ? WEIR_NEVER
                                   : decision.wake * G_USEC_PER_SEC);
  if (decision.starts)
    {
      weir_workspace_set_unattended (self->workspace, TRUE);
      weir_alarm_set (self->start_alarm, weir_clock_get_time (self->clock) + LONGEST_START);
      weir_workspace_request (self->workspace, start_update, g_object_ref (self), g_object_unref);
    }
  else if (hold != WEIR_HOLD_NONE)
    weir_workspace_pause (self->workspace);
  else if (self->hold != WEIR_HOLD_NONE)
    weir_workspace_request (self->workspace, continue_run, NULL, NULL);
  set_hold (self, hold);
}

static void
review (gpointer self)
{
  review_as (self, find_doing (self));
}

/* The user has taken the run over. Waiting for the next progress would let some files begin outside
 * the hours. */
static void
on_started (WeirListTimer *self)
{
  weir_workspace_set_unattended (self->workspace, FALSE);
  review_as (self, WEIR_DOING_DOWNLOADS);
}

static void
on_progress (WeirListTimer *self, const WeirProgress *progress)
{
  WeirDoing doing = find_doing (self);

  if (doing != self->doing || progress->state != self->state)
    weir_list_timer_review_soon (self);
  self->doing = doing;
  self->state = progress->state;
}

/* An update that failed or was cancelled counts too, or else it would start again at once. */
static void
on_finished (WeirListTimer *self, const WeirSummary *summary)
{
  if (summary->purpose == WEIR_PURPOSE_UPDATE)
    count_from_now (self);
  weir_workspace_set_unattended (self->workspace, FALSE);
  set_hold (self, WEIR_HOLD_NONE);
  weir_list_timer_review_soon (self);
}

/* A list that has lost its folder would fetch everything again, into the default folder. */
static void
on_folder_needed (WeirListTimer *self, const char *message)
{
  g_autofree char *folder = weir_settings_dup_path (self->settings, "folder");

  if (folder != NULL || self->schedule.every == 0)
    return;
  weir_schedule_set_interval (self->settings, 0);
  weir_desktop_notify (self->settings, _ ("Schedule Turned Off"), message);
}

/* The times of a new schedule that have already passed were not missed. */
static void
on_options_changed (WeirListTimer *self)
{
  WeirSchedule before = self->schedule;

  self->schedule = weir_schedule_read (self->settings);
  if (self->schedule.every != before.every || self->schedule.minute != before.minute ||
      self->schedule.weekday != before.weekday)
    {
      count_from_now (self);
      g_signal_emit (self, changed_signal, 0);
    }
  weir_list_timer_review_soon (self);
}

static void
weir_list_timer_finalize (GObject *object)
{
  WeirListTimer *self = WEIR_LIST_TIMER (object);

  weir_alarm_free (self->alarm);
  weir_alarm_free (self->start_alarm);
  g_object_unref (self->clock);
  g_object_unref (self->workspace);
  G_OBJECT_CLASS (weir_list_timer_parent_class)->finalize (object);
}

static void
weir_list_timer_class_init (WeirListTimerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_list_timer_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_LIST_TIMER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_list_timer_init (WeirListTimer *self)
{
}

WeirListTimer *
weir_list_timer_new (WeirWorkspace *workspace, WeirClock *clock)
{
  WeirListTimer *self = g_object_new (WEIR_TYPE_LIST_TIMER, NULL);

  self->workspace = g_object_ref (workspace);
  self->settings = weir_workspace_get_settings (workspace);
  self->clock = g_object_ref (clock);
  self->alarm = weir_alarm_new (clock, review, self);
  self->start_alarm = weir_alarm_new (clock, on_start_overdue, self);
  self->schedule = weir_schedule_read (self->settings);

  g_signal_connect_object (workspace, "started", G_CALLBACK (on_started), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  /* The other handlers must still see that the run was unattended. */
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  g_signal_connect_object (workspace, "folder-needed", G_CALLBACK (on_folder_needed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->settings, "options-changed", G_CALLBACK (on_options_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (g_network_monitor_get_default (), "notify::network-metered",
                           G_CALLBACK (weir_list_timer_review_soon), self, G_CONNECT_SWAPPED);
  weir_list_timer_review_soon (self);
  return self;
}

void
weir_list_timer_review_soon (WeirListTimer *self)
{
  weir_alarm_set (self->alarm, 0);
}

gboolean
weir_list_timer_has_schedule (WeirListTimer *self)
{
  return self->schedule.every > 0;
}

gboolean
weir_list_timer_holds_run (WeirListTimer *self)
{
  return self->hold != WEIR_HOLD_NONE;
}
