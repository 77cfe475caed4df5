/* A text view lays out every line that it is given, visible or not. So when many lines arrive at
 * once, the buffer gets only the last screenful. The earlier lines are filled in when the user
 * scrolls up or the log calms down. */

#include "config.h"

#include "weir-log-view.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-file-actions.h"
#include "weir-shorten.h"

#define FLOOD_LINES 60
#define CALM_MS 500
#define MAX_LINE_CHARACTERS 600

struct _WeirLogView
{
  AdwBin parent_instance;

  GtkTextView *text_view;   /* (unowned) */
  GtkTextBuffer *buffer;    /* (unowned) */
  GtkAdjustment *scroll;    /* (unowned) */
  GtkWidget *placeholder;   /* (unowned) */
  GtkWidget *follow_button; /* (unowned) */

  WeirWorkspace *workspace; /* (owned) */
  WeirLog *log;             /* (unowned) */
  guint64 start;            /* The buffer holds the WeirLog lines from start up to end. */
  guint64 end;
  guint64 top; /* The number of the first line in view. */
  gboolean following;
  guint backfill_source;
  guint follow_source;
};

G_DEFINE_FINAL_TYPE (WeirLogView, weir_log_view, ADW_TYPE_BIN)

/* Each line starts with its newline, so that there is no empty one at the end. */
static GString *
join_lines (WeirLogView *self, guint64 start, guint64 end)
{
  GString *text = g_string_new (NULL);

  for (guint64 number = start; number < end; number++)
    {
      g_autofree char *line =
          weir_shorten (weir_log_get_line (self->log, number), MAX_LINE_CHARACTERS);

      g_string_append_printf (text, "\n%s", line);
    }
  return text;
}

static void
backfill (WeirLogView *self)
{
  guint64 start = weir_log_get_start (self->log);
  g_autoptr (GString) text = NULL;
  GtkTextIter place;

  g_clear_handle_id (&self->backfill_source, g_source_remove);
  if (start >= self->start)
    return;
  text = join_lines (self, start, self->start);
  g_string_append_c (text, '\n');
  gtk_text_buffer_get_start_iter (self->buffer, &place);
  self->start = start;
  gtk_text_buffer_insert (self->buffer, &place, text->str + 1, -1);
}

static void
on_backfill_due (gpointer data)
{
  WeirLogView *self = data;

  self->backfill_source = 0;
  backfill (self);
}

static void
backfill_after (WeirLogView *self, guint milliseconds)
{
  g_clear_handle_id (&self->backfill_source, g_source_remove);
  self->backfill_source = g_timeout_add_once (milliseconds, on_backfill_due, self);
}

static void
drop_lines_before (WeirLogView *self, guint64 start)
{
  GtkTextIter from;
  GtkTextIter to;

  if (start <= self->start)
    return;
  gtk_text_buffer_get_bounds (self->buffer, &from, &to);
  if (start < self->end)
    gtk_text_buffer_get_iter_at_line (self->buffer, &to, (int) (start - self->start));
  self->start = start;
  self->end = MAX (self->end, start);
  gtk_text_buffer_delete (self->buffer, &from, &to);
}

static void
catch_up (WeirLogView *self)
{
  guint64 end = weir_log_get_end (self->log);
  g_autoptr (GString) text = NULL;
  GtkTextIter place;

  if (!self->following || end == self->end)
    return;
  if (end - self->end > FLOOD_LINES)
    {
      drop_lines_before (self, end - FLOOD_LINES);
      backfill_after (self, CALM_MS);
    }
  drop_lines_before (self, weir_log_get_start (self->log));
  text = join_lines (self, self->end, end);
  gtk_text_buffer_get_end_iter (self->buffer, &place);
  gtk_text_buffer_insert (self->buffer, &place, text->str + (self->start == self->end), -1);
  self->end = end;
  gtk_widget_set_visible (self->placeholder, FALSE);
}

static gboolean
follow (gpointer data)
{
  WeirLogView *self = data;

  self->follow_source = 0;
  catch_up (self);
  if (self->following)
    gtk_adjustment_set_value (self->scroll, gtk_adjustment_get_upper (self->scroll));
  return G_SOURCE_REMOVE;
}

/* Following waits for idle time, because the text view must not be changed or moved while it is
 * scrolling. */
static void
follow_soon (WeirLogView *self)
{
  if (self->following && self->follow_source == 0)
    self->follow_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, follow, self, NULL);
}

static void
set_following (WeirLogView *self, gboolean following)
{
  if (following == self->following)
    return;
  self->following = following;
  gtk_widget_set_visible (self->follow_button, !following);
  if (following)
    follow_soon (self);
  else
    backfill_after (self, 0);
}

/* The text view also scrolls by itself as lines come and go, but never to an earlier line. A
 * move to an earlier line therefore comes from the user. */
static void
on_scrolled (WeirLogView *self)
{
  double value = gtk_adjustment_get_value (self->scroll);
  double last =
      gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);
  guint64 before = self->top;
  GtkTextIter top;

  gtk_text_view_get_line_at_y (self->text_view, &top, (int) value, NULL);
  self->top = self->start + gtk_text_iter_get_line (&top);
  if (value >= last - 1)
    set_following (self, TRUE);
  else if (self->top < before)
    set_following (self, FALSE);
}

static void
follow_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  set_following (WEIR_LOG_VIEW (widget), TRUE);
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  WeirLogView *self = WEIR_LOG_VIEW (widget);
  g_autofree char *text = weir_log_dup_text (self->log);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  weir_workspace_notify (self->workspace, _ ("Log copied"));
}

static void
save_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  weir_file_actions_save_log (widget, WEIR_LOG_VIEW (widget)->workspace);
}

static void
weir_log_view_dispose (GObject *object)
{
  WeirLogView *self = WEIR_LOG_VIEW (object);

  if (self->scroll != NULL)
    g_signal_handlers_disconnect_by_data (g_steal_pointer (&self->scroll), self);
  g_clear_handle_id (&self->backfill_source, g_source_remove);
  g_clear_handle_id (&self->follow_source, g_source_remove);
  g_clear_object (&self->workspace);
  G_OBJECT_CLASS (weir_log_view_parent_class)->dispose (object);
}

static void
weir_log_view_class_init (WeirLogViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = weir_log_view_dispose;
  gtk_widget_class_install_action (widget_class, "log.follow", NULL, follow_action);
  gtk_widget_class_install_action (widget_class, "log.copy", NULL, copy_action);
  gtk_widget_class_install_action (widget_class, "log.save", NULL, save_action);
  gtk_widget_class_set_template_from_resource (widget_class, "/org/example/Weir/weir-log-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirLogView, text_view);
  gtk_widget_class_bind_template_child (widget_class, WeirLogView, buffer);
  gtk_widget_class_bind_template_child (widget_class, WeirLogView, scroll);
  gtk_widget_class_bind_template_child (widget_class, WeirLogView, placeholder);
  gtk_widget_class_bind_template_child (widget_class, WeirLogView, follow_button);
  gtk_widget_class_bind_template_callback (widget_class, on_scrolled);
  gtk_widget_class_bind_template_callback (widget_class, follow_soon);
}

static void
weir_log_view_init (WeirLogView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  /* Log lines are English in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self->text_view), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (gtk_widget_get_parent (GTK_WIDGET (self->text_view)), GTK_TEXT_DIR_LTR);
  weir_compat_steady_text (self->text_view);
  self->following = TRUE;
}

void
weir_log_view_attach (WeirLogView *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  self->log = weir_workspace_get_log (workspace);
  g_signal_connect_object (self->log, "changed", G_CALLBACK (follow_soon), self, G_CONNECT_SWAPPED);
  follow_soon (self);
}
