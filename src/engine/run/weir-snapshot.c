#include "config.h"

#include "weir-snapshot.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

#define MAX_RESTING_ROWS 1000
#define MAX_HOSTS 500
#define MAX_WAITS 100

/* A shorter wait is over before it can be read about. */
#define SHORTEST_WAIT (1500 * G_TIME_SPAN_MILLISECOND)

static void
add_host (WeirProgress *progress, WeirHost *host, guint limit, gint64 now)
{
  double speed = weir_speed_average_update (&host->speed, now, WEIR_SPEED_MEMORY);
  WeirHostStatus status = { .name = g_strdup (host->name),
                            .running = weir_throttle_key_get_running (host->key),
                            .speed =
                                host->n_jobs > 0 && progress->state == WEIR_RUN_RUNNING ? speed : 0,
                            .errors = host->errors };

  if (weir_host_limit_get (host->limit) != limit)
    {
      status.limit = weir_host_limit_get (host->limit);
      status.limit_reason = g_strdup (weir_host_limit_get_reason (host->limit));
    }

  if (host->login_origin != NULL)
    status.rest_reason = g_strdup (_ ("sign-in needed"));
  else if (host->rest_until > now || weir_patience_is_down (&host->patience))
    {
      status.rest_reason = g_strdup (host->rest_reason);
      status.rest_until = host->offline || host->rest_until <= now
                              ? 0
                              : host->rest_until - now + g_get_real_time ();
    }

  progress->offline |= host->offline;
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
        if (((WeirHost *) hosts->pdata[i])->name[0] != '\0')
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
          activity.until = MAX (job->rest_until, job->host->rest_until) - now + g_get_real_time ();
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
add_wait (WeirProgress *progress, WeirHost *host, const char *reason, gint64 wait, gint64 left)
{
  gint64 time = g_get_real_time ();
  WeirWait entry = { g_strdup (host->name), weir_text_printable (reason), time + MAX (wait, 0),
                     left > wait ? time + left : 0 };

  g_array_append_val (progress->waits, entry);
}

/* Once a wait has been told of, it is until it ends. */
static void
add_host_wait (WeirProgress *progress, WeirHost *host, const WeirOptions *options, gint64 now)
{
  gboolean down = weir_patience_is_down (&host->patience);
  gint64 wait = host->rest_until - now;

  host->wait_told =
      (wait > 0 && host->wait_told) || wait > SHORTEST_WAIT || (down && host->patience.rounds > 1);
  if (host->wait_told && !host->offline &&
      host->n_jobs > weir_throttle_key_get_running (host->key) && progress->waits->len < MAX_WAITS)
    add_wait (progress, host, host->rest_reason, wait,
              down ? host->patience.since + options->patience - now : G_MININT64);
}

/* Returns how long the wait is, if all that holds the run up is a file that was told to wait. */
static gint64
add_file_wait (WeirProgress *progress, WeirJobs *all, gint64 now)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (all, WEIR_JOBS_RESTING, 1);
  const WeirJob *job = jobs->len > 0 ? jobs->pdata[0] : NULL;

  if (job == NULL || !job->was_told_to_wait || job->rest_reason == NULL ||
      progress->waits->len + progress->running > 0)
    return 0;

  add_wait (progress, job->host, job->rest_reason, job->rest_until - now, G_MININT64);
  return job->rest_until - now;
}

void
weir_snapshot_take (WeirProgress *progress,
                    WeirJobs *jobs,
                    WeirFeeder *feeder,
                    WeirRunTotals *totals,
                    const WeirOptions *options,
                    gboolean detail,
                    gint64 now)
{
  g_autoptr (GPtrArray) busy = weir_feeder_list_hosts (feeder, WEIR_HOSTS_BUSY, G_MAXUINT);
  gint64 rest_until = now;
  guint limit = options->jobs;
  guint chosen = 0;

  for (guint i = 0; i < busy->len; i++)
    {
      WeirHost *host = busy->pdata[i];

      if (progress->state == WEIR_RUN_RUNNING)
        add_host_wait (progress, host, options, now);
      rest_until = MAX (rest_until, host->rest_until);
      chosen = MIN (chosen + weir_host_limit_get (host->limit), WEIR_MAX_JOBS);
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
  weir_run_totals_describe (totals, progress, rest_until - now, now);

  if (detail)
    {
      add_jobs (progress, jobs, WEIR_JOBS_RESTING, now);
      add_hosts (progress, feeder, limit, now);
    }
}

void
weir_snapshot_keep_hosts (GArray **hosts,
                          WeirFeeder *feeder,
                          const WeirOptions *options,
                          gint64 now)
{
  g_autoptr (WeirProgress) ended = weir_progress_new ();

  add_hosts (ended, feeder, options->jobs, now);
  if (ended->hosts->len == 0)
    return;

  for (guint i = 0; i < ended->hosts->len; i++)
    g_clear_pointer (&g_array_index (ended->hosts, WeirHostStatus, i).rest_reason, g_free);
  g_clear_pointer (hosts, g_array_unref);
  *hosts = g_array_ref (ended->hosts);
}
