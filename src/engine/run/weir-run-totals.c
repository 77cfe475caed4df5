#include "config.h"

#include "weir-run-totals.h"

#include <glib/gi18n-lib.h>

#include "weir-file-notes.h"
#include "weir-source.h"
#include "weir-zip-link.h"

#define STEADY_MEMORY 10.0

void
weir_run_totals_start (WeirRunTotals *totals, gint64 now)
{
  *totals = (WeirRunTotals){ .summary = totals->summary,
                             .started = now,
                             .ended = totals->ended,
                             .speed = { .since = now },
                             .steady_speed = { .since = now },
                             .saved_before = totals->ended.saved_bytes };
}

void
weir_run_totals_receive (WeirRunTotals *totals, gsize bytes)
{
  totals->speed.bytes += bytes;
  totals->steady_speed.bytes += bytes;
  totals->summary.bytes += bytes;
}

WeirEvent *
weir_run_totals_conclude (WeirRunTotals *totals, const WeirFile *file)
{
  WeirEvent *event = weir_event_new_for_file (file);
  WeirSummary *summary = &totals->summary;

  event->is_source = event->kind == WEIR_EVENT_COMPLETED && file->expected.source == 0 &&
                     !(file->flags & WEIR_FILE_IS_DATA) &&
                     weir_source_is_evident (file->last.final_url != NULL ? file->last.final_url
                                                                          : file->links.url);
  summary->completed += event->kind == WEIR_EVENT_COMPLETED;
  summary->skipped += event->kind == WEIR_EVENT_SKIPPED;
  summary->cancelled += event->kind == WEIR_EVENT_CANCELLED;
  summary->failed += weir_state_is_failure (file->state);
  summary->conflicts += file->state == WEIR_STATE_FAILED && file->cause == WEIR_CAUSE_CONFLICT;
  summary->rejected += file->state == WEIR_STATE_FAILED && file->cause == WEIR_CAUSE_OTHER &&
                       (file->last.status == 400 || weir_zip_link_find (file->links.url) != NULL);
  summary->verified += event->path != NULL && weir_file_get_check (file) == WEIR_CHECK_CHECKSUM;
  summary->checked += event->kind == WEIR_EVENT_COMPLETED && file->saved.checksum != NULL;
  totals->ended.saved_bytes += MAX (event->bytes, 0);
  totals->ended.bytes += file->expected.size;
  totals->ended.files += file->expected.listing == NULL;
  totals->ended.unsized += weir_file_is_unsized (file);
  return event;
}

WeirEvent *
weir_run_totals_keep (WeirRunTotals *totals, const WeirFile *file)
{
  WeirEvent *event = weir_event_new_about (WEIR_EVENT_SKIPPED, file,
                                           file->flags & WEIR_FILE_EDITED
                                               ? _ ("already downloaded, and changed on disk since")
                                               : _ ("unchanged on the server"));
  WeirFile saved = *file;

  saved.state = WEIR_STATE_DONE;
  event->checked = weir_check_get_name (weir_file_get_check (&saved));
  totals->summary.skipped++;
  return event;
}

/* Files that have not told their length are taken to be like those that have. */
static gint64
estimate_time_left (const WeirRunTotals *totals, const WeirProgress *progress, double speed)
{
  double known_bytes = totals->ended.saved_bytes - totals->saved_before;
  guint n_known = totals->summary.completed;
  guint n_unknown = progress->waiting;
  double left = 0;

  if (speed >= 1 && progress->sizes.bytes > 0 && progress->sizes.unsized == 0)
    return (gint64) MIN (progress->sizes.bytes / speed + 0.5, G_MAXINT);

  for (guint i = 0; i < progress->running; i++)
    {
      const WeirActivity *activity = &g_array_index (progress->activities, WeirActivity, i);

      n_unknown += activity->length < 0;
      if (activity->length < 0)
        continue;
      n_known++;
      known_bytes += activity->length;
      left += activity->length - activity->received;
    }

  if (speed < 1 || n_known == 0)
    return -1;
  return (gint64) MIN ((left + n_unknown * known_bytes / n_known) / speed + 0.5, G_MAXINT);
}

void
weir_run_totals_describe (WeirRunTotals *totals,
                          WeirProgress *progress,
                          gint64 longest_rest,
                          gint64 now)
{
  double speed = weir_speed_average_update (&totals->speed, now, WEIR_SPEED_MEMORY);
  gboolean stalled = progress->running == 0 && longest_rest > 0;
  double steady;

  /* A wait says nothing about the speed that will follow it. */
  if (stalled && totals->steady_speed.bytes == 0)
    totals->steady_speed.since = now;
  steady = weir_speed_average_update (&totals->steady_speed, now, STEADY_MEMORY);

  progress->bytes = totals->summary.bytes;
  if (progress->state != WEIR_RUN_RUNNING)
    return;

  progress->speed = speed;
  if (now - totals->started >= G_TIME_SPAN_SECOND)
    progress->time_left = estimate_time_left (totals, progress, steady);
  if (progress->time_left >= 0)
    progress->time_left = MAX (progress->time_left,
                               longest_rest / G_USEC_PER_SEC + (stalled ? progress->time_left : 0));
}

gboolean
weir_run_totals_is_complete (const WeirRunTotals *totals, WeirCounts counts)
{
  const WeirSummary *summary = &totals->summary;
  const guint *found = summary->findings.changes.of;

  if (weir_purpose_seeks_changes (summary->purpose) &&
      (!summary->has_findings || summary->findings.changes.unremoved > 0 ||
       found[WEIR_FILE_OUTCOME_CONFLICT] + found[WEIR_FILE_OUTCOME_UNCHECKED] > 0))
    return FALSE;
  return summary->ending == WEIR_ENDING_FINISHED && summary->stale == 0 &&
         counts.of[WEIR_GROUP_WAITING] + counts.of[WEIR_GROUP_FAILED] == 0;
}
