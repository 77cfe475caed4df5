#include "config.h"

#include "weir-hosts-view.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

/* Nobody can read more rows than MAX_ROWS while they change, or read them faster than they are
 * refreshed. */
#define MAX_ROWS 50
#define REFRESH_MS 500

struct _WeirHostsView
{
  AdwBin parent_instance;

  GtkListBox *list;      /* (unowned) */
  GtkWidget *more_label; /* (unowned) */

  WeirProgress *unshown; /* (owned) (nullable) NULL when the rows are up to date. */
  guint cooldown;        /* This timeout delays the next refresh. */
};

G_DEFINE_FINAL_TYPE (WeirHostsView, weir_hosts_view, ADW_TYPE_BIN)

static int
get_urgency (const WeirHostStatus *host)
{
  if (host->rest_reason != NULL)
    return 2;
  return host->running > 0 || host->errors > 0;
}

static int
compare_urgency (gconstpointer a, gconstpointer b)
{
  return get_urgency (*(WeirHostStatus **) b) - get_urgency (*(WeirHostStatus **) a);
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 ((*(WeirHostStatus **) a)->name, (*(WeirHostStatus **) b)->name);
}

/* Returns the most urgent hosts. They are sorted by name, so that their rows do not move around. */
static GPtrArray *
choose_hosts (GArray *all)
{
  GPtrArray *hosts = g_ptr_array_sized_new (all->len);

  for (guint i = 0; i < all->len; i++)
    g_ptr_array_add (hosts, &g_array_index (all, WeirHostStatus, i));
  g_ptr_array_sort (hosts, compare_urgency);
  g_ptr_array_set_size (hosts, MIN (hosts->len, MAX_ROWS));
  g_ptr_array_sort (hosts, compare_names);
  return hosts;
}

static void
append_rest (GString *text, const WeirHostStatus *host)
{
  g_autoptr (GDateTime) until = g_date_time_new_from_unix_local (host->rest_until / G_USEC_PER_SEC);
  g_autofree char *reason = weir_text_printable (host->rest_reason);
  g_autofree char *time = NULL;

  if (host->rest_until == 0 || until == NULL)
    {
      /* Translators: a host gets no requests for a while; %s is the reason. */
      g_string_append_printf (text, _ ("Resting: %s"), reason);
      return;
    }
  time = g_date_time_format (until, "%T");
  /* Translators: a host gets no requests for a while; a time of day, then the reason. */
  g_string_append_printf (text, _ ("Resting until %s: %s"), time, reason);
}

static char *
describe_host (const WeirHostStatus *host)
{
  g_autofree char *speed = weir_text_speed (host->speed);
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, ngettext ("%u running", "%u running", host->running),
                          host->running);
  if (host->limit > 0)
    /* Translators: the most downloads at once from one host. */
    g_string_append_printf (g_string_append (text, " · "), _ ("limit %u"), host->limit);
  if (host->limit > 0 && host->limit_reason != NULL)
    g_string_append_printf (text, " (%s)", host->limit_reason);
  g_string_append_printf (text, " · %s · ", speed);
  g_string_append_printf (text, ngettext ("%'u error", "%'u errors", host->errors), host->errors);
  if (host->rest_reason != NULL)
    append_rest (g_string_append_c (text, '\n'), host);
  return g_string_free (text, FALSE);
}

static void
show_host (WeirHostsView *self, int position, const WeirHostStatus *host)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, position);
  g_autofree char *name = weir_text_printable (host->name);
  g_autofree char *status = describe_host (host);

  if (row == NULL)
    {
      row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "title-lines", 1, NULL);
      gtk_widget_add_css_class (GTK_WIDGET (row), "numeric");
      gtk_list_box_append (self->list, GTK_WIDGET (row));
    }
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), name);
  adw_action_row_set_subtitle (ADW_ACTION_ROW (row), status);
}

static void
show_hosts (WeirHostsView *self, GArray *all)
{
  g_autoptr (GPtrArray) hosts = choose_hosts (all);
  GtkListBoxRow *spare;

  for (guint i = 0; i < hosts->len; i++)
    show_host (self, i, hosts->pdata[i]);
  while ((spare = gtk_list_box_get_row_at_index (self->list, hosts->len)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (spare));
  gtk_widget_set_visible (self->more_label, all->len > hosts->len);
}

static void refresh (WeirHostsView *self);

static void
on_cooled_down (gpointer user_data)
{
  WeirHostsView *self = user_data;

  self->cooldown = 0;
  refresh (self);
}

static void
refresh (WeirHostsView *self)
{
  if (self->unshown == NULL || self->cooldown != 0 || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  show_hosts (self, self->unshown->hosts);
  g_clear_pointer (&self->unshown, weir_progress_unref);
  self->cooldown = g_timeout_add_once (REFRESH_MS, on_cooled_down, self);
}

static void
weir_hosts_view_finalize (GObject *object)
{
  WeirHostsView *self = WEIR_HOSTS_VIEW (object);

  g_clear_handle_id (&self->cooldown, g_source_remove);
  g_clear_pointer (&self->unshown, weir_progress_unref);
  G_OBJECT_CLASS (weir_hosts_view_parent_class)->finalize (object);
}

static void
weir_hosts_view_class_init (WeirHostsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_hosts_view_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-hosts-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirHostsView, list);
  gtk_widget_class_bind_template_child (widget_class, WeirHostsView, more_label);
  gtk_widget_class_bind_template_callback (widget_class, refresh);
}

static void
weir_hosts_view_init (WeirHostsView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
weir_hosts_view_update (WeirHostsView *self, WeirProgress *progress)
{
  g_clear_pointer (&self->unshown, weir_progress_unref);
  self->unshown = weir_progress_ref (progress);
  refresh (self);
}
