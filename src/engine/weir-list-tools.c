#include "weir-list-tools.h"

static void
announce (gpointer data)
{
  WeirListTools *tools = data;

  g_atomic_int_set (&tools->is_announcing, FALSE);
  tools->on_change (tools, WEIR_CHANGE_LIST);
}

void
weir_list_tools_announce_rows (WeirListTools *tools)
{
  if (g_atomic_int_compare_and_exchange (&tools->is_announcing, FALSE, TRUE))
    weir_mailbox_post (tools->home, announce, tools);
}

void
weir_list_tools_count_report (WeirListTools *tools, const WeirImportReport *report)
{
  if (report->renewed > 0)
    tools->on_change (tools, WEIR_CHANGE_LINKS);
  tools->totals.summary.completed -=
      MIN (report->late.completed_wrongly, tools->totals.summary.completed);
  tools->totals.summary.skipped -=
      MIN (report->late.skipped_wrongly, tools->totals.summary.skipped);
  tools->totals.summary.checked += report->late.checked;
  if (tools->mode == WEIR_ENGINE_BATCH)
    {
      tools->totals.summary.skipped += report->already_there;
      tools->totals.summary.verified += report->verified;
      tools->totals.summary.stale += report->stale;
      tools->totals.summary.failed += report->conflicts;
      tools->totals.summary.conflicts += report->conflicts;
    }
}
