#include "weir-jobs.h"

#include "weir-text.h"

/* A host whose URLs all fail must not fill memory with rows that wait for another attempt. */
#define MAX_RETRYING 1000

/* Above this many listing requests in memory, a reply hands over only one further request. */
#define MAX_LISTINGS 750

struct _WeirJobs
{
  WeirListTools *tools; /* (unowned) */
  gpointer owner;       /* (unowned) */
  GQueue sets[WEIR_JOBS_ALL + 1];
  guint n_listings;
};

typedef struct
{
  WeirJob job;
  GList link_in_all;
  GList link;
  GQueue *line;     /* (unowned) (nullable) */
  WeirAlarm *alarm; /* (owned) (nullable) Set while the job rests. */
} Entry;

static void
move (WeirJob *job, GQueue *line)
{
  Entry *entry = (Entry *) job;

  if (job->queue != job->home)
    job->home->n_fresh_at_mirrors +=
        (line == &job->queue->fresh) - (entry->line == &job->queue->fresh);
  if (entry->line != NULL)
    g_queue_unlink (entry->line, &entry->link);
  if (line != NULL)
    g_queue_push_tail_link (line, &entry->link);
  entry->line = line;
  g_clear_pointer (&entry->alarm, weir_alarm_free);
}

WeirJob *
weir_jobs_add (WeirJobs *self, WeirHostQueue *queue, WeirFile *file, gboolean sample)
{
  Entry *entry = g_new0 (Entry, 1);
  gboolean is_listing = file->expected.listing != NULL;

  entry->job = (WeirJob){ .file = file, .queue = queue, .home = queue, .owner = self->owner };
  entry->link.data = entry->link_in_all.data = entry;
  entry->line = &queue->fresh;
  if (!sample && (file->flags & WEIR_FILE_NEXT))
    entry->line = &queue->due;
  else if (!sample && is_listing)
    entry->line = &queue->listings;
  self->n_listings += is_listing;
  queue->n_listings += is_listing;
  g_queue_push_tail_link (&self->sets[WEIR_JOBS_ALL], &entry->link_in_all);

  /* The latest listing request goes first, so the listing reaches the bottom of a tree early. */
  g_queue_push_nth_link (entry->line, sample || entry->line == &queue->listings ? 0 : -1,
                         &entry->link);

  queue->n_jobs++;
  queue->n_samples += sample;
  weir_throttle_key_offer (queue->key);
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
  self->n_listings -= job->file->expected.listing != NULL;
  job->home->n_listings -= job->file->expected.listing != NULL;
  job->queue->n_jobs--;
  job->home->n_at_mirrors -= job->queue != job->home;

  /* Fresh rows may have been kept back while too many were retrying. */
  if (job->queue->fresh.length > 0)
    weir_throttle_key_offer (job->queue->key);
  return job->file;
}

/* Bad URLs come in blocks, so only rows from all over the list can show that the fault is the
 * host's. The feeder puts such rows first. */
static WeirJob *
pick_sample (WeirJobs *self, WeirHostQueue *queue)
{
  if (queue->n_samples == 0)
    return g_queue_peek_nth (
        &queue->fresh, g_rand_int_range (self->tools->random, 0, (gint32) queue->fresh.length));

  queue->n_samples--;
  return g_queue_peek_head (&queue->fresh);
}

static gboolean
may_take_fresh (const WeirHostQueue *queue)
{
  return queue->fresh.length > 0 && queue->n_jobs - queue->fresh.length - queue->listings.length <
                                        MAX_RETRYING + queue->n_running - queue->n_pieces;
}

/* Returns the latest held failure with a 403 that has not been repeated, or NULL. */
static WeirJob *
find_unasked (const WeirHostQueue *queue)
{
  for (const GList *link = queue->held.tail; link != NULL; link = link->prev)
    {
      WeirJob *job = link->data;

      if (!job->asked_again && weir_patience_classify (job->error) == WEIR_ANSWER_FORBIDDEN)
        return job;
    }
  return NULL;
}

WeirHostFacts
weir_jobs_get_facts (const WeirHostQueue *queue, const WeirJob *job)
{
  const WeirListTools *tools = queue->tools;

  return (WeirHostFacts){
    .options = tools->options,
    .now = weir_list_tools_now (tools),
    .chance = g_rand_double (tools->random),
    .request = job,
    .is_offline = tools->online_since == WEIR_NEVER,
    .n_running = queue->n_running,
    .n_waiting = queue->n_jobs - MIN (queue->n_jobs, queue->n_running - queue->n_pieces),
    .has_untried = queue->fresh.length > 0,
    .has_ready = queue->due.length > 0 || queue->listings.length > 0 || may_take_fresh (queue),
    .n_held = queue->held.length,
    .oldest_held =
        queue->held.head != NULL ? ((WeirJob *) queue->held.head->data)->last_failure : 0,
    .has_unasked = find_unasked (queue) != NULL,
  };
}

/* Listing requests and files share a host's slots evenly, so that downloads begin early and the
 * total is soon known, however long the files take. */
static gboolean
is_turn_of_files (WeirJobs *self, const WeirHostQueue *queue)
{
  int lead = 0;

  for (const GList *link = self->sets[WEIR_JOBS_RUNNING].head; link != NULL; link = link->next)
    {
      const WeirJob *job = link->data;

      if (job->queue == queue)
        lead += job->file->expected.listing != NULL ? 1 : -1;
    }
  return lead != 0 ? lead > 0 : queue->listing_went_last;
}

WeirJob *
weir_jobs_take (WeirJobs *self, WeirHostQueue *queue, WeirAsk ask)
{
  gboolean is_in_doubt = weir_host_queue_get_standing (queue).is_in_doubt;
  gboolean takes_fresh = ask != WEIR_ASK_HELD_FAILURE && may_take_fresh (queue);
  WeirJob *job =
      ask == WEIR_ASK_HELD_FAILURE ? find_unasked (queue) : g_queue_peek_head (&queue->due);

  if (!is_in_doubt)
    queue->n_samples = 0;
  if (takes_fresh && is_in_doubt)
    job = pick_sample (self, queue);
  else if (job == NULL)
    job = g_queue_peek_head (takes_fresh &&
                                     (queue->listings.length == 0 || is_turn_of_files (self, queue))
                                 ? &queue->fresh
                                 : &queue->listings);

  queue->listing_went_last = job->file->expected.listing != NULL;
  job->is_sample = takes_fresh && is_in_doubt;
  job->asked_again |= ask == WEIR_ASK_HELD_FAILURE;
  move (job, &self->sets[WEIR_JOBS_RUNNING]);
  return job;
}

void
weir_jobs_put_next (WeirJob *job)
{
  /* A running attempt reads the file on other threads, so the file's flags change only when the
   * attempt has ended. */
  job->was_put_next = job->attempt != NULL;
  if (job->attempt == NULL)
    job->file->flags |= WEIR_FILE_NEXT;
  if (((Entry *) job)->line == &job->queue->fresh || ((Entry *) job)->line == &job->queue->listings)
    move (job, &job->queue->due);
}

void
weir_jobs_hold_back (WeirJob *job)
{
  move (job, &job->queue->held);
}

void
weir_jobs_move (WeirJob *job, WeirHostQueue *queue)
{
  GQueue *line = ((Entry *) job)->line;
  gboolean fresh = line == &job->queue->fresh;
  gboolean in_line = fresh || line == &job->queue->due || line == &job->queue->listings;

  if (in_line)
    move (job, NULL);
  job->home->n_at_mirrors += (queue != job->home) - (job->queue != job->home);
  job->queue->n_jobs--;
  job->queue = queue;
  queue->n_jobs++;
  if (in_line)
    move (job, fresh ? &queue->fresh : &queue->due);
  weir_throttle_key_offer (queue->key);
}

void
weir_jobs_end_attempt (WeirJob *job)
{
  move (job, NULL);
}

static void
become_due (gpointer user_data)
{
  WeirJob *job = user_data;

  move (job, &job->queue->due);
  weir_throttle_key_offer (job->queue->key);
}

void
weir_jobs_try_again (WeirJobs *self, WeirJob *job, gint64 wait, const char *reason)
{
  Entry *entry = (Entry *) job;

  g_free (job->rest_reason);
  job->rest_reason = reason != NULL ? weir_text_printable (reason) : NULL;
  job->rest_until = weir_clock_get_time (self->tools->clock) + wait;
  if (wait == 0)
    {
      become_due (job);
      return;
    }

  move (job, &self->sets[WEIR_JOBS_RESTING]);
  entry->alarm = weir_alarm_new (self->tools->clock, become_due, job);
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
weir_jobs_list_waiting (WeirJobs *self, const WeirHostQueue *queue)
{
  const GQueue *lines[] = { &queue->held, &queue->due, &self->sets[WEIR_JOBS_RESTING],
                            &queue->listings, &queue->fresh };
  GPtrArray *jobs = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    for (GList *link = lines[i]->head; link != NULL; link = link->next)
      if (((WeirJob *) link->data)->queue == queue)
        g_ptr_array_add (jobs, link->data);
  return jobs;
}

guint
weir_jobs_count_free_listings (WeirJobs *self)
{
  return MAX_LISTINGS - MIN (self->n_listings, MAX_LISTINGS);
}

WeirJobs *
weir_jobs_new (WeirListTools *tools, gpointer owner)
{
  WeirJobs jobs = { .tools = tools, .owner = owner };

  return g_memdup2 (&jobs, sizeof jobs);
}

void
weir_jobs_free (WeirJobs *self)
{
  g_warn_if_fail (self->sets[WEIR_JOBS_ALL].length == 0);
  g_free (self);
}
