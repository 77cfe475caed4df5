/* The real application, with a stopwatch on its main loop. window.py sends it one command a line,
 * and gets a line of JSON back for each:
 *
 *   action NAME   activates a detailed action, such as rows.filter::done
 *   search TEXT   types into the search field
 *   scroll SHARE  moves the list to that share of its length
 *   sort COLUMN   clicks the heading with this number
 *   pattern TEXT  narrows what the chooser has chosen
 *   reset         starts the measurements afresh
 *   status        does nothing
 */

#include <gio/gunixinputstream.h>
#include <time.h>
#include <unistd.h>

#include "weir-application.h"
#include "weir-headings.h"
#include "weir-source-tree.h"
#include "weir-text.h"
#include "weir-window.h"

#define TICK_MS 2

static struct
{
  GtkWidget *window;
  gint64 last_tick;
  gint64 longest_gap;
  gint64 last_cpu; /* The same in the thread's own time, which other programs cannot lengthen. */
  gint64 longest_work;
  guint frames;
} probe;

static gint64
get_cpu_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gboolean
on_tick (gpointer data)
{
  gint64 now = g_get_monotonic_time ();
  gint64 cpu = get_cpu_time ();

  probe.longest_work = MAX (probe.longest_work, cpu - probe.last_cpu);
  probe.last_cpu = cpu;
  probe.longest_gap = MAX (probe.longest_gap, now - probe.last_tick);
  probe.last_tick = now;
  return G_SOURCE_CONTINUE;
}

static void
on_painted (GdkFrameClock *clock)
{
  probe.frames++;
}

static GtkWidget *
find_widget (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = gtk_widget_get_mapped (child) ? find_widget (child, type) : NULL;
  return found;
}

static void
activate (const char *detailed_name)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  if (!g_action_parse_detailed_name (detailed_name, &name, &target, NULL) ||
      !gtk_widget_activate_action_variant (probe.window, name, target))
    g_error ("No action %s", detailed_name);
}

/* The chooser's, if that is open. Older libadwaita gives a dialog a window of its own. */
static GtkWidget *
find_list (void)
{
  GListModel *windows = gtk_window_get_toplevels ();
  g_autoptr (GtkWidget) newest =
      g_list_model_get_item (windows, g_list_model_get_n_items (windows) - 1);

  return find_widget (newest, GTK_TYPE_LIST_VIEW);
}

static WeirSourceTree *
find_tree (void)
{
  GtkWidget *list = find_list ();
  GtkSelectionModel *selection =
      list != NULL ? gtk_list_view_get_model (GTK_LIST_VIEW (list)) : NULL;
  GListModel *model = GTK_IS_SINGLE_SELECTION (selection)
                          ? gtk_single_selection_get_model (GTK_SINGLE_SELECTION (selection))
                          : NULL;

  return WEIR_IS_SOURCE_TREE (model) ? WEIR_SOURCE_TREE (model) : NULL;
}

static void
scroll (double share)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (find_list ()));

  gtk_adjustment_set_value (adjustment, share * gtk_adjustment_get_upper (adjustment));
}

static void
count_frames (GtkWidget *widget)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (widget);

  g_signal_handlers_disconnect_by_func (clock, on_painted, NULL);
  g_signal_connect (clock, "after-paint", G_CALLBACK (on_painted), NULL);
}

static void
obey (const char *verb, const char *argument)
{
  if (g_str_equal (verb, "action"))
    activate (argument);
  else if (g_str_equal (verb, "search"))
    gtk_widget_activate_action (probe.window, "window.search-for", "s", argument);
  else if (g_str_equal (verb, "sort"))
    gtk_widget_activate_action (find_widget (probe.window, WEIR_TYPE_HEADINGS), "headings.sort",
                                "u", (guint) g_ascii_strtoull (argument, NULL, 10));
  else if (g_str_equal (verb, "scroll"))
    scroll (g_ascii_strtod (argument, NULL));
  else if (g_str_equal (verb, "pattern"))
    weir_source_tree_set_pattern (find_tree (), argument);
  else if (g_str_equal (verb, "reset"))
    {
      count_frames (find_tree () != NULL ? find_list () : probe.window);
      probe.last_tick = g_get_monotonic_time ();
      probe.last_cpu = get_cpu_time ();
      probe.longest_gap = probe.longest_work = probe.frames = 0;
    }
}

static void
answer (void)
{
  WeirWorkspace *workspace = weir_window_get_workspace (WEIR_WINDOW (probe.window));
  const WeirProgress *progress = weir_workspace_get_progress (workspace);
  GListModel *model = G_LIST_MODEL (weir_workspace_get_model (workspace));
  g_autoptr (WeirRowItem) first = g_list_model_get_item (model, 0);
  WeirSourceTree *tree = progress->total == 0 ? find_tree () : NULL;

  g_print ("{\"gap\": %d, \"work\": %d, \"frames\": %u, \"shown\": %u, \"loaded\": %d, "
           "\"total\": %u, \"done\": %u, \"failed\": %u, \"imports\": %u, \"busy\": %d, "
           "\"chosen\": %u}\n",
           (int) (probe.longest_gap / 1000), (int) (probe.longest_work / 1000), probe.frames,
           g_list_model_get_n_items (model),
           first != NULL && weir_row_item_get_look (first) != NULL, progress->total, progress->done,
           progress->failed, progress->imports, weir_row_model_is_busy (WEIR_ROW_MODEL (model)),
           tree != NULL ? weir_source_tree_get_root (tree)->chosen.files : 0);
}

static void
on_line (GObject *input, GAsyncResult *result, gpointer data)
{
  g_autofree char *line =
      g_data_input_stream_read_line_finish (G_DATA_INPUT_STREAM (input), result, NULL, NULL);
  g_auto (GStrv) words = NULL;

  if (line == NULL)
    return;
  words = g_strsplit (line, " ", 2);
  obey (words[0], words[1]);
  answer ();
  g_data_input_stream_read_line_async (G_DATA_INPUT_STREAM (input), G_PRIORITY_DEFAULT, NULL,
                                       on_line, NULL);
}

static void
on_activated (GtkApplication *application)
{
  g_autoptr (GInputStream) standard_input = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (GDataInputStream) input = g_data_input_stream_new (standard_input);

  probe.window = GTK_WIDGET (gtk_application_get_active_window (application));
  obey ("reset", NULL);
  g_timeout_add (TICK_MS, on_tick, NULL);
  g_data_input_stream_read_line_async (input, G_PRIORITY_DEFAULT, NULL, on_line, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (WeirApplication) application = NULL;

  weir_text_init ();
  weir_engine_prepare_process (NULL);
  application = weir_application_new ();
  g_signal_connect_after (application, "activate", G_CALLBACK (on_activated), NULL);
  return g_application_run (G_APPLICATION (application), argc, argv);
}
