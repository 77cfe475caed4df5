#include "config.h"

#include "weir-failures-view.h"

#include <glib/gi18n-lib.h>

#include "weir-failure-words.h"
#include "weir-file-actions.h"
#include "weir-row-actions.h"
#include "weir-row-feed.h"
#include "weir-row-set.h"
#include "weir-row-sign-in.h"
#include "weir-text.h"
#include "weir-widgets.h"

#define HEADING_MARGIN 18
#define BUTTON_SPACING 6

struct _WeirFailuresView
{
  AdwBin parent_instance;

  GtkButton *temporary_button; /* (unowned) */
  GtkBox *list;                /* (unowned) */

  /* NULL once the workspace has closed. */
  WeirWorkspace *workspace; /* (owned) (nullable) */
  /* The rows that had failed when the groups were last requested. */
  GtkBitset *grouped; /* (owned) */
  GPtrArray *groups;  /* (owned) */
  /* The array has the unowned title label of each group. */
  GPtrArray *labels; /* (owned) */
  /* When the pending request for groups began, or 0 if there is none. */
  gint64 started;
  guint rest_source;
};

G_DEFINE_FINAL_TYPE (WeirFailuresView, weir_failures_view, ADW_TYPE_BIN)

static const GtkBitset *
get_failed (WeirFailuresView *self)
{
  return weir_row_model_get_rows (weir_workspace_get_model (self->workspace), WEIR_FILTER_FAILED);
}

/* Returns the rows that belong to the group with this @search and still count as failed. An
 * empty @search means all the groups whose cause is temporary. */
static GtkBitset *
find_rows (WeirFailuresView *self, const char *search)
{
  GtkBitset *rows = gtk_bitset_new_empty ();

  for (guint i = 0; i < self->groups->len; i++)
    {
      const WeirFailureGroup *group = self->groups->pdata[i];

      if (*search != '\0' ? g_str_equal (group->search, search)
                          : !group->is_part && weir_cause_is_temporary (group->cause))
        {
          g_autoptr (GtkBitset) its = weir_row_set_from_spans (group->rows);

          gtk_bitset_union (rows, its);
        }
    }
  gtk_bitset_intersect (rows, get_failed (self));
  return rows;
}

static void
run_action (GtkWidget *widget, const char *name, GVariant *search)
{
  WeirFailuresView *self = WEIR_FAILURES_VIEW (widget);
  g_autoptr (GtkBitset) rows = find_rows (self, g_variant_get_string (search, NULL));

  if (g_str_equal (name, "failures.retry"))
    weir_row_actions_retry (self->workspace, rows);
  else if (g_str_equal (name, "failures.export"))
    weir_file_actions_export (widget, self->workspace, WEIR_EXPORT_FAILED, rows);
  else if (g_str_equal (name, "failures.sign-in"))
    weir_row_sign_in_begin (widget, self->workspace, gtk_bitset_get_minimum (rows));
  else if (g_str_equal (name, "failures.keep-mine"))
    weir_row_actions_change (self->workspace, WEIR_ROWS_KEEP_MINE, rows);
  else if (g_str_equal (name, "failures.use-servers"))
    weir_row_actions_change (self->workspace, WEIR_ROWS_USE_SERVERS, rows);
  else
    weir_row_actions_remove (self->workspace, rows);
}

static GtkWidget *
new_menu_button (const WeirFailureGroup *group)
{
  const char *items[][2] = { { _ ("_Show"), "window.search-for" },
                             { _ ("_Retry"), "failures.retry" },
                             { _ ("_Export URLs…"), "failures.export" },
                             { _ ("Re_move from List"), "failures.remove" } };
  g_autoptr (GMenu) menu = g_menu_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    {
      g_autoptr (GMenuItem) item = g_menu_item_new (items[i][0], NULL);

      g_menu_item_set_action_and_target (item, items[i][1], "s", group->search);
      g_menu_append_item (menu, item);
    }
  return g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic", "has-frame", FALSE,
                       "menu-model", menu, "valign", GTK_ALIGN_CENTER, NULL);
}

static GtkWidget *
new_label (const char *text, const char *style)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand", TRUE, "wrap", TRUE,
                       "wrap-mode", PANGO_WRAP_WORD_CHAR, "css-classes",
                       (const char *[]){ style, NULL }, NULL);
}

static void
add_heading (WeirFailuresView *self, const char *text)
{
  GtkWidget *label = new_label (text, "heading");

  gtk_widget_set_margin_top (label, HEADING_MARGIN);
  gtk_box_append (self->list, label);
}

static void
add_conflict_buttons (WeirFailuresView *self, const WeirFailureGroup *group)
{
  const char *buttons[][2] = { { _ ("Keep Mine"), "failures.keep-mine" },
                               { _ ("Use the Server’s"), "failures.use-servers" } };
  GtkBox *line =
      g_object_new (GTK_TYPE_BOX, "spacing", BUTTON_SPACING, "margin-top", BUTTON_SPACING, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (buttons); i++)
    {
      GtkWidget *button = gtk_button_new_with_label (buttons[i][0]);

      /* A long translation must not widen the pane. */
      gtk_label_set_wrap (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), TRUE);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", group->search);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (button), buttons[i][1]);
      gtk_box_append (line, button);
    }
  gtk_box_append (self->list, GTK_WIDGET (line));
}

static void
add_group (WeirFailuresView *self, const WeirFailureGroup *group)
{
  GtkBox *line = g_object_new (GTK_TYPE_BOX, "css-classes",
                               (const char *[]){ group->is_part ? "host" : "cause", NULL }, NULL);
  GtkWidget *title = new_label (NULL, group->is_part ? "numeric" : "heading");
  g_autofree char *host = group->host != NULL ? weir_text_printable (group->host) : NULL;

  gtk_box_append (line, title);
  gtk_box_append (line, new_menu_button (group));
  gtk_box_append (self->list, GTK_WIDGET (line));
  g_ptr_array_add (self->labels, title);
  if (group->is_part)
    return;

  if (host != NULL && *host != '\0')
    gtk_box_append (self->list, new_label (host, "numeric"));
  gtk_box_append (self->list, new_label (weir_failure_words_advise (group->cause), "dim-label"));
  if (group->cause == WEIR_CAUSE_CONFLICT)
    add_conflict_buttons (self, group);
  else if (weir_row_sign_in_may_help (group->cause))
    gtk_box_append (self->list, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Sign In…"), "halign",
                                              GTK_ALIGN_START, "margin-top", BUTTON_SPACING,
                                              "action-target", g_variant_new_string (group->search),
                                              "action-name", "failures.sign-in", NULL));
}

static void
update_title (GtkLabel *label, const WeirFailureGroup *group)
{
  g_autofree char *count = weir_failure_words_count (group->cause, group->count);
  g_autofree char *host = group->is_part ? weir_text_printable (group->host) : NULL;
  /* Translators: a text like "2,140 not found", and a host name. */
  g_autofree char *title =
      host != NULL ? g_strdup_printf (_ ("%s at %s"), count, host) : g_strdup (count);
  /* Translators: %s is like "2,140 not found". */
  g_autofree char *spoken = g_strdup_printf (_ ("Actions for %s"), title);
  GtkWidget *button = gtk_widget_get_next_sibling (GTK_WIDGET (label));

  gtk_label_set_label (label, title);
  gtk_widget_set_tooltip_text (button, spoken);
  weir_widget_set_accessible_name (button, spoken);
}

static gboolean
are_same_groups (GPtrArray *groups, GPtrArray *others)
{
  for (guint i = 0; i < MIN (groups->len, others->len); i++)
    {
      const WeirFailureGroup *one = groups->pdata[i];
      const WeirFailureGroup *other = others->pdata[i];

      if (!g_str_equal (one->search, other->search) || g_strcmp0 (one->host, other->host) != 0)
        return FALSE;
    }
  return groups->len == others->len;
}

/* If only the counts have changed, the widgets are kept, so that they keep the focus and any
 * open menu. */
static void
show_groups (WeirFailuresView *self, GPtrArray *groups)
{
  g_autoptr (GPtrArray) before = self->groups;
  g_autofree char *retry = NULL;
  guint n_temporary = 0;

  self->groups = g_ptr_array_ref (groups);
  if (!are_same_groups (groups, before))
    {
      g_ptr_array_set_size (self->labels, 0);
      while (gtk_widget_get_first_child (GTK_WIDGET (self->list)) != NULL)
        gtk_box_remove (self->list, gtk_widget_get_first_child (GTK_WIDGET (self->list)));
      for (guint i = 0; i < groups->len; i++)
        {
          const WeirFailureGroup *group = groups->pdata[i];

          if (group->is_part && !((WeirFailureGroup *) groups->pdata[i - 1])->is_part)
            add_heading (self, _ ("By Host"));
          add_group (self, group);
        }
    }

  for (guint i = 0; i < groups->len; i++)
    {
      const WeirFailureGroup *group = groups->pdata[i];

      update_title (self->labels->pdata[i], group);
      n_temporary += !group->is_part && weir_cause_is_temporary (group->cause) ? group->count : 0;
    }
  retry = g_strdup_printf (ngettext ("Retry %'u Temporary", "Retry %'u Temporary", n_temporary),
                           n_temporary);
  gtk_button_set_label (self->temporary_button, retry);
  gtk_widget_set_visible (GTK_WIDGET (self->temporary_button), n_temporary > 0);
}

static void refresh (WeirFailuresView *self);

static void
on_rested (gpointer data)
{
  WeirFailuresView *self = data;

  self->rest_source = 0;
  refresh (self);
}

static void
on_grouped (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirFailuresView) self = user_data;
  g_autoptr (GPtrArray) groups = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  if (self->workspace == NULL)
    return;
  self->rest_source =
      g_timeout_add_once (weir_row_feed_choose_rest (self->started), on_rested, self);
  self->started = 0;
  if (groups != NULL)
    show_groups (self, groups);
}

static void
group_failures (WeirEngine *engine, gpointer self)
{
  weir_engine_group_failures_async (engine, on_grouped, g_object_ref (self));
}

static void
refresh (WeirFailuresView *self)
{
  if (self->workspace == NULL || self->started != 0 || self->rest_source != 0 ||
      !gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      gtk_bitset_equals (self->grouped, get_failed (self)))
    return;

  gtk_bitset_unref (self->grouped);
  self->grouped = gtk_bitset_copy (get_failed (self));
  self->started = g_get_monotonic_time ();
  weir_workspace_request (self->workspace, group_failures, g_object_ref (self), g_object_unref);
}

/* The same rows may have failed again, for other causes. */
static void
on_finished (WeirFailuresView *self)
{
  gtk_bitset_remove_all (self->grouped);
  refresh (self);
}

static void
detach (WeirFailuresView *self)
{
  g_clear_handle_id (&self->rest_source, g_source_remove);
  g_clear_object (&self->workspace);
}

static void
weir_failures_view_finalize (GObject *object)
{
  WeirFailuresView *self = WEIR_FAILURES_VIEW (object);

  detach (self);
  gtk_bitset_unref (self->grouped);
  g_ptr_array_unref (self->groups);
  g_ptr_array_unref (self->labels);
  G_OBJECT_CLASS (weir_failures_view_parent_class)->finalize (object);
}

static void
weir_failures_view_class_init (WeirFailuresViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_failures_view_finalize;
  gtk_widget_class_install_action (widget_class, "failures.retry", "s", run_action);
  gtk_widget_class_install_action (widget_class, "failures.export", "s", run_action);
  gtk_widget_class_install_action (widget_class, "failures.remove", "s", run_action);
  gtk_widget_class_install_action (widget_class, "failures.sign-in", "s", run_action);
  gtk_widget_class_install_action (widget_class, "failures.keep-mine", "s", run_action);
  gtk_widget_class_install_action (widget_class, "failures.use-servers", "s", run_action);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-failures-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirFailuresView, temporary_button);
  gtk_widget_class_bind_template_child (widget_class, WeirFailuresView, list);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
}

static void
weir_failures_view_init (WeirFailuresView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->grouped = gtk_bitset_new_empty ();
  self->groups = g_ptr_array_new ();
  self->labels = g_ptr_array_new ();
}

void
weir_failures_view_attach (WeirFailuresView *self, WeirWorkspace *workspace)
{
  self->workspace = g_object_ref (workspace);
  g_signal_connect_object (weir_workspace_get_model (workspace), "changed", G_CALLBACK (refresh),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "closing", G_CALLBACK (detach), self, G_CONNECT_SWAPPED);
}
