#include "config.h"

#include "weir-closer.h"

#include <glib/gi18n-lib.h>

#include "weir-background.h"
#include "weir-compat.h"
#include "weir-timetable.h"

/* A hidden window waits this long before it closes, because the end of a run can set off a
 * little more work. */
#define LINGER_MS 1000

struct _WeirCloser
{
  GObject parent_instance;

  GtkWindow *window;         /* (unowned) */
  WeirLists *lists;          /* (owned) */
  WeirTimetable *timetable;  /* (owned) */
  GCancellable *cancellable; /* (owned) */
  GtkWidget *dialog;         /* (unowned) (nullable) This is a weak pointer. */
  guint source;
};

typedef enum
{
  WORK_RUN = 1 << 0,
  WORK_IMPORT = 1 << 1,
  /* Such work is finished in the background, but does not justify a dialog. */
  WORK_OTHER = 1 << 2,
} Work;

G_DEFINE_FINAL_TYPE (WeirCloser, weir_closer, G_TYPE_OBJECT)

static Work
find_work (WeirCloser *self)
{
  Work work = 0;

  for (guint i = 0; i < weir_lists_get_length (self->lists); i++)
    {
      const WeirProgress *progress = weir_workspace_get_progress (weir_lists_get (self->lists, i));

      if (progress->state == WEIR_RUN_RUNNING)
        work |= WORK_RUN;
      if (progress->is_importing)
        work |= WORK_IMPORT;
      if (progress->imports > 0 || progress->state == WEIR_RUN_STOPPING ||
          (progress->trouble != NULL && progress->state != WEIR_RUN_IDLE))
        work |= WORK_OTHER;
    }
  return work;
}

static void
destroy_window (gpointer data)
{
  WeirCloser *self = data;

  self->source = 0;
  gtk_window_destroy (self->window);
}

static gboolean
is_done (WeirCloser *self)
{
  return !gtk_widget_get_visible (GTK_WIDGET (self->window)) && find_work (self) == 0 &&
         !weir_timetable_has_plans (self->timetable);
}

static void
close_if_done (gpointer data)
{
  WeirCloser *self = data;

  self->source = 0;
  if (is_done (self))
    destroy_window (self);
}

static void
on_portal_answered (GObject *bus, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  WeirCloser *self = user_data;

  if (weir_background_request_finish (result, &error) || error != NULL)
    return;
  /* The window could never be closed if it came back for the sake of a schedule. */
  if ((find_work (self) & (WORK_RUN | WORK_IMPORT)) == 0)
    {
      gtk_window_destroy (self->window);
      return;
    }
  gtk_window_present (self->window);
  weir_compat_tell (GTK_WIDGET (self->window), _ ("Weir May Not Run in the Background"),
                    _ ("Leave the window open, or allow it in your desktop’s settings for apps."));
}

static void
hide_window (gpointer data)
{
  WeirCloser *self = data;

  self->source = 0;
  gtk_widget_set_visible (GTK_WIDGET (self->window), FALSE);
  gtk_widget_activate_action (GTK_WIDGET (self->window), "window.end-demo", NULL);
  weir_background_request_async (weir_timetable_has_schedule (self->timetable), self->cancellable,
                                 on_portal_answered, self);
  weir_closer_review (self);
}

static void
stop_and_close (gpointer data)
{
  WeirCloser *self = data;

  if (!weir_timetable_has_schedule (self->timetable))
    {
      destroy_window (self);
      return;
    }
  for (guint i = 0; i < weir_lists_get_length (self->lists); i++)
    weir_workspace_cancel (weir_lists_get (self->lists, i));
  hide_window (self);
}

/* The window is hidden or destroyed in idle time, because the dialog must be gone before its
 * parent is. */
static void
on_answered (WeirCloser *self, const char *response)
{
  g_clear_weak_pointer (&self->dialog);
  g_clear_handle_id (&self->source, g_source_remove);
  if (!g_str_equal (response, "keep"))
    self->source =
        g_idle_add_once (g_str_equal (response, "stop") ? stop_and_close : hide_window, self);
}

static void
ask (WeirCloser *self, gboolean is_importing)
{
  GtkWidget *alert = weir_compat_alert_new (
      _ ("Keep Downloading?"),
      is_importing
          ? _ ("A list is still being read. What has been read so far is kept; open the "
               "list again to add the rest.")
          : _ ("Weir can go on without its window, and tell you when it is done. If you stop it, nothing is lost: open Weir again to continue."));

  weir_compat_alert_add_response (alert, "keep", _ ("_Cancel"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "stop", _ ("_Stop and Close"), ADW_RESPONSE_DEFAULT);
  weir_compat_alert_add_response (alert, "hide", _ ("_Keep Downloading"), ADW_RESPONSE_SUGGESTED);
  g_object_set (alert, "default-response", "hide", "close-response", "keep", NULL);
  g_signal_connect_object (alert, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  g_set_weak_pointer (&self->dialog, alert);
  weir_compat_dialog_present (alert, GTK_WIDGET (self->window));
}

static gboolean
on_close_request (WeirCloser *self)
{
  Work work = find_work (self) & (WORK_RUN | WORK_IMPORT);

  if (work != 0 && self->dialog == NULL)
    ask (self, (work & WORK_IMPORT) != 0);
  else if (work == 0 && weir_timetable_has_plans (self->timetable))
    on_answered (self, "hide");
  return work != 0 || weir_timetable_has_plans (self->timetable);
}

static void
weir_closer_finalize (GObject *object)
{
  WeirCloser *self = WEIR_CLOSER (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  g_clear_handle_id (&self->source, g_source_remove);
  g_clear_weak_pointer (&self->dialog);
  g_object_unref (self->timetable);
  g_object_unref (self->lists);
  G_OBJECT_CLASS (weir_closer_parent_class)->finalize (object);
}

static void
weir_closer_class_init (WeirCloserClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_closer_finalize;
}

static void
weir_closer_init (WeirCloser *self)
{
  self->cancellable = g_cancellable_new ();
}

WeirCloser *
weir_closer_new (GtkWindow *window, WeirLists *lists)
{
  WeirCloser *self = g_object_new (WEIR_TYPE_CLOSER, NULL);

  self->window = window;
  self->lists = g_object_ref (lists);
  self->timetable = weir_timetable_new (window, lists);
  g_signal_connect_object (self->timetable, "changed", G_CALLBACK (weir_closer_review), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (window, "close-request", G_CALLBACK (on_close_request), self,
                           G_CONNECT_SWAPPED);
  return self;
}

void
weir_closer_review (WeirCloser *self)
{
  if (self->source == 0 && is_done (self))
    self->source = g_timeout_add_once (LINGER_MS, close_if_done, self);
}
