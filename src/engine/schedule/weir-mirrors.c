#include "weir-mirrors.h"

#include "weir-url.h"

#include <string.h>

/* Each mirror and the file's own link need a bit in WeirJob.failed_links. */
#define MAX_MIRRORS 63

guint
weir_mirrors_count (const WeirJob *job)
{
  guint count = 0;

  for (const char *rest = job->file->links.mirrors; rest != NULL; rest = strchr (rest + 1, '\t'))
    count++;
  return MIN (count, MAX_MIRRORS);
}

char *
weir_mirrors_dup_link (const WeirJob *job, guint link)
{
  const char *rest = job->file->links.mirrors;

  if (link == 0)
    return g_strdup (job->file->links.url);
  while (--link > 0)
    rest += strcspn (rest, "\t") + 1;
  return g_strndup (rest, strcspn (rest, "\t"));
}

static char *
dup_host_name (const WeirJob *job, guint link)
{
  g_autofree char *url = weir_mirrors_dup_link (job, link);

  return weir_url_dup_host (url);
}

static gint64
measure_wait (const WeirHostQueue *queue)
{
  WeirHostStanding standing = weir_host_queue_get_standing (queue);

  return standing.given_up != NULL
             ? WEIR_NEVER
             : MAX (standing.rest_until - weir_list_tools_now (queue->tools), 0);
}

/* Returns how long it is until the host of the @best link opens. */
static gint64
choose (const WeirJob *job, WeirFeeder *feeder, guint *best)
{
  guint n_links = weir_mirrors_count (job) + 1;
  gint64 soonest = WEIR_NEVER;
  gboolean found = FALSE;

  *best = job->link;
  for (guint i = 0; i < n_links && soonest > 0; i++)
    {
      guint link = (job->home->best_mirror + i) % n_links;
      g_autofree char *name = dup_host_name (job, link);
      const WeirHostQueue *queue = weir_feeder_find_host (feeder, name);
      gint64 opening = queue != NULL ? measure_wait (queue) : 0;

      if ((job->failed_links >> link & 1) || (found && opening >= soonest))
        continue;
      found = TRUE;
      soonest = opening;
      *best = link;
    }
  return soonest;
}

gboolean
weir_mirrors_has_open_link (const WeirJob *job, WeirFeeder *feeder)
{
  guint link;

  return choose (job, feeder, &link) == 0;
}

void
weir_mirrors_route (WeirJob *job, WeirFeeder *feeder)
{
  g_autofree char *name = NULL;
  WeirHostQueue *before = job->queue;

  if (job->file->links.mirrors == NULL)
    return;

  choose (job, feeder, &job->link);
  name = dup_host_name (job, job->link);
  if (g_str_equal (name, before->host->name))
    return;

  weir_jobs_move (job, weir_feeder_ensure_host (feeder, name));
  weir_feeder_note_change (feeder, before);
}

void
weir_mirrors_route_all (WeirHostQueue *queue, WeirJobs *jobs, WeirFeeder *feeder)
{
  g_autoptr (GPtrArray) waiting = weir_jobs_list_waiting (jobs, queue);

  /* The held failures come first in the array, and wait for this host's verdict. */
  for (guint i = queue->held.length; i < waiting->len; i++)
    weir_mirrors_route (waiting->pdata[i], feeder);
}
