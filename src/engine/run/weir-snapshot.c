#include "config.h"

#include "weir-snapshot.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

#define MAX_RESTING_ROWS 1000
#define MAX_HOSTS 500
#define MAX_WAITS 100

/* A shorter wait would be over before the user could read about it. */
#define SHORTEST_WAIT (1500 * G_TIME_SPAN_MILLISECOND)

static void
add_host (WeirProgress *progress, WeirHostQueue *queue, guint limit, gint64 now)
{
  WeirHostStanding standing = weir_host_queue_get_standing (queue);
  double speed = weir_speed_average_update (&queue->speed, now, WEIR_SPEED_MEMORY);
  WeirHostStatus status = { .name = g_strdup (queue->host->name),
                            .running = queue->n_running,
                            .speed = queue->n_jobs + queue->n_running > 0 &&
                                             progress->state == WEIR_RUN_RUNNING
                                         ? speed
                                         : 0,
                            .errors = standing.n_errors };

  if (queue->host->limit != limit)
    {
      status.limit = queue->host->limit;
      status.limit_reason = g_strdup (queue->host->limit_reason);
    }

  if (standing.login_origin != NULL)
    status.rest_reason = g_strdup (_ ("sign-in needed"));
  else if (standing.rest_until > now || standing.is_down)
    {
      status.rest_reason = g_strdup (standing.rest_reason);
      status.rest_until = standing.is_offline || standing.rest_until <= now
                              ? 0
                              : standing.rest_until - now + g_get_real_time ();
    }

  progress->offline |= standing.is_offline;
  g_array_append_val (progress->hosts, status);
}

static void
add_hosts (WeirProgress *progress, WeirFeeder *feeder, guint limit, gint64 now)
{
  for (WeirHosts kind = WEIR_HOSTS_TRIED; kind & WEIR_HOSTS_ALL; kind <<= 1)
    {
      g_autoptr (GPtrArray) hosts =
          weir_feeder_list_hosts (feeder, kind, MAX_HOSTS - progress->hosts->len);

      for (guint i = 0; i < hosts->len; i++)
        if (((WeirHostQueue *) hosts->pdata[i])->host->name[0] != '\0')
          add_host (progress, hosts->pdata[i], limit, now);
    }
}

static void
add_jobs (WeirProgress *progress, WeirJobs *all, WeirJobSet which, gint64 now)
{
  WeirSizes told = { 0 };
  g_autoptr (GPtrArray) jobs = weir_jobs_list (all, which, MAX_RESTING_ROWS);

  for (guint i = 0; i < jobs->len; i++)
    {
      const WeirJob *job = jobs->pdata[i];
      WeirActivity activity = { .id = job->file->id, .phase = WEIR_PHASE_RESTING };

      if (job->attempt != NULL)
        weir_attempt_describe (job->attempt, &activity);
      else
        {
          activity.received = weir_partial_get_size (&job->file->partial);
          activity.length = job->file->partial.length;
          activity.reason = g_strdup (job->rest_reason);
          activity.until = MAX (job->rest_until, job->queue->told_rest) - now + g_get_real_time ();
        }

      if (job->attempt != NULL)
        {
          progress->sizes.bytes -= MIN (
              progress->sizes.bytes, (guint64) MIN (activity.received, job->file->expected.size));
          progress->sizes.saved_bytes += activity.received;
          if (activity.length >= 0 && weir_file_is_unsized (job->file))
            {
              told.files++;
              told.bytes += MAX (activity.length - activity.received, 0);
            }
        }
      if (progress->state != WEIR_RUN_RUNNING)
        activity.speed = 0;
      g_array_append_val (progress->activities, activity);
    }

  /* Once the last files without a size are under way, their replies have given the total. */
  if (told.files > 0 && told.files == progress->sizes.unsized)
    {
      progress->sizes.unsized = 0;
      progress->sizes.bytes += told.bytes;
    }
}

static void
add_wait (
    WeirProgress *progress, WeirHostQueue *queue, const char *reason, gint64 wait, gint64 left)
{
  gint64 time = g_get_real_time ();
  WeirWait entry = { .host = g_strdup (queue->host->name),
                     .reason = weir_text_printable (reason),
                     .until = time + MAX (wait, 0),
                     .gives_up = left > wait ? time + left : 0 };

  g_array_append_val (progress->waits, entry);
}

/* Once a wait has been shown, it stays shown until it ends. */
static void
add_host_wait (WeirProgress *progress, WeirHostQueue *queue, const WeirOptions *options, gint64 now)
{
  WeirHostStanding standing = weir_host_queue_get_standing (queue);
  gboolean down = standing.is_down;
  gint64 wait = standing.rest_until - now;

  queue->wait_is_shown = (wait > 0 && queue->wait_is_shown) || wait > SHORTEST_WAIT ||
                         (down && standing.rounds_down > 1);
  if (queue->wait_is_shown && !standing.is_offline &&
      weir_jobs_get_facts (queue, NULL).n_waiting > 0 && progress->waits->len < MAX_WAITS)
    add_wait (progress, queue, standing.rest_reason, wait,
              down ? standing.down_since + options->patience - now : G_MININT64);
}

/* If only a file that was told to wait holds up the run, adds that wait and returns its length.
 * Otherwise returns 0. */
static gint64
add_file_wait (WeirProgress *progress, WeirJobs *all, gint64 now)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (all, WEIR_JOBS_RESTING, 1);
  const WeirJob *job = jobs->len > 0 ? jobs->pdata[0] : NULL;

  if (job == NULL || !job->was_told_to_wait || job->rest_reason == NULL ||
      progress->waits->len + progress->running > 0)
    return 0;

  add_wait (progress, job->queue, job->rest_reason, job->rest_until - now, G_MININT64);
  return job->rest_until - now;
}

void
weir_snapshot_take (WeirProgress *progress,
                    WeirListTools *tools,
                    WeirJobs *jobs,
                    WeirFeeder *feeder)
{
  const WeirOptions *options = tools->options;
  gint64 now = weir_list_tools_now (tools);
  g_autoptr (GPtrArray) busy = weir_feeder_list_hosts (feeder, WEIR_HOSTS_BUSY, G_MAXUINT);
  gint64 rest_until = now;
  guint limit = options->jobs;
  guint chosen = 0;

  for (guint i = 0; i < busy->len; i++)
    {
      WeirHostQueue *queue = busy->pdata[i];

      if (progress->state == WEIR_RUN_RUNNING)
        add_host_wait (progress, queue, options, now);
      rest_until = MAX (rest_until, queue->told_rest);
      chosen = MIN (chosen + queue->host->limit, WEIR_MAX_JOBS);
    }
  progress->limit = chosen > 0 ? chosen : WEIR_DEFAULT_JOBS;
  if (limit != WEIR_JOBS_AUTO)
    progress->limit = limit;

  /* A row counts as done from just before its rename, a moment before it leaves its slot. */
  add_jobs (progress, jobs, WEIR_JOBS_RUNNING, now);
  progress->running = MIN (progress->activities->len, progress->waiting);
  progress->waiting -= progress->running;
  if (progress->state == WEIR_RUN_RUNNING)
    rest_until = MAX (rest_until, now + add_file_wait (progress, jobs, now));
  weir_run_totals_describe (&tools->totals, progress, rest_until - now, now);

  if (tools->mode == WEIR_ENGINE_INTERACTIVE)
    {
      add_jobs (progress, jobs, WEIR_JOBS_RESTING, now);
      add_hosts (progress, feeder, limit, now);
    }
}

void
weir_snapshot_keep_hosts (GArray **hosts, WeirListTools *tools, WeirFeeder *feeder)
{
  g_autoptr (WeirProgress) ended = weir_progress_new ();

  add_hosts (ended, feeder, tools->options->jobs, weir_list_tools_now (tools));
  if (ended->hosts->len == 0)
    return;

  for (guint i = 0; i < ended->hosts->len; i++)
    g_clear_pointer (&g_array_index (ended->hosts, WeirHostStatus, i).rest_reason, g_free);
  g_clear_pointer (hosts, g_array_unref);
  *hosts = g_array_ref (ended->hosts);
}
