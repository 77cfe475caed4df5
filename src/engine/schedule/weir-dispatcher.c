#include "weir-dispatcher-private.h"

#include "weir-header.h"
#include "weir-listing-attempt.h"
#include "weir-metadata-attempt.h"
#include "weir-mirrors.h"
#include "weir-snapshot.h"
#include "weir-transfer.h"

#define MOST_LISTINGS_TAKEN 64

static GPtrArray *
list_hosts (WeirDispatcher *self)
{
  return weir_feeder_list_hosts (self->feeder, WEIR_HOSTS_ALL, G_MAXUINT);
}

/* ---- Starting attempts ---- */

static gboolean
fill_slot (WeirSlot *slot, gpointer user_data)
{
  WeirDispatcher *self = user_data;
  WeirHostQueue *queue = slot->queue;
  WeirHostFacts facts = weir_jobs_get_facts (queue, NULL);
  WeirAsk ask = weir_host_state_choose (queue->state, &facts);

  if (ask == WEIR_ASK_NOTHING)
    slot->piece = weir_splitter_take (self->splitter, queue);
  else if (ask == WEIR_ASK_KNOWN_FILE)
    {
      /* A host check belongs to no row, so its job is in no line. */
      queue->n_jobs++;
      slot->job = g_new (WeirJob, 1);
      *slot->job = (WeirJob){ .file = weir_file_copy (queue->known_file),
                              .queue = queue,
                              .step = WEIR_NEXT_CHECK_HOST,
                              .was_told_to_wait = TRUE };
    }
  else
    {
      slot->job = weir_jobs_take (self->jobs, queue, ask);
      slot->job->step = weir_next_step_choose (slot->job->file, self->tools->options->purpose);
    }
  if (ask == WEIR_ASK_HELD_FAILURE)
    weir_dispatcher_log_retry (self, slot->job, slot->job->error->message, 0);
  return slot->job != NULL || slot->piece != NULL;
}

static void
on_bytes (gsize bytes, gpointer user_data)
{
  WeirJob *job = user_data;

  if (!job->has_received)
    weir_dispatcher_note_served (job->owner, job, FALSE);
  job->has_received = TRUE;
  job->queue->speed.bytes += bytes;
  if (job->step == WEIR_NEXT_DOWNLOAD)
    weir_run_totals_receive (&job->queue->tools->totals, bytes);
  weir_host_note_bytes (job->queue->host, &job->ticket, bytes);
}

static void
start_attempt (WeirDispatcher *self, WeirSlot *slot, GTask *task)
{
  WeirJob *job = slot->job;
  guint n_running = weir_share_count_running (self->share);
  WeirAttemptPlan plan = {
    .file = job->file,
    .step = job->step,
    .url = weir_mirrors_dup_link (job, job->link),
    .options = weir_options_copy (self->tools->options),
    .n_running = n_running,
    .most_listings =
        CLAMP (weir_jobs_count_free_listings (self->jobs) / n_running, 1, MOST_LISTINGS_TAKEN),
    .must_move = job->must_move,
    .other_reading = job->other_reading,
    .unconfirmed = job->unconfirmed,
    .has_waited = job->was_told_to_wait || self->tools->options->retries == 0,
    .may_head = !job->queue->head_failed,
    .on_bytes = on_bytes,
    .user_data = job,
  };
  const WeirAttemptKind *kind =
      job->step == WEIR_NEXT_LIST ? &weir_listing_attempt : &weir_metadata_attempt;

  if (job->step == WEIR_NEXT_DOWNLOAD)
    kind = &weir_file_transfer;
  if (job->step == WEIR_NEXT_DOWNLOAD && job->file->candidate.likeness != WEIR_LIKENESS_SAME)
    weir_publisher_add_event (self->tools->publisher,
                              weir_event_new (WEIR_EVENT_DOWNLOADING, job->file->links.url, NULL));
  job->must_move = job->has_received = FALSE;
  if (job->step != WEIR_NEXT_CHECK_HOST)
    job->ticket = weir_host_note_start (job->queue->host);
  slot->attempt = job->attempt = weir_attempt_start (kind, self->tools, &plan, slot->item, task);
}

static void
start_slot (WeirSlot *slot, GTask *task, gpointer user_data)
{
  WeirDispatcher *self = user_data;
  WeirHostFacts facts = weir_jobs_get_facts (slot->queue, slot->job);

  facts.is_sample = slot->job != NULL && slot->job->is_sample;
  weir_host_state_note_start (slot->queue->state, &facts);
  weir_host_queue_apply_state (slot->queue);
  weir_feeder_note_start (self->feeder, slot->queue);
  if (weir_share_count_running (self->share) == 1)
    self->tools->on_change (self->tools, WEIR_CHANGE_PROGRESS);

  if (slot->job != NULL)
    start_attempt (self, slot, task);
  else
    weir_piece_slot_start (slot->piece, task);
}

/* Returns whether an edit has stopped the job. If so, the job may be gone. */
static gboolean
apply_edits (WeirDispatcher *self, WeirJob *job)
{
  WeirState state;
  gboolean stops = weir_row_edits_find_stop (self->edits, job->file->id, &state);

  if (weir_row_edits_put_next (self->edits, job->file->id))
    weir_jobs_put_next (job);
  if (stops && job->attempt == NULL)
    weir_dispatcher_release (self, job, state);
  else if (stops)
    {
      self->n_stopping_rows += !job->is_stopped;
      job->is_stopped = TRUE;
      job->stopped_state = state;
      weir_throttle_item_cancel (job->attempt->item);
    }
  return stops;
}

static void
add_file (WeirHostQueue *queue, WeirFile *file, gboolean sample, gpointer user_data)
{
  WeirDispatcher *self = user_data;
  WeirJob *job = weir_jobs_add (self->jobs, queue, file, sample);
  WeirPurpose purpose = self->tools->options->purpose;

  weir_mirrors_route (job, self->feeder);
  if (weir_purpose_seeks_changes (purpose) &&
      !(file->flags & (WEIR_FILE_TO_RECHECK | WEIR_FILE_CHANGED | WEIR_FILE_WAS_MISSING)))
    file->flags |= WEIR_FILE_NEW;
  if (apply_edits (self, job))
    return;
  if (weir_next_step_choose (file, purpose) == WEIR_NEXT_PASS_OVER)
    weir_dispatcher_pass_over (self, job);
  else
    weir_dispatcher_fail_if_hopeless (self, job);
}

/* ---- The run ---- */

void
weir_dispatcher_review (WeirDispatcher *self, gboolean is_admitting)
{
  if (self->tools->state == WEIR_RUN_PAUSED)
    weir_splitter_take_all_back (self->splitter);
  weir_share_set_admitting (self->share, is_admitting);
  weir_feeder_set_demand (self->feeder,
                          is_admitting ? weir_share_get_total_load (self->share, FALSE).limit : 0);
}

static gboolean
is_prompt_open (gpointer origin, gpointer prompt, gpointer unused)
{
  return ((WeirLoginPrompt *) prompt)->is_open;
}

gboolean
weir_dispatcher_is_drained (WeirDispatcher *self)
{
  return weir_share_count_running (self->share) == 0 && !self->is_ending_slot &&
         weir_feeder_is_dry (self->feeder) &&
         g_hash_table_find (self->login_prompts, is_prompt_open, NULL) == NULL;
}

void
weir_dispatcher_stop (WeirDispatcher *self, WeirState state)
{
  self->stopped_state = state;
  weir_share_cancel_all (self->share);
}

static void
release_waiting (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);

  for (guint i = 0; i < jobs->len; i++)
    if (((WeirJob *) jobs->pdata[i])->attempt == NULL)
      weir_dispatcher_release (self, jobs->pdata[i], WEIR_STATE_WAITING);
}

gboolean
weir_dispatcher_give_back (WeirDispatcher *self)
{
  if (weir_share_count_running (self->share) > 0 || self->is_ending_slot ||
      weir_feeder_is_visiting (self->feeder))
    return FALSE;
  release_waiting (self);
  weir_snapshot_keep_hosts (&self->last_hosts, self->tools, self->feeder);
  weir_feeder_forget_hosts (self->feeder);
  g_hash_table_remove_all (self->login_prompts);
  return TRUE;
}

gboolean
weir_dispatcher_tick (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  for (guint i = 0; i < running->len; i++)
    {
      WeirJob *job = running->pdata[i];

      weir_host_tune (job->queue->host);
      if (job->attempt->kind->tick != NULL)
        job->attempt->kind->tick (job->attempt);
    }
  weir_splitter_review (self->splitter);
  return weir_share_count_running (self->share) > 0;
}

void
weir_dispatcher_describe (WeirDispatcher *self, WeirProgress *progress)
{
  weir_snapshot_take (progress, self->tools, self->jobs, self->feeder);

  /* Nobody can tell when the user will answer. */
  if (progress->running == 0 &&
      g_hash_table_find (self->login_prompts, is_prompt_open, NULL) != NULL)
    progress->time_left = -1;
  if (progress->hosts->len == 0 && self->last_hosts != NULL)
    {
      g_array_unref (progress->hosts);
      progress->hosts = g_array_ref (self->last_hosts);
    }
}

/* ---- Events from outside ---- */

static void
review_deadlines (WeirDispatcher *self, gint64 slept)
{
  g_autoptr (GPtrArray) running = weir_jobs_list (self->jobs, WEIR_JOBS_RUNNING, G_MAXUINT);

  for (guint i = 0; i < running->len; i++)
    weir_attempt_review_deadline (((WeirJob *) running->pdata[i])->attempt, slept);
}

void
weir_dispatcher_apply_options (WeirDispatcher *self, const WeirOptions *before)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  weir_share_apply_options (self->share);
  for (guint i = 0; i < hosts->len; i++)
    {
      WeirHostQueue *queue = hosts->pdata[i];

      weir_host_state_change_wait (queue->state, before->wait, self->tools->options->wait);
      weir_host_configure (queue->host, self->tools->options);
    }
  review_deadlines (self, 0);
}

void
weir_dispatcher_note_break (WeirDispatcher *self, gint64 slept)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  for (guint i = 0; i < hosts->len; i++)
    {
      WeirHostQueue *queue = hosts->pdata[i];

      weir_host_state_restart_patience (queue->state, weir_list_tools_now (self->tools));
      weir_host_note_rest (queue->host, queue->told_rest);
    }
  review_deadlines (self, slept);
}

void
weir_dispatcher_note_online (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  for (guint i = 0; i < hosts->len; i++)
    {
      weir_host_state_set_offline (((WeirHostQueue *) hosts->pdata[i])->state, FALSE, 0);
      weir_host_queue_apply_state (hosts->pdata[i]);
    }
}

void
weir_dispatcher_note_login (WeirDispatcher *self, const char *origin, const WeirSignIn *answer)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);
  WeirLoginPrompt *prompt = g_hash_table_lookup (self->login_prompts, origin);

  if (answer != NULL && answer->kind == WEIR_SIGN_IN_SESSION)
    {
      g_hash_table_remove (self->sessions, origin);
      for (gsize i = 0; answer->headers != NULL && answer->headers[i] != NULL; i++)
        if (weir_header_may_be_secret (answer->headers[i]))
          g_hash_table_add (self->sessions, g_strdup (origin));
    }
  if (prompt != NULL)
    *prompt = (WeirLoginPrompt){ .was_declined = answer == NULL,
                                 .question = prompt->question,
                                 .answered = weir_list_tools_now (self->tools) };
  for (guint i = 0; i < hosts->len; i++)
    if (g_strcmp0 (weir_host_queue_get_standing (hosts->pdata[i]).login_origin, origin) == 0)
      {
        weir_host_state_set_login_needed (((WeirHostQueue *) hosts->pdata[i])->state, NULL);
        weir_host_queue_apply_state (hosts->pdata[i]);
      }
}

static gboolean
was_declined (gpointer origin, gpointer prompt, gpointer unused)
{
  return ((WeirLoginPrompt *) prompt)->was_declined;
}

void
weir_dispatcher_forgive (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  g_hash_table_foreach_remove (self->login_prompts, was_declined, NULL);
  for (guint i = 0; i < hosts->len; i++)
    weir_host_state_forgive (((WeirHostQueue *) hosts->pdata[i])->state);
}

void
weir_dispatcher_apply_edits (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list (self->jobs, WEIR_JOBS_ALL, G_MAXUINT);

  for (guint i = 0; i < jobs->len; i++)
    apply_edits (self, jobs->pdata[i]);
}

gboolean
weir_dispatcher_is_stopping_rows (WeirDispatcher *self)
{
  return self->n_stopping_rows > 0;
}

void
weir_dispatcher_reload_rows (WeirDispatcher *self)
{
  g_autoptr (GPtrArray) hosts = list_hosts (self);

  release_waiting (self);
  for (guint i = 0; i < hosts->len; i++)
    {
      weir_host_state_forget_ban (((WeirHostQueue *) hosts->pdata[i])->state);
      weir_host_queue_apply_state (hosts->pdata[i]);
    }
}

/* ---- Life cycle ---- */

WeirDispatcher *
weir_dispatcher_new (WeirListTools *tools,
                     WeirScheduler *scheduler,
                     WeirResultWriter *writer,
                     WeirRowEdits *edits)
{
  static const WeirShareFuncs funcs = { fill_slot, start_slot, weir_dispatcher_end_slot };
  WeirDispatcher *self = g_new0 (WeirDispatcher, 1);

  self->tools = tools;
  self->writer = writer;
  self->edits = edits;
  self->share = weir_share_new (scheduler, tools, &funcs, self);
  self->feeder = weir_feeder_new (tools, self->share, add_file, self);
  self->jobs = weir_jobs_new (tools, self);
  self->splitter = weir_splitter_new (tools, self->share, self->feeder, self->jobs);
  self->login_prompts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->sessions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  weir_share_apply_options (self->share);
  return self;
}

void
weir_dispatcher_free (WeirDispatcher *self)
{
  g_clear_pointer (&self->last_hosts, g_array_unref);
  g_hash_table_unref (self->login_prompts);
  g_hash_table_unref (self->sessions);
  g_free (self->splitter);
  weir_jobs_free (self->jobs);
  weir_feeder_free (self->feeder);
  weir_share_free (self->share);
  g_free (self);
}

WeirFeeder *
weir_dispatcher_get_feeder (WeirDispatcher *self)
{
  return self->feeder;
}
