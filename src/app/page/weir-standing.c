#include "config.h"

#include "weir-standing.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

#define SEPARATOR " · "
/* An estimate is withheld if the running rows alone would now take this many times as long. */
#define MAX_SLOWDOWN 4

static WeirStanding
judge_run (const WeirProgress *progress)
{
  if (progress->purpose == WEIR_PURPOSE_MEASURE)
    return WEIR_STANDING_MEASURING;
  if (progress->running == 0 && (progress->waits->len > 0 || progress->offline))
    return WEIR_STANDING_WAITING;
  return progress->purpose == WEIR_PURPOSE_COMPARE ? WEIR_STANDING_CHECKING
                                                   : WEIR_STANDING_DOWNLOADING;
}

WeirStanding
weir_standing_judge (const WeirProgress *progress, gint64 up_to_date_at)
{
  if (progress->state == WEIR_RUN_RUNNING)
    return judge_run (progress);
  if (progress->state != WEIR_RUN_IDLE)
    return progress->state == WEIR_RUN_PAUSED ? WEIR_STANDING_PAUSED : WEIR_STANDING_STOPPING;
  if (progress->total == 0)
    return WEIR_STANDING_EMPTY;
  if (progress->interrupted > 0)
    return WEIR_STANDING_STOPPED;
  if (progress->waiting > 0)
    return WEIR_STANDING_READY;
  if (progress->failed > 0)
    return WEIR_STANDING_FAILED;
  return up_to_date_at > 0 ? WEIR_STANDING_UP_TO_DATE : WEIR_STANDING_FINISHED;
}

const char *
weir_standing_get_title (WeirStanding standing)
{
  static const char *const titles[] = {
    [WEIR_STANDING_EMPTY] = N_ ("Empty"),
    [WEIR_STANDING_READY] = N_ ("Ready to start"),
    [WEIR_STANDING_DOWNLOADING] = N_ ("Downloading"),
    [WEIR_STANDING_MEASURING] = N_ ("Measuring"),
    [WEIR_STANDING_CHECKING] = N_ ("Checking for updates"),
    [WEIR_STANDING_WAITING] = N_ ("Waiting"),
    [WEIR_STANDING_PAUSED] = N_ ("Paused"),
    [WEIR_STANDING_STOPPING] = N_ ("Stopping…"),
    [WEIR_STANDING_STOPPED] = N_ ("Stopped"),
    [WEIR_STANDING_FAILED] = N_ ("Finished"),
    [WEIR_STANDING_FINISHED] = N_ ("Finished"),
    [WEIR_STANDING_UP_TO_DATE] = N_ ("Up to date"),
  };

  return _ (titles[standing]);
}

guint
weir_standing_count_failures (const WeirProgress *progress)
{
  return progress->failed - MIN (progress->failed, progress->interrupted);
}

gboolean
weir_standing_can_start (const WeirProgress *progress)
{
  return progress->state == WEIR_RUN_PAUSED ||
         (progress->state == WEIR_RUN_IDLE && progress->waiting + progress->interrupted > 0);
}

gboolean
weir_standing_knows_total (const WeirProgress *progress)
{
  return progress->state != WEIR_RUN_IDLE || progress->sizes.saved_bytes == 0 ||
         progress->sizes.files >= progress->waiting;
}

/* Takes ownership of @part. */
static void
append (GString *text, char *part)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? SEPARATOR : "", part);
  g_free (part);
}

static char *
describe_bytes (const WeirSizes *sizes)
{
  g_autofree char *saved = g_format_size (sizes->saved_bytes);
  g_autofree char *whole = weir_sizes_format (sizes, sizes->saved_bytes + sizes->bytes);

  return g_strdup_printf (_ ("%s of %s"), saved, whole);
}

/* Nobody can tell when a host that has stopped answering will be back. The engine's estimate rests
 * on a long average of the speed, and is slow to notice that. */
static gboolean
knows_time_left (const WeirProgress *progress)
{
  gboolean receives = FALSE;
  gboolean rests = FALSE;
  double bytes_left = 0;

  for (guint i = 0; i < progress->activities->len; i++)
    {
      const WeirActivity *activity = &g_array_index (progress->activities, WeirActivity, i);

      receives |= activity->phase == WEIR_PHASE_RECEIVING;
      rests |= activity->phase == WEIR_PHASE_RESTING;
      if (activity->phase == WEIR_PHASE_RECEIVING)
        bytes_left += MAX (activity->length - activity->received, 0);
    }
  for (guint i = 0; i < progress->hosts->len; i++)
    rests |= g_array_index (progress->hosts, WeirHostStatus, i).rest_reason != NULL;
  return progress->time_left >= 0 && (receives || !rests) &&
         bytes_left / progress->speed <= MAX_SLOWDOWN * (progress->time_left + 1);
}

static void
append_pace (GString *text, const WeirProgress *progress)
{
  gboolean is_exact = progress->sizes.bytes > 0 && progress->sizes.unsized == 0;
  g_autofree char *duration = weir_text_duration (MAX (progress->time_left, 1));

  if (progress->speed < 1)
    return;
  append (text, weir_text_speed (progress->speed));
  if (knows_time_left (progress))
    append (text, g_strdup_printf (is_exact ? _ ("%s left") : _ ("about %s left"), duration));
}

char *
weir_standing_describe (const WeirProgress *progress, gboolean brief)
{
  WeirStanding standing = weir_standing_judge (progress, 0);
  guint failures = weir_standing_count_failures (progress);
  const WeirSizes *sizes = &progress->sizes;
  gboolean is_untouched = standing == WEIR_STANDING_READY && progress->waiting == progress->total;
  GString *text = g_string_new (NULL);

  if (is_untouched && sizes->bytes == 0)
    g_string_printf (text, ngettext ("%'u link", "%'u links", progress->total), progress->total);
  else if (standing == WEIR_STANDING_FINISHED)
    g_string_printf (text, ngettext ("%'u file", "%'u files", progress->done), progress->done);
  else if (!weir_standing_knows_total (progress))
    g_string_printf (text,
                     ngettext ("%'u file saved so far", "%'u files saved so far", progress->done),
                     progress->done);
  else if (!is_untouched && progress->total > 0)
    /* Translators: so many downloads are done, out of so many. */
    g_string_printf (text, _ ("%'u of %'u"), progress->done, progress->total);

  if (standing == WEIR_STANDING_FINISHED && sizes->saved_bytes > 0)
    append (text, g_format_size (sizes->saved_bytes));
  else if (standing == WEIR_STANDING_READY && sizes->bytes > 0)
    append (text, weir_sizes_describe (sizes));
  else if (sizes->bytes > 0 && progress->done + failures < progress->total &&
           !(brief && progress->state == WEIR_RUN_RUNNING))
    append (text, describe_bytes (sizes));

  weir_text_append_count (text, SEPARATOR, ngettext ("%'u failed", "%'u failed", failures),
                          failures);
  if (standing == WEIR_STANDING_DOWNLOADING)
    append_pace (text, progress);
  return g_string_free (text, FALSE);
}

char *
weir_standing_describe_changes (const WeirChanges *changes)
{
  guint new = changes->of[WEIR_FILE_OUTCOME_NEW];
  guint changed = changes->of[WEIR_FILE_OUTCOME_CHANGED];
  guint gone = changes->of[WEIR_FILE_OUTCOME_GONE];
  guint unchanged = changes->of[WEIR_FILE_OUTCOME_UNCHANGED];
  guint edited = changes->of[WEIR_FILE_OUTCOME_EDITED];
  guint conflicts = changes->of[WEIR_FILE_OUTCOME_CONFLICT];
  guint missing = changes->of[WEIR_FILE_OUTCOME_MISSING];
  guint unchecked = changes->of[WEIR_FILE_OUTCOME_UNCHECKED];
  const struct
  {
    const char *format;
    guint count;
  } parts[] = {
    { ngettext ("%'u new", "%'u new", new), new },
    { ngettext ("%'u changed", "%'u changed", changed), changed },
    { ngettext ("%'u gone", "%'u gone", gone), gone },
    { ngettext ("%'u unchanged", "%'u unchanged", unchanged), unchanged },
    { ngettext ("%'u edited", "%'u edited", edited), edited },
    { ngettext ("%'u conflict", "%'u conflicts", conflicts), conflicts },
    { ngettext ("%'u was missing", "%'u were missing", missing), missing },
    { ngettext ("%'u not checked", "%'u not checked", unchecked), unchecked },
    { ngettext ("%'u gone file was removed", "%'u gone files were removed", changes->removed),
      changes->removed },
  };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    weir_text_append_count (text, text->len > 0 ? ", " : "", parts[i].format, parts[i].count);
  if (text->len == 0)
    g_string_assign (text, _ ("No files"));
  return g_string_free (text, FALSE);
}

char *
weir_standing_describe_conflicts (const WeirProgress *progress, guint conflicts)
{
  guint failures = weir_standing_count_failures (progress);
  guint others = failures - MIN (failures, conflicts);
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%'u conflict to settle", "%'u conflicts to settle", conflicts),
                   conflicts);
  weir_text_append_count (text, SEPARATOR, ngettext ("%'u failed", "%'u failed", others), others);
  return g_string_free (text, FALSE);
}

/* The text never says "today", because an idle window has no timer to correct it at midnight. */
char *
weir_standing_format_time (gint64 time)
{
  g_autoptr (GDateTime) then = g_date_time_new_from_unix_local (time);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();

  if (then == NULL)
    return g_strdup ("");
  if (g_date_time_get_year (then) != g_date_time_get_year (now))
    /* Translators: a date for g_date_time_format(), such as "31 Dec 2025". */
    return g_date_time_format (then, _ ("%-d %b %Y"));
  /* Translators: a date and a time for g_date_time_format(), such as "31 Dec, 14:03". */
  return g_date_time_format (then, _ ("%-d %b, %H:%M"));
}

gint64
weir_standing_date_run (const WeirSummary *summary, guint total, gint64 before, gint64 now)
{
  const guint *found = summary->findings.changes.of;
  /* The server may have changed while the run went on, so the run vouches only for its start. */
  gint64 start = now - summary->elapsed / G_TIME_SPAN_SECOND;

  if (!weir_purpose_seeks_changes (summary->purpose))
    return summary->is_complete && total > 0 && summary->completed == total ? start : before;
  if (summary->purpose == WEIR_PURPOSE_UPDATE)
    return summary->is_complete ? start : 0;
  if (!summary->has_findings)
    return before;
  return summary->is_complete && found[WEIR_FILE_OUTCOME_NEW] + found[WEIR_FILE_OUTCOME_CHANGED] +
                                         found[WEIR_FILE_OUTCOME_MISSING] ==
                                     0
             ? start
             : 0;
}
