#include "config.h"

#include "weir-schedule-group.h"

#include <glib/gi18n-lib.h>

#include "weir-schedule-keys.h"
#include "weir-text.h"
#include "weir-time-row.h"
#include "weir-widgets.h"

struct _WeirScheduleGroup
{
  AdwPreferencesGroup parent_instance;

  /* The choices are radio buttons, because the items of a drop-down have no accessible names in
   * libadwaita 1.2. */
  GtkWidget *never;       /* (unowned) */
  GtkWidget *hourly;      /* (unowned) */
  GtkWidget *daily;       /* (unowned) */
  GtkWidget *weekly;      /* (unowned) */
  GtkCheckButton *other;  /* (unowned) This choice is an interval that a script has set. */
  GtkWidget *other_row;   /* (unowned) */
  GtkWidget *weekday_row; /* (unowned) */
  GtkBox *weekdays;       /* (unowned) */
  WeirTimeRow *time_row;  /* (unowned) */
};

G_DEFINE_FINAL_TYPE (WeirScheduleGroup, weir_schedule_group, ADW_TYPE_PREFERENCES_GROUP)

static char *
describe (WeirSettings *settings)
{
  gint64 now = g_get_real_time () / G_USEC_PER_SEC;
  WeirScheduleDecision decision = weir_schedule_decide_for (settings, WEIR_DOING_NOTHING, now);
  g_autoptr (GDateTime) due = NULL;

  if (decision.due == WEIR_SCHEDULE_NO_TIME)
    return g_strdup (_ ("Weir can update this list by itself, even with the window closed."));
  if (decision.hold != WEIR_HOLD_NONE)
    return weir_schedule_describe_hold (settings, decision.hold);
  if (decision.starts)
    return g_strdup (_ ("An update is due. It starts when the list is neither busy nor paused."));
  due = g_date_time_new_from_unix_local (decision.due);
  /* Translators: a text for g_date_time_format(); the date is like "Thu 31 Dec". */
  return g_date_time_format (due, _ ("The next update is due on %a %-d %b at %H:%M."));
}

static void
show_schedule (WeirScheduleGroup *self, WeirSettings *settings)
{
  int every = weir_schedule_read (settings).every;
  gboolean has_time = every == WEIR_SCHEDULE_DAILY || every == WEIR_SCHEDULE_WEEKLY;
  gboolean is_other = !has_time && every != 0 && every != WEIR_SCHEDULE_HOURLY;
  g_autofree char *description = describe (settings);
  g_autofree char *interval = weir_text_duration (MAX (every, WEIR_SCHEDULE_SHORTEST));
  /* Translators: how often a list updates itself; %s is like "5 min". */
  g_autofree char *title = g_strdup_printf (_ ("Every %s"), interval);

  adw_preferences_group_set_description (ADW_PREFERENCES_GROUP (self), description);
  g_object_set (self->other_row, "title", title, "visible", is_other, NULL);
  gtk_check_button_set_active (self->other, is_other);
  gtk_widget_set_visible (self->weekday_row, every == WEIR_SCHEDULE_WEEKLY);
  gtk_widget_set_visible (GTK_WIDGET (self->time_row), has_time);
}

static gboolean
is_chosen (GValue *active, GVariant *setting, gpointer choice)
{
  g_value_set_boolean (active, g_variant_get_int32 (setting) == GPOINTER_TO_INT (choice));
  return TRUE;
}

static GVariant *
choose_if_active (const GValue *active, const GVariantType *type, gpointer choice)
{
  return g_value_get_boolean (active) ? g_variant_new_int32 (GPOINTER_TO_INT (choice)) : NULL;
}

static void
bind_choice (GtkWidget *button, GSettings *keys, const char *key, int choice)
{
  g_settings_bind_with_mapping (keys, key, button, "active", G_SETTINGS_BIND_DEFAULT, is_chosen,
                                choose_if_active, GINT_TO_POINTER (choice), NULL);
}

static void
add_weekdays (WeirScheduleGroup *self, GSettings *keys)
{
  for (int weekday = G_DATE_MONDAY; weekday <= G_DATE_SUNDAY; weekday++)
    {
      /* The year 2024 began on a Monday. */
      g_autoptr (GDateTime) day = g_date_time_new_utc (2024, 1, weekday, 0, 0, 0);
      g_autofree char *label = g_date_time_format (day, "%a");
      g_autofree char *name = g_date_time_format (day, "%A");
      GtkWidget *button =
          g_object_new (GTK_TYPE_TOGGLE_BUTTON, "child", gtk_label_new (label), "group",
                        gtk_widget_get_first_child (GTK_WIDGET (self->weekdays)), NULL);

      gtk_widget_add_css_class (button, "flat");
      gtk_widget_add_css_class (button, "circular");
      weir_widget_set_accessible_name (button, name);
      gtk_box_append (self->weekdays, button);
      bind_choice (button, keys, "update-weekday", weekday);
    }
}

static void
weir_schedule_group_class_init (WeirScheduleGroupClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (WEIR_TYPE_TIME_ROW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-schedule-group.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, never);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, hourly);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, daily);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, weekly);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, other);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, other_row);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, weekday_row);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, weekdays);
  gtk_widget_class_bind_template_child (widget_class, WeirScheduleGroup, time_row);
}

static void
weir_schedule_group_init (WeirScheduleGroup *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_schedule_group_add (AdwPreferencesPage *page, WeirSettings *settings)
{
  WeirScheduleGroup *self = g_object_new (WEIR_TYPE_SCHEDULE_GROUP, NULL);
  GSettings *keys = weir_schedule_get_keys (settings);

  bind_choice (self->never, keys, "update-every", 0);
  bind_choice (self->hourly, keys, "update-every", WEIR_SCHEDULE_HOURLY);
  bind_choice (self->daily, keys, "update-every", WEIR_SCHEDULE_DAILY);
  bind_choice (self->weekly, keys, "update-every", WEIR_SCHEDULE_WEEKLY);
  add_weekdays (self, keys);
  weir_time_row_bind (self->time_row, keys, "update-minute");
  g_signal_connect_object (settings, "options-changed", G_CALLBACK (show_schedule), self,
                           G_CONNECT_SWAPPED);
  show_schedule (self, settings);
  adw_preferences_page_add (page, ADW_PREFERENCES_GROUP (self));
}
