#include "config.h"

#include "weir-history-page.h"

#include <glib/gi18n-lib.h>

#include "weir-report-page.h"
#include "weir-standing.h"
#include "weir-text.h"

static char *
dup_title (const WeirPastRun *run)
{
  g_autofree char *when = weir_report_page_describe_time (run->started);

  if (run->is_update)
    /* Translators: a noun, and a time like "today at 14:03" or "on 3 Feb 2026 at 14:03". */
    return g_strdup_printf (_ ("Update %s"), when);
  /* Translators: a noun, and a time like "today at 14:03" or "on 3 Feb 2026 at 14:03". */
  return g_strdup_printf (_ ("Download %s"), when);
}

static void
append_part (GString *text, const char *part)
{
  if (text->len > 0)
    g_string_append (text, " · ");
  g_string_append (text, part);
}

/* A conflict counts as a failure too, and an update has named it already. */
static void
append_results (GString *text, const WeirPastRun *run)
{
  gboolean has_changes = run->is_update && !run->was_stopped;
  guint named = has_changes ? run->changes.of[WEIR_FILE_OUTCOME_CONFLICT] : 0;
  guint failed = run->failed - MIN (run->failed, named);
  g_autofree char *counts =
      has_changes ? weir_standing_describe_changes (&run->changes)
                  : g_strdup_printf (ngettext ("%'u completed", "%'u completed", run->completed),
                                     run->completed);
  g_autofree char *size = g_format_size (run->bytes);
  g_autofree char *duration =
      weir_text_duration (MAX ((run->ended - run->started) / G_USEC_PER_SEC, 1));
  /* Translators: a size and a length of time. */
  g_autofree char *amount = g_strdup_printf (_ ("%s in %s"), size, duration);

  if (!run->is_complete)
    append_part (text, run->was_stopped ? _ ("Stopped") : _ ("Not complete"));
  append_part (text, counts);
  weir_text_append_count (text, ", ", ngettext ("%'u failed", "%'u failed", failed), failed);
  if (run->bytes > 0)
    append_part (text, amount);
}

static void
add_run (WeirReportPage *page, const WeirPastRun *run, gboolean is_under_way)
{
  g_autofree char *title = dup_title (run);
  g_autoptr (GString) text = g_string_new (NULL);
  WeirReportRow row = { .icon_name = "dialog-warning-symbolic", .tone = "warning" };

  if (run->is_complete)
    row = (WeirReportRow){ .icon_name = "object-select-symbolic", .tone = "success" };
  else if (run->ended == 0)
    row = (WeirReportRow){ .icon_name = "content-loading-symbolic", .tone = "dim-label" };
  else if (run->was_stopped)
    row = (WeirReportRow){ .icon_name = "media-playback-stop-symbolic", .tone = "dim-label" };

  if (run->ended != 0)
    append_results (text, run);
  else
    append_part (text, is_under_way ? _ ("Under way") : _ ("Still running, or was killed"));
  if (!run->in_window)
    append_part (text, _ ("by weir-cli"));
  row.title = title;
  row.subtitle = text->str;
  weir_report_page_add_row (page, &row);
}

/* A first download in the window is no history yet, since the list itself shows it. */
static void
show (WeirReportPage *page, gpointer result)
{
  GArray *runs = result;
  const WeirPastRun *latest = (const WeirPastRun *) runs->data;
  gboolean is_under_way =
      weir_workspace_get_progress (weir_report_page_get_workspace (page))->state != WEIR_RUN_IDLE;

  if (runs->len == 1 && latest->in_window && !latest->is_update)
    return;
  for (guint i = 0; i < runs->len; i++)
    add_run (page, &latest[i], is_under_way && i == 0 && latest->in_window);
}

GtkWidget *
weir_history_page_new (WeirWorkspace *workspace)
{
  static const WeirReportKind kind = { .query = weir_engine_load_runs_async,
                                       .free_result = (GDestroyNotify) g_array_unref,
                                       .show = show,
                                       .poll_seconds = 3 };

  return weir_report_page_new (&kind, _ ("History"), workspace);
}
