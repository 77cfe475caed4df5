#include "weir-pump.h"
#include "weir-throttle-private.h"

struct _WeirThrottleRun
{
  GTask *task;    /* (owned) */
  WeirPump *pump; /* (owned) */
  WeirThrottleFuncs funcs;
  gpointer funcs_data; /* (unowned) */
  GQueue working;      /* (owned) The work of these items is under way. */
  GQueue finished; /* (owned) These items have yet to be reported, and still hold their slots. */
  GError *error;   /* (owned) (nullable) This is the first error that fails the run. */
  gboolean ask_without_key;
  gboolean source_closed;
  gboolean halted;
};

G_DEFINE_FINAL_TYPE (WeirThrottle, weir_throttle, G_TYPE_OBJECT)

enum
{
  ITEM_STARTED,
  ITEM_PROGRESS,
  ITEM_ENDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static gboolean
is_cancelled (WeirThrottleRun *run)
{
  return g_cancellable_is_cancelled (g_task_get_cancellable (run->task));
}

/* Closes the source and cancels the work that is under way. */
static void
halt (WeirThrottleRun *run)
{
  g_autoptr (GList) items = NULL;

  if (run->halted)
    return;

  run->halted = TRUE;
  run->source_closed = TRUE;
  /* The list is copied, because cancelling one item may finish another. */
  items = g_list_copy (run->working.head);
  for (GList *link = items; link != NULL; link = link->next)
    weir_throttle_item_cancel (link->data);
}

static void
keep_first_error (WeirThrottleRun *run, const GError *error)
{
  if (run->error == NULL)
    run->error = g_error_copy (error);
}

static void
on_work_done (GObject *object, GAsyncResult *result, gpointer user_data)
{
  WeirThrottleItem *item = user_data;
  WeirThrottleRun *run = item->throttle->run;

  /* Work that watches the run's cancellable can stop before the pump has heard of it. */
  if (is_cancelled (run))
    weir_throttle_item_cancel (item);

  weir_throttle_item_conclude (item, G_TASK (result));
  g_queue_unlink (&run->working, &item->link);
  g_queue_push_tail_link (&run->finished, &item->link);
  weir_pump_run (run->pump);
}

static void
start_item (WeirThrottle *self, WeirThrottleKey *key, gpointer data)
{
  WeirThrottleRun *run = self->run;
  WeirThrottleItem *item = g_new (WeirThrottleItem, 1);
  GCancellable *cancellable = g_cancellable_new ();
  GTask *task = g_task_new (NULL, cancellable, on_work_done, item);

  *item = (WeirThrottleItem){ .throttle = self,
                              .key = key,
                              .cancellable = cancellable,
                              .data = data,
                              .deadline = WEIR_NEVER,
                              .link.data = item };

  /* Otherwise the task would throw away a result that arrives after a cancel or a deadline. */
  g_task_set_check_cancellable (task, FALSE);
  g_queue_push_tail_link (&run->working, &item->link);
  if (key != NULL)
    weir_throttle_key_take_slot (key);
  else
    run->ask_without_key = TRUE;

  g_signal_emit (self, signals[ITEM_STARTED], 0, item);
  if (is_cancelled (run))
    weir_throttle_item_cancel (item);
  run->funcs.start (item, task, run->funcs_data);
}

static void
end_item (WeirThrottle *self, WeirThrottleItem *item)
{
  WeirThrottleRun *run = self->run;

  if (item->key != NULL)
    weir_throttle_key_free_slot (item->key);
  run->ask_without_key = TRUE;

  if (self->fail_fast &&
      (item->outcome == WEIR_OUTCOME_ERROR || item->outcome == WEIR_OUTCOME_TIMED_OUT))
    {
      keep_first_error (run, item->error);
      halt (run);
    }

  self->rota.in_use = item->key;
  g_signal_emit (self, signals[ITEM_ENDED], 0, item);
  self->rota.in_use = NULL;
  weir_throttle_item_free (item, &run->funcs);
}

static void
pull (WeirThrottle *self, WeirThrottleKey *key)
{
  WeirThrottleRun *run = self->run;
  g_autoptr (GError) error = NULL;
  gpointer data = NULL;
  WeirPull answer;

  /* The offer is cleared before the call, so that an offer or a wake from within the source is not
   * lost. */
  if (key != NULL)
    weir_throttle_key_withdraw (key);
  else
    run->ask_without_key = FALSE;

  self->rota.in_use = key;
  answer = run->funcs.pull (key, &data, run->funcs_data, &error);
  key = g_steal_pointer (&self->rota.in_use);

  if (answer == WEIR_PULL_ITEM)
    start_item (self, key, data);
  else if (answer != WEIR_PULL_LATER)
    run->source_closed = TRUE;

  if (answer == WEIR_PULL_ERROR)
    {
      weir_throttle_disown_cancel (error);
      keep_first_error (run, error);
    }
}

static gboolean
try_to_fill_slot (WeirThrottle *self)
{
  WeirThrottleKey *key;

  if (self->run->source_closed || self->paused || weir_throttle_get_running (self) >= self->limit)
    return FALSE;

  key = weir_rota_peek (&self->rota);
  if (self->run->ask_without_key && (key == NULL || weir_throttle_key_get_running (key) > 0))
    pull (self, NULL);
  else if (key != NULL)
    pull (self, key);
  else
    return FALSE;
  return TRUE;
}

/* Only this function calls the source, starts work and emits item-ended, so those callbacks never
 * run within one another. Each step looks afresh at whatever the callbacks of the last step have
 * changed. */
static gboolean
step (gpointer user_data)
{
  WeirThrottle *self = user_data;
  WeirThrottleRun *run = self->run;

  if (is_cancelled (run))
    halt (run);
  if (run->finished.length == 0)
    return try_to_fill_slot (self);

  end_item (self, g_queue_pop_head_link (&run->finished)->data);
  return TRUE;
}

static void
complete_if_drained (gpointer user_data)
{
  WeirThrottle *self = user_data;
  g_autofree WeirThrottleRun *run = NULL;
  g_autoptr (GTask) task = NULL;

  if (!self->run->source_closed || weir_throttle_get_running (self) > 0)
    return;

  run = g_steal_pointer (&self->run);
  task = run->task;
  weir_pump_free (run->pump);
  /* The task checks its cancellable, so the caller's cancel outranks both the error and the
   * success. */
  if (run->error != NULL)
    g_task_return_error (task, run->error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
weir_throttle_finalize (GObject *object)
{
  WeirThrottle *self = WEIR_THROTTLE (object);

  weir_throttle_group_free (self->rota.first_group);
  g_clear_object (&self->clock);

  G_OBJECT_CLASS (weir_throttle_parent_class)->finalize (object);
}

static guint
new_item_signal (const char *name)
{
  return g_signal_new (name, WEIR_TYPE_THROTTLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
weir_throttle_class_init (WeirThrottleClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_throttle_finalize;

  signals[ITEM_STARTED] = new_item_signal ("item-started");
  signals[ITEM_ENDED] = new_item_signal ("item-ended");
  signals[ITEM_PROGRESS] =
      g_signal_new ("item-progress", WEIR_TYPE_THROTTLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_INT64, G_TYPE_INT64);
}

static void
weir_throttle_init (WeirThrottle *self)
{
  self->rota.first_group = weir_throttle_group_new (self);
  weir_throttle_set_limit (self, 0);
}

WeirThrottle *
weir_throttle_new (WeirClock *clock)
{
  WeirThrottle *self;

  g_return_val_if_fail (WEIR_IS_CLOCK (clock), NULL);

  self = g_object_new (WEIR_TYPE_THROTTLE, NULL);
  self->clock = g_object_ref (clock);
  return self;
}

void
weir_throttle_run_async (WeirThrottle *self,
                         const WeirThrottleFuncs *funcs,
                         gpointer funcs_data,
                         GCancellable *cancellable,
                         GAsyncReadyCallback callback,
                         gpointer user_data)
{
  static const WeirPumpFuncs pump_funcs = { .step = step, .settled = complete_if_drained };

  g_return_if_fail (WEIR_IS_THROTTLE (self));
  g_return_if_fail (funcs != NULL && funcs->pull != NULL && funcs->start != NULL);
  g_return_if_fail (self->run == NULL);

  self->run = g_new0 (WeirThrottleRun, 1);
  self->run->task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (self->run->task, weir_throttle_run_async);
  self->run->pump = weir_pump_new (&pump_funcs, self, cancellable);
  self->run->funcs = *funcs;
  self->run->funcs_data = funcs_data;
  weir_throttle_wake (self);
}

gboolean
weir_throttle_run_finish (WeirThrottle *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

void
weir_throttle_schedule (WeirThrottle *self)
{
  if (self->run != NULL)
    weir_pump_schedule (self->run->pump);
}

void
weir_throttle_wake (WeirThrottle *self)
{
  g_return_if_fail (WEIR_IS_THROTTLE (self));

  if (self->run != NULL)
    self->run->ask_without_key = TRUE;
  weir_throttle_schedule (self);
}

void
weir_throttle_set_limit (WeirThrottle *self, guint limit)
{
  g_return_if_fail (WEIR_IS_THROTTLE (self));

  self->limit = limit != 0 ? limit : g_get_num_processors ();
  weir_throttle_schedule (self);
}

guint
weir_throttle_get_limit (WeirThrottle *self)
{
  g_return_val_if_fail (WEIR_IS_THROTTLE (self), 0);

  return self->limit;
}

guint
weir_throttle_get_running (WeirThrottle *self)
{
  g_return_val_if_fail (WEIR_IS_THROTTLE (self), 0);

  return self->run != NULL ? self->run->working.length + self->run->finished.length : 0;
}

void
weir_throttle_set_paused (WeirThrottle *self, gboolean paused)
{
  g_return_if_fail (WEIR_IS_THROTTLE (self));

  self->paused = paused;
  weir_throttle_schedule (self);
}

void
weir_throttle_set_fail_fast (WeirThrottle *self, gboolean fail_fast)
{
  g_return_if_fail (WEIR_IS_THROTTLE (self));

  self->fail_fast = fail_fast;
}

void
weir_throttle_item_report_progress (WeirThrottleItem *item, gint64 done, gint64 total)
{
  WeirPump *pump = item->throttle->run->pump;

  /* A handler may finish the work, and the item must stay valid for the handlers that follow. */
  weir_pump_hold (pump);
  g_signal_emit (item->throttle, signals[ITEM_PROGRESS], 0, item, done, total);
  weir_pump_release (pump);
}
