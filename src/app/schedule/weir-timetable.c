#include "config.h"

#include "weir-timetable.h"

#include <glib/gi18n-lib.h>

#include "weir-background.h"
#include "weir-compat.h"
#include "weir-list-timer.h"
#include "weir-wall-clock.h"

struct _WeirTimetable
{
  GObject parent_instance;

  GtkWindow *window;         /* (unowned) */
  WeirLists *lists;          /* (owned) */
  WeirClock *clock;          /* (owned) */
  GPtrArray *timers;         /* (owned) The timers are in the order of the lists. */
  GCancellable *cancellable; /* (owned) */
  gboolean has_autostart;    /* This is what the desktop was last asked for. */
  guint first_source;
};

G_DEFINE_FINAL_TYPE (WeirTimetable, weir_timetable, G_TYPE_OBJECT)

static guint changed_signal;

static gboolean
is_true_of_any (WeirTimetable *self, gboolean (*question) (WeirListTimer *timer))
{
  for (guint i = 0; i < self->timers->len; i++)
    if (question (self->timers->pdata[i]))
      return TRUE;
  return FALSE;
}

static void
on_autostart_answered (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  WeirTimetable *self = user_data;

  if (weir_background_request_finish (result, &error) ||
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) || !self->has_autostart ||
      !gtk_widget_get_visible (GTK_WIDGET (self->window)))
    return;
  weir_compat_tell (GTK_WIDGET (self->window), _ ("Weir Cannot Start When You Log In"),
                    error != NULL ? error->message
                                  : _ ("Lists update only while this window is open. To change "
                                       "that, let Weir run in the background in your desktop’s "
                                       "settings for apps."));
}

static void
on_changed (WeirTimetable *self)
{
  if (self->has_autostart != weir_timetable_has_schedule (self))
    {
      self->has_autostart = !self->has_autostart;
      weir_background_request_async (self->has_autostart, self->cancellable, on_autostart_answered,
                                     self);
    }
  g_signal_emit (self, changed_signal, 0);
}

/* The program may have moved since its autostart was written. If Weir has started with no window
 * and no schedule, the autostart is left over. */
static void
renew_autostart (gpointer data)
{
  WeirTimetable *self = data;

  self->first_source = 0;
  if (self->has_autostart || !gtk_widget_get_visible (GTK_WIDGET (self->window)))
    weir_background_request_async (self->has_autostart, NULL, NULL, NULL);
  g_signal_emit (self, changed_signal, 0);
}

static void
add_timers (WeirTimetable *self, guint position, guint count)
{
  for (guint i = position; i < position + count; i++)
    {
      WeirListTimer *timer = weir_list_timer_new (weir_lists_get (self->lists, i), self->clock);

      g_signal_connect_object (timer, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (self->clock, "changed", G_CALLBACK (weir_list_timer_review_soon),
                               timer, G_CONNECT_SWAPPED);
      g_ptr_array_insert (self->timers, i, timer);
    }
}

static void
on_lists_changed (WeirTimetable *self, guint position, guint removed, guint added)
{
  g_ptr_array_remove_range (self->timers, position, removed);
  add_timers (self, position, added);
  on_changed (self);
}

static void
weir_timetable_finalize (GObject *object)
{
  WeirTimetable *self = WEIR_TIMETABLE (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_clear_handle_id (&self->first_source, g_source_remove);
  g_ptr_array_unref (self->timers);
  g_object_unref (self->clock);
  g_object_unref (self->lists);
  G_OBJECT_CLASS (weir_timetable_parent_class)->finalize (object);
}

static void
weir_timetable_class_init (WeirTimetableClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_timetable_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_TIMETABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_timetable_init (WeirTimetable *self)
{
  self->clock = weir_wall_clock_new ();
  self->timers = g_ptr_array_new_with_free_func (g_object_unref);
  self->cancellable = g_cancellable_new ();
}

WeirTimetable *
weir_timetable_new (GtkWindow *window, WeirLists *lists)
{
  WeirTimetable *self = g_object_new (WEIR_TYPE_TIMETABLE, NULL);

  self->window = window;
  self->lists = g_object_ref (lists);
  add_timers (self, 0, weir_lists_get_length (lists));
  self->has_autostart = weir_timetable_has_schedule (self);
  self->first_source = g_idle_add_once (renew_autostart, self);
  g_signal_connect_object (weir_lists_get_model (lists), "items-changed",
                           G_CALLBACK (on_lists_changed), self, G_CONNECT_SWAPPED);
  return self;
}

gboolean
weir_timetable_has_schedule (WeirTimetable *self)
{
  return is_true_of_any (self, weir_list_timer_has_schedule);
}

gboolean
weir_timetable_has_plans (WeirTimetable *self)
{
  return weir_timetable_has_schedule (self) || is_true_of_any (self, weir_list_timer_holds_run);
}
