#include "weir-feeder.h"

#include "weir-handover.h"
#include "weir-url.h"

#define FIRST_BATCH 16
#define LARGEST_BATCH 512
#define SAMPLE_BATCH 4
#define NEXT_BATCH 256

/* All hosts together may read this many rows ahead, beyond the first batch of each. */
#define READ_AHEAD 4096
#define HOSTS_PER_VISIT 64

/* While a host has this many listing requests in memory, only its files are read. Otherwise the
 * files would wait behind every folder that was found before them. */
#define ENOUGH_LISTINGS 128

/* The feeder reaches these limits only if all hosts are resting. */
#define MAX_BUSY_HOSTS 10000
#define MAX_ROWS 50000

/* A finished host is remembered for a while: its rest and limit still apply if more rows come. */
#define MAX_FINISHED_HOSTS 1000

struct _WeirFeeder
{
  WeirListTools *tools; /* (unowned) */
  WeirShare *share;     /* (unowned) */
  WeirFeedFunc feed;
  gpointer owner; /* (unowned) */

  GHashTable *by_name; /* (owned) Maps a host's name to its owned WeirHostQueue. */
  GQueue busy;
  GQueue finished;
  GQueue hungry; /* (unowned) The host queues that need more rows. */
  guint n_untried;
  guint n_rows;
  guint demand;

  guint last_host_run; /* How far the search for hosts has got. */
  gboolean at_end;
  gboolean look_again;
  gboolean may_have_next; /* The queue may have rows that the user wants next. */
  /* How many rows must leave memory before the last batch of Download Next rows is gone. */
  guint n_next;
  guint n_passed_over;
  gboolean only_next;
  /* Only one visit runs at a time, so that results come in the order of the queue's changes. */
  gboolean visiting;
};

typedef struct
{
  WeirHostQueue *queue; /* (unowned) The worker must not use the host queue. */
  guint host_run;
  guint count;
  gboolean samples;
  gboolean only_files;
  guint last_file;  /* The search for files starts after this id, and the worker moves it on. */
  guint n_taken;    /* The handover may remove some of the rows that were taken. */
  GPtrArray *files; /* (owned) */
} Wanted;

typedef struct
{
  WeirFeeder *feeder; /* (unowned) */
  GArray *wanted;     /* (owned) */
  gboolean searching;
  guint after_host_run;
  GArray *host_runs; /* (owned) (nullable) */
  WeirHandover handover;
  gboolean wants_next;
  gboolean has_more_next;
  GPtrArray *next; /* (owned) (nullable) */
  GError *error;   /* (owned) (nullable) */
} Visit;

static void
set_stage (WeirFeeder *self, WeirHostQueue *queue, WeirHosts stage)
{
  gboolean was_finished = queue->stage == WEIR_HOSTS_FINISHED;

  self->n_untried += (stage == WEIR_HOSTS_UNTRIED) - (queue->stage == WEIR_HOSTS_UNTRIED);
  queue->stage = stage;
  if (was_finished == (stage == WEIR_HOSTS_FINISHED))
    return;

  g_queue_unlink (was_finished ? &self->finished : &self->busy, &queue->link);
  if (was_finished)
    g_queue_push_tail_link (&self->busy, &queue->link);
  else
    g_queue_push_head_link (&self->finished, &queue->link);
}

static gboolean
wants_samples (const WeirHostQueue *queue)
{
  return queue->n_samples == 0 && weir_host_queue_get_standing (queue).is_in_doubt;
}

static gboolean
wants_only_files (const WeirHostQueue *queue)
{
  return queue->n_listings >= ENOUGH_LISTINGS && !wants_samples (queue);
}

static gboolean
wants_rows (const WeirHostQueue *queue)
{
  guint n_fresh = queue->fresh.length + queue->n_fresh_at_mirrors;

  if (wants_only_files (queue))
    return n_fresh <= queue->batch / 2 && !queue->has_no_files;
  return n_fresh <= (queue->has_more_listings ? queue->batch * 2 : queue->batch / 2) ||
         wants_samples (queue);
}

static void
review (WeirFeeder *self, WeirHostQueue *queue)
{
  if (queue->is_hungry)
    return;

  if (queue->host_runs->len > 0 && queue->due.length < READ_AHEAD && wants_rows (queue))
    {
      queue->is_hungry = TRUE;
      g_queue_push_tail (&self->hungry, queue);
    }
  else if (queue->host_runs->len == 0 &&
           queue->n_jobs + queue->n_at_mirrors + queue->n_running == 0)
    set_stage (self, queue, WEIR_HOSTS_FINISHED);
}

WeirHostQueue *
weir_feeder_ensure_host (WeirFeeder *self, const char *name)
{
  WeirHostQueue *queue = g_hash_table_lookup (self->by_name, name);

  if (queue == NULL)
    {
      queue = weir_share_new_queue (self->share, name);
      queue->batch = FIRST_BATCH;
      g_hash_table_insert (self->by_name, queue->host->name, queue);
      g_queue_push_tail_link (&self->busy, &queue->link);
      set_stage (self, queue, WEIR_HOSTS_UNTRIED);
    }
  else if (queue->stage == WEIR_HOSTS_FINISHED)
    {
      weir_host_state_restart_patience (queue->state, weir_list_tools_now (self->tools));
      /* Rows that a person adds later deserve a new try at the host. The rest of a long import
       * does not. */
      if (self->tools->mode == WEIR_ENGINE_INTERACTIVE && self->tools->n_imports == 0)
        weir_host_state_forgive (queue->state);
      set_stage (self, queue, WEIR_HOSTS_TRIED);
    }
  return queue;
}

static void
take_in_host_run (WeirFeeder *self, const WeirHostRun *host_run)
{
  g_autofree char *name = weir_url_dup_host (host_run->first_url);
  WeirHostQueue *queue = weir_feeder_ensure_host (self, name);
  gboolean is_known = FALSE;

  self->last_host_run = host_run->number;
  for (guint i = 0; i < queue->host_runs->len; i++)
    is_known |= g_array_index (queue->host_runs, guint, i) == host_run->number;

  if (!is_known)
    g_array_append_val (queue->host_runs, host_run->number);
  queue->has_no_files = FALSE;
  review (self, queue);
}

static void
take_in_rows (WeirFeeder *self, Wanted *wanted)
{
  WeirHostQueue *queue = wanted->queue;
  guint share = CLAMP (READ_AHEAD / self->busy.length, FIRST_BATCH, LARGEST_BATCH);
  gsize n_files;
  g_autofree gpointer *files = g_ptr_array_steal (wanted->files, &n_files);
  gboolean is_short = wanted->n_taken < wanted->count;
  guint n_listings = queue->n_listings;

  queue->has_no_files = is_short && wanted->only_files;
  queue->last_file = wanted->last_file;
  if (is_short && !wanted->only_files)
    {
      g_array_remove_index (queue->host_runs, 0);
      queue->last_file = 0;
    }
  queue->batch = MIN (queue->batch * 2, share);

  self->n_rows += n_files;
  for (gsize i = 0; i < n_files; i++)
    self->feed (queue, files[i], wanted->samples, self->owner);

  queue->has_more_listings = wanted->only_files || (!is_short && queue->n_listings > n_listings);
  queue->is_hungry = FALSE;
  review (self, queue);
}

static void
take_in_next (WeirFeeder *self, GPtrArray *next)
{
  gsize n_files;
  g_autofree gpointer *files = g_ptr_array_steal (next, &n_files);

  self->n_next += n_files;
  for (gsize i = 0; i < n_files; i++)
    weir_feeder_adopt (self, files[i]);
}

static GPtrArray *
take_rows (WeirStore *store, Wanted *wanted)
{
  GPtrArray *files;

  if (!wanted->only_files)
    return (wanted->samples ? weir_store_take_samples : weir_store_take) (store, wanted->host_run,
                                                                          wanted->count);

  files = weir_store_take_files (store, wanted->host_run, wanted->last_file, wanted->count);
  wanted->last_file = files->len == wanted->count ? ((WeirFile *) files->pdata[files->len - 1])->id
                                                  : weir_store_get_last_id (store);
  return files;
}

static void
visit_queue (gpointer data)
{
  Visit *visit = data;
  WeirStore *store = visit->feeder->tools->store;
  g_autoptr (GPtrArray) batches = g_ptr_array_new ();

  weir_store_begin (store);
  if (visit->wants_next)
    visit->next = weir_store_take_next (store, NEXT_BATCH);
  if (visit->next != NULL && visit->next->len > 0)
    g_ptr_array_add (batches, visit->next);
  visit->has_more_next = visit->next != NULL && visit->next->len == NEXT_BATCH;
  for (guint i = 0; i < visit->wanted->len; i++)
    {
      Wanted *wanted = &g_array_index (visit->wanted, Wanted, i);

      wanted->files = take_rows (store, wanted);
      wanted->n_taken = wanted->files->len;
      if (wanted->n_taken > 0)
        g_ptr_array_add (batches, wanted->files);
    }
  if (visit->searching)
    visit->host_runs = weir_store_find_host_runs (store, visit->after_host_run, HOSTS_PER_VISIT);

  if (!weir_store_commit (store, &visit->error) || batches->len == 0)
    return;
  weir_handover_review (&visit->handover, visit->feeder->tools, batches);

  /* After a power cut, recovery looks for the files of exactly those rows that are taken. So the
   * mark that a row is taken must reach the disk before any of the row's files does. */
  weir_store_flush (store, NULL);
}

static void
on_visited (gpointer data)
{
  g_autofree Visit *visit = data;
  g_autoptr (GArray) wanted = visit->wanted;
  g_autoptr (GArray) host_runs = visit->host_runs;
  g_autoptr (GPtrArray) next = visit->next;
  g_autoptr (GError) error = visit->error;
  WeirFeeder *self = visit->feeder;

  if (next != NULL && error == NULL)
    take_in_next (self, next);
  self->may_have_next |= next != NULL && (error != NULL || visit->has_more_next);
  self->n_passed_over += visit->handover.n_passed_over;
  self->tools->totals.summary.skipped += visit->handover.n_saved;
  weir_handover_clear (&visit->handover);

  for (guint i = 0; i < wanted->len; i++)
    {
      if (error == NULL)
        take_in_rows (self, &g_array_index (wanted, Wanted, i));
      else
        g_queue_push_tail (&self->hungry, g_array_index (wanted, Wanted, i).queue);
      g_ptr_array_unref (g_array_index (wanted, Wanted, i).files);
    }

  for (guint i = 0; error == NULL && host_runs != NULL && i < host_runs->len; i++)
    take_in_host_run (self, &g_array_index (host_runs, WeirHostRun, i));
  if (error == NULL && host_runs != NULL)
    self->at_end = host_runs->len < HOSTS_PER_VISIT;

  while (self->finished.length > MAX_FINISHED_HOSTS)
    {
      const WeirHostQueue *oldest = g_queue_pop_tail_link (&self->finished)->data;

      g_hash_table_remove (self->by_name, oldest->host->name);
    }
  self->visiting = FALSE;
  if (error != NULL)
    self->tools->on_trouble (self->tools, error->message, 0);
  self->tools->on_change (self->tools, WEIR_CHANGE_WORK_ENDED);
}

static void
poll_queue (WeirFeeder *self)
{
  gboolean searching = !self->only_next && (!self->at_end || self->look_again) &&
                       self->n_untried < self->demand + FIRST_BATCH &&
                       self->busy.length < MAX_BUSY_HOSTS && self->n_rows < MAX_ROWS;
  Visit visit = { .feeder = self,
                  .searching = searching,
                  .wants_next =
                      self->may_have_next && self->n_next < NEXT_BATCH && self->n_rows < MAX_ROWS };

  if (self->demand == 0 || self->visiting ||
      (self->hungry.length == 0 && !searching && !visit.wants_next))
    return;

  self->may_have_next &= !visit.wants_next;

  if (searching && self->at_end)
    {
      self->last_host_run = 0;
      self->at_end = self->look_again = FALSE;
    }

  visit.after_host_run = self->last_host_run;
  visit.wanted = g_array_new (FALSE, FALSE, sizeof (Wanted));
  while (self->hungry.length > 0 && visit.wanted->len < HOSTS_PER_VISIT)
    {
      WeirHostQueue *queue = g_queue_pop_head (&self->hungry);
      gboolean samples = wants_samples (queue);
      Wanted wanted = { .queue = queue,
                        .host_run = g_array_index (queue->host_runs, guint, 0),
                        .count = samples ? SAMPLE_BATCH : queue->batch,
                        .samples = samples,
                        .only_files = wants_only_files (queue),
                        .last_file = queue->last_file };

      g_array_append_val (visit.wanted, wanted);
    }

  weir_handover_init (&visit.handover, self->tools);
  self->visiting = TRUE;
  weir_worker_push (self->tools->row_reader, visit_queue, on_visited,
                    g_memdup2 (&visit, sizeof visit));
}

void
weir_feeder_set_demand (WeirFeeder *self, guint slots)
{
  self->demand = slots;
  poll_queue (self);
}

void
weir_feeder_look_again (WeirFeeder *self)
{
  self->look_again = self->may_have_next = TRUE;
}

void
weir_feeder_set_only_next (WeirFeeder *self, gboolean only_next)
{
  self->only_next = only_next;
  g_atomic_int_set (&self->tools->is_limited, only_next);
}

WeirHostQueue *
weir_feeder_find_host (WeirFeeder *self, const char *name)
{
  return g_hash_table_lookup (self->by_name, name);
}

void
weir_feeder_adopt (WeirFeeder *self, WeirFile *file)
{
  g_autofree char *name = weir_url_dup_host (file->links.url);

  self->n_rows++;
  self->feed (weir_feeder_ensure_host (self, name), file, FALSE, self->owner);
}

void
weir_feeder_note_start (WeirFeeder *self, WeirHostQueue *queue)
{
  set_stage (self, queue, WEIR_HOSTS_TRIED);
  weir_feeder_note_change (self, queue);
}

void
weir_feeder_note_change (WeirFeeder *self, WeirHostQueue *queue)
{
  review (self, queue);
  poll_queue (self);
}

void
weir_feeder_note_release (WeirFeeder *self, WeirHostQueue *queue)
{
  self->n_rows--;
  self->n_next -= self->n_next > 0;
  weir_feeder_note_change (self, queue);
}

guint
weir_feeder_take_passed_over (WeirFeeder *self)
{
  guint count = self->n_passed_over;

  self->n_passed_over = 0;
  return count;
}

gboolean
weir_feeder_is_visiting (WeirFeeder *self)
{
  return self->visiting;
}

gboolean
weir_feeder_is_dry (WeirFeeder *self)
{
  return self->busy.length == 0 && !self->may_have_next && !self->visiting &&
         (self->only_next || (self->at_end && !self->look_again));
}

void
weir_feeder_forget_hosts (WeirFeeder *self)
{
  g_queue_clear (&self->hungry);
  g_queue_init (&self->busy);
  g_queue_init (&self->finished);
  g_hash_table_remove_all (self->by_name);
  self->n_untried = self->n_next = 0;
  self->at_end = TRUE;
}

GPtrArray *
weir_feeder_list_hosts (WeirFeeder *self, WeirHosts which, guint max)
{
  const GList *queues[] = { which & WEIR_HOSTS_BUSY ? self->busy.head : NULL,
                            which & WEIR_HOSTS_FINISHED ? self->finished.head : NULL };
  GPtrArray *hosts = g_ptr_array_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (queues); i++)
    for (const GList *link = queues[i]; link != NULL && hosts->len < max; link = link->next)
      if (((WeirHostQueue *) link->data)->stage & which)
        g_ptr_array_add (hosts, link->data);
  return hosts;
}

WeirFeeder *
weir_feeder_new (WeirListTools *tools, WeirShare *share, WeirFeedFunc feed, gpointer owner)
{
  WeirFeeder self = {
    .tools = tools, .share = share, .feed = feed, .owner = owner, .at_end = TRUE
  };

  self.by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) weir_host_queue_free);
  return g_memdup2 (&self, sizeof self);
}

void
weir_feeder_free (WeirFeeder *self)
{
  g_hash_table_unref (self->by_name);
  g_free (self);
}
