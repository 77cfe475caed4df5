#include "config.h"

#include "weir-snapshot.h"

#include <glib/gi18n-lib.h>

#define MAX_RESTING_ROWS 1000
#define MAX_HOSTS 500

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
  else if (host->rest_until > now)
    {
      status.rest_reason = g_strdup (host->rest_reason);
      status.rest_until = host->offline ? 0 : host->rest_until - now + g_get_real_time ();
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

      if (progress->state != WEIR_RUN_RUNNING)
        activity.speed = 0;
      g_array_append_val (progress->activities, activity);
    }
}

void
weir_snapshot_take (WeirProgress *progress,
                    WeirJobs *jobs,
                    WeirFeeder *feeder,
                    WeirRunTotals *totals,
                    guint limit,
                    gboolean detail,
                    gint64 now)
{
  g_autoptr (GPtrArray) busy = weir_feeder_list_hosts (feeder, WEIR_HOSTS_BUSY, G_MAXUINT);
  gint64 rest_until = now;
  guint chosen = 0;

  for (guint i = 0; i < busy->len; i++)
    {
      const WeirHost *host = busy->pdata[i];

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
  weir_run_totals_describe (totals, progress, rest_until - now, now);

  if (detail)
    {
      add_jobs (progress, jobs, WEIR_JOBS_RESTING, now);
      add_hosts (progress, feeder, limit, now);
    }
}
