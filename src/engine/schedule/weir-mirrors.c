#include "weir-mirrors.h"

#include <string.h>

/* With the file's own link, each has a bit in WeirJob.failed_links. */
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

char *
weir_mirrors_dup_url (const WeirJob *job)
{
  return weir_mirrors_dup_link (job, job->link);
}

static char *
dup_host_name (const WeirJob *job, guint link)
{
  g_autofree char *url = weir_mirrors_dup_link (job, link);

  return weir_host_dup_name (url);
}

/* Returns when its host opens. */
static gint64
choose (const WeirJob *job, WeirFeeder *feeder, gint64 now, guint *best)
{
  guint n_links = weir_mirrors_count (job) + 1;
  gint64 soonest = WEIR_NEVER;
  gboolean found = FALSE;

  *best = job->link;
  for (guint i = 0; i < n_links && soonest > now; i++)
    {
      guint link = (job->home->best_mirror + i) % n_links;
      g_autofree char *name = dup_host_name (job, link);
      const WeirHost *host = weir_feeder_find_host (feeder, name);
      gint64 opening = host != NULL ? weir_host_get_opening (host, now) : now;

      if ((job->failed_links >> link & 1) || (found && opening >= soonest))
        continue;
      found = TRUE;
      soonest = opening;
      *best = link;
    }
  return soonest;
}

gboolean
weir_mirrors_has_open_link (const WeirJob *job, WeirFeeder *feeder, gint64 now)
{
  guint link;

  return choose (job, feeder, now, &link) <= now;
}

void
weir_mirrors_route (WeirJob *job, WeirJobs *jobs, WeirFeeder *feeder, gint64 now)
{
  g_autofree char *name = NULL;
  WeirHost *before = job->host;

  if (job->file->links.mirrors == NULL)
    return;

  choose (job, feeder, now, &job->link);
  name = dup_host_name (job, job->link);
  if (g_str_equal (name, before->name))
    return;

  weir_jobs_move (jobs, job, weir_feeder_ensure_host (feeder, name));
  weir_feeder_note_change (feeder, before);
}

void
weir_mirrors_route_all (WeirHost *host, WeirJobs *jobs, WeirFeeder *feeder, gint64 now)
{
  g_autoptr (GPtrArray) waiting = weir_jobs_list_waiting (jobs, host);

  /* The suspects come first, and wait for this host's verdict. */
  for (guint i = host->suspects.length; i < waiting->len; i++)
    weir_mirrors_route (waiting->pdata[i], jobs, feeder, now);
}
