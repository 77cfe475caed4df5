#include "weir-jobs.h"

#include "weir-text.h"

/* A host whose URLs all fail must not fill memory with rows that wait for another attempt. */
#define MAX_RETRYING 1000

/* Pages wait in the same line as those. */
#define MAX_PAGES (MAX_RETRYING * 3 / 4)

struct _WeirJobs
{
  WeirClock *clock; /* Borrowed, as is the next. */
  GRand *random;
  gpointer owner;
  GQueue sets[WEIR_JOBS_ALL + 1];
  guint n_pages;
};

typedef struct
{
  WeirJob job;
  GList link_in_all;
  GList link;
  GQueue *line;     /* Borrowed; nullable. */
  WeirAlarm *alarm; /* Owned while it rests. */
} Entry;

static void
move (WeirJob *job, GQueue *line)
{
  Entry *entry = (Entry *) job;

  if (job->host != job->home)
    job->home->n_lent_fresh += (line == &job->host->fresh) - (entry->line == &job->host->fresh);
  if (entry->line != NULL)
    g_queue_unlink (entry->line, &entry->link);
  if (line != NULL)
    g_queue_push_tail_link (line, &entry->link);
  entry->line = line;
  g_clear_pointer (&entry->alarm, weir_alarm_free);
}

WeirJob *
weir_jobs_add (WeirJobs *self, WeirHost *host, WeirFile *file, gboolean sample)
{
  Entry *entry = g_new0 (Entry, 1);
  gboolean is_page = file->expected.page != NULL;

  entry->job = (WeirJob){ file, host, host, .owner = self->owner };
  entry->link.data = entry->link_in_all.data = entry;
  entry->line =
      !sample && ((is_page && self->n_pages < MAX_PAGES) || (file->flags & WEIR_FILE_NEXT))
          ? &host->due
          : &host->fresh;
  self->n_pages += is_page;
  g_queue_push_tail_link (&self->sets[WEIR_JOBS_ALL], &entry->link_in_all);
  g_queue_push_nth_link (entry->line, sample ? 0 : -1, &entry->link);

  host->n_jobs++;
  host->n_samples += sample;
  weir_throttle_key_offer (host->key);
  return &entry->job;
}

WeirFile *
weir_jobs_remove (WeirJobs *self, WeirJob *job)
{
  g_autofree Entry *entry = (Entry *) job;

  move (job, NULL);
  g_queue_unlink (&self->sets[WEIR_JOBS_ALL], &entry->link_in_all);
  g_free (job->rest_reason);
  g_clear_error (&job->error);
  self->n_pages -= job->file->expected.page != NULL;
  job->host->n_jobs--;
  job->home->n_lent -= job->host != job->home;

  /* Fresh rows may have been kept back while too many were retrying. */
  if (job->host->fresh.length > 0)
    weir_throttle_key_offer (job->host->key);
  return job->file;
}

/* Bad URLs come in blocks, so only rows from all over the list can show that the fault is the
 * host's. The feeder puts such rows first. */
static WeirJob *
pick_sample (WeirJobs *self, WeirHost *host)
{
  host->health.samples++;
  if (host->n_samples == 0)
    return g_queue_peek_nth (&host->fresh,
                             g_rand_int_range (self->random, 0, (gint32) host->fresh.length));

  host->n_samples--;
  return g_queue_peek_head (&host->fresh);
}

WeirJob *
weir_jobs_take (WeirJobs *self, WeirHost *host)
{
  guint n_retrying = host->n_jobs - host->fresh.length - weir_throttle_key_get_running (host->key);
  gboolean has_fresh = host->fresh.length > 0 && n_retrying < MAX_RETRYING;
  WeirJob *job = g_queue_peek_head (&host->due);

  if (has_fresh && weir_host_is_in_doubt (host))
    job = pick_sample (self, host);
  else if (has_fresh && (job == NULL || host->page_went_last))
    job = g_queue_peek_head (&host->fresh);

  /* Pages and files take turns, so that downloads begin early and the total is soon known. */
  host->page_went_last = job != NULL && job->file->expected.page != NULL;
  if (job != NULL)
    move (job, &self->sets[WEIR_JOBS_RUNNING]);
  return job;
}

void
weir_jobs_take_suspect (WeirJobs *self, WeirJob *job)
{
  move (job, &self->sets[WEIR_JOBS_RUNNING]);
}

void
weir_jobs_put_next (WeirJobs *self, WeirJob *job)
{
  /* A running attempt reads the file on other threads, so its flags change when that has ended. */
  job->was_put_next = job->attempt != NULL;
  if (job->attempt == NULL)
    job->file->flags |= WEIR_FILE_NEXT;
  if (((Entry *) job)->line == &job->host->fresh)
    move (job, &job->host->due);
}

void
weir_jobs_hold_back (WeirJobs *self, WeirJob *job)
{
  move (job, &job->host->suspects);
}

void
weir_jobs_move (WeirJobs *self, WeirJob *job, WeirHost *host)
{
  GQueue *line = ((Entry *) job)->line;
  gboolean fresh = line == &job->host->fresh;
  gboolean in_line = fresh || line == &job->host->due;

  if (in_line)
    move (job, NULL);
  job->home->n_lent += (host != job->home) - (job->host != job->home);
  job->host->n_jobs--;
  job->host = host;
  host->n_jobs++;
  if (in_line)
    move (job, fresh ? &host->fresh : &host->due);
  weir_throttle_key_offer (host->key);
}

void
weir_jobs_end_attempt (WeirJobs *self, WeirJob *job)
{
  move (job, NULL);
}

static void
become_due (gpointer user_data)
{
  WeirJob *job = user_data;

  move (job, &job->host->due);
  weir_throttle_key_offer (job->host->key);
}

void
weir_jobs_try_again (WeirJobs *self, WeirJob *job, gint64 wait, const char *reason)
{
  Entry *entry = (Entry *) job;

  g_free (job->rest_reason);
  job->rest_reason = reason != NULL ? weir_text_printable (reason) : NULL;
  job->rest_until = weir_clock_get_time (self->clock) + wait;
  if (wait == 0)
    {
      become_due (job);
      return;
    }

  move (job, &self->sets[WEIR_JOBS_RESTING]);
  entry->alarm = weir_alarm_new (self->clock, become_due, job);
  weir_alarm_set (entry->alarm, job->rest_until);
}

GPtrArray *
weir_jobs_list (WeirJobs *self, WeirJobSet which, guint max)
{
  GPtrArray *jobs = g_ptr_array_sized_new (MIN (self->sets[which].length, max));

  for (GList *link = self->sets[which].head; link != NULL && jobs->len < max; link = link->next)
    g_ptr_array_add (jobs, link->data);
  return jobs;
}

GPtrArray *
weir_jobs_list_waiting (WeirJobs *self, const WeirHost *host)
{
  const GQueue *lines[] = { &host->suspects, &host->due, &self->sets[WEIR_JOBS_RESTING],
                            &host->fresh };
  GPtrArray *jobs = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    for (GList *link = lines[i]->head; link != NULL; link = link->next)
      if (((WeirJob *) link->data)->host == host)
        g_ptr_array_add (jobs, link->data);
  return jobs;
}

guint
weir_jobs_get_room_for_pages (WeirJobs *self)
{
  return MAX_PAGES - MIN (self->n_pages, MAX_PAGES);
}

WeirJobs *
weir_jobs_new (WeirClock *clock, GRand *random, gpointer owner)
{
  WeirJobs jobs = { clock, random, owner };

  return g_memdup2 (&jobs, sizeof jobs);
}

void
weir_jobs_free (WeirJobs *self)
{
  g_warn_if_fail (self->sets[WEIR_JOBS_ALL].length == 0);
  g_free (self);
}

WeirState
weir_stop_get_state (WeirStop stop)
{
  if (stop == WEIR_STOP_CANCEL)
    return WEIR_STATE_CANCELLED;
  return stop == WEIR_STOP_PAUSE ? WEIR_STATE_PAUSED : WEIR_STATE_WAITING;
}
