/* This file carries out what the retry policy and the host's state decide after a failure. */

#include "config.h"

#include "weir-dispatcher-private.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-mirrors.h"
#include "weir-server-reason.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-verbose.h"

/* A silence longer than this would look like a hang, so the log says how long it is. */
#define LONG_REST (45 * G_TIME_SPAN_SECOND)
/* A file whose request brings the host down, or earns a ban, must not do so for ever. */
#define MAX_EXCUSES 20

void
weir_dispatcher_log_retry (WeirDispatcher *self, WeirJob *job, const char *reason, gint64 wait)
{
  gint64 rest = MAX (wait, weir_host_queue_get_standing (job->queue).rest_until -
                               weir_list_tools_now (self->tools));
  g_autofree char *duration = rest > LONG_REST ? weir_text_duration (rest / G_USEC_PER_SEC) : NULL;
  /* Translators: a reason such as "429 Too Many Requests", and a time such as "2 min". */
  g_autofree char *told = duration != NULL
                              ? g_strdup_printf (_ ("%s; waiting %s"), reason, duration)
                              : g_strdup (reason);

  weir_publisher_add_event (self->tools->publisher,
                            weir_event_new (WEIR_EVENT_RETRYING, job->file->links.url, told));
}

/* ---- Verdicts ---- */

/* The failure was the host's, so the job starts afresh with all its retries. */
static void
excuse (WeirDispatcher *self, WeirJob *job)
{
  job->asked_again = FALSE;
  job->retries.retries_used = job->retries.mirror = 0;
  job->failed_links = 0;
  weir_jobs_try_again (self->jobs, job, 0, NULL);
  weir_mirrors_route (job, self->feeder);
  weir_dispatcher_log_retry (self, job, job->error->message, 0);
}

static void
judge_held (WeirDispatcher *self, WeirJob *job, WeirVerdict verdict, gboolean is_first)
{
  gboolean is_unasked =
      !job->asked_again && weir_patience_classify (job->error) == WEIR_ANSWER_FORBIDDEN;

  job->n_excuses += verdict == WEIR_VERDICT_DOWN && is_first;
  if (verdict == WEIR_VERDICT_EXCUSED || verdict == WEIR_VERDICT_STILL_DOWN ||
      (verdict == WEIR_VERDICT_DOWN && job->n_excuses <= MAX_EXCUSES))
    excuse (self, job);
  else if (verdict != WEIR_VERDICT_FILES || !is_unasked)
    weir_dispatcher_fail (self, job);
}

static void
apply_verdict (WeirDispatcher *self, WeirHostQueue *queue, WeirVerdict verdict)
{
  static const char *const words[] = {
    [WEIR_VERDICT_FILES] = "is in order, so the fault is the files'",
    [WEIR_VERDICT_ALL_FILES] = "is in order, so the fault is the files'",
    [WEIR_VERDICT_EXCUSED] = "serves again",
    [WEIR_VERDICT_DOWN] = "is down",
    [WEIR_VERDICT_STILL_DOWN] = "is still down",
    [WEIR_VERDICT_GIVE_UP] = "given up on",
  };
  g_autoptr (GPtrArray) jobs = weir_jobs_list_waiting (self->jobs, queue);
  guint n_held = queue->held.length;

  weir_verbose (NULL, "%s: %s", queue->host->name, words[verdict]);
  for (guint i = 0; i < jobs->len; i++)
    {
      WeirJob *job = jobs->pdata[i];

      if (i < n_held)
        judge_held (self, job, verdict, i == 0);
      else if (verdict == WEIR_VERDICT_DOWN && job->retries.retries_used > 0 &&
               job->n_excuses++ < MAX_EXCUSES)
        job->retries.retries_used = 0;
      else if (verdict == WEIR_VERDICT_GIVE_UP)
        weir_dispatcher_fail_if_hopeless (self, job);
    }
}

void
weir_dispatcher_carry_out (WeirDispatcher *self, WeirHostQueue *queue, WeirVerdict verdict)
{
  gboolean rests = weir_host_queue_apply_state (queue);

  if (verdict != WEIR_VERDICT_NONE)
    apply_verdict (self, queue, verdict);
  if (rests || verdict == WEIR_VERDICT_GIVE_UP)
    weir_mirrors_route_all (queue, self->jobs, self->feeder);
  if (queue->fresh.length + queue->listings.length + queue->due.length + queue->held.length > 0 ||
      !weir_host_queue_get_standing (queue).is_trusted)
    weir_throttle_key_offer (queue->key);
}

/* ---- One failure ---- */

/* One origin can ask several things in turn, as ssh asks about its key and then for a password. */
static void
ask_for_login (WeirDispatcher *self, WeirLoginPrompt *prompt, const WeirSignIn *login)
{
  guint question = login->kind + g_str_hash (login->prompt != NULL ? login->prompt : "");

  weir_publisher_ask_login (self->tools->publisher, login,
                            prompt->answered != 0 && prompt->question == question);
  prompt->question = question;
  prompt->is_open = TRUE;
}

/* A sign-in page is the one failure for want of a login that comes with a status of success. */
char *
weir_dispatcher_dup_signed_out_origin (WeirDispatcher *self, WeirJob *job)
{
  g_autofree char *link = NULL;
  g_autofree char *origin = NULL;
  g_autoptr (WeirUrl) url = NULL;

  if (!g_error_matches (job->error, WEIR_ERROR, WEIR_ERROR_LOGIN) ||
      job->file->last.status / 100 != 2)
    return NULL;
  link = weir_mirrors_dup_link (job, job->link);
  url = weir_url_parse (link, NULL);
  origin = url != NULL ? weir_url_dup_origin (url) : NULL;
  return origin != NULL && g_hash_table_contains (self->sessions, origin)
             ? g_steal_pointer (&origin)
             : NULL;
}

/* A row that needs the login goes back to the queue, where any number can wait at no cost. */
static gboolean
wait_for_login (WeirDispatcher *self, WeirJob *job, const WeirAttemptEnd *end)
{
  g_autofree char *signed_out = weir_dispatcher_dup_signed_out_origin (self, job);
  WeirSignIn renewal = { .kind = WEIR_SIGN_IN_SESSION, .origin = signed_out };
  const WeirSignIn *login = end->login != NULL ? end->login : &renewal;
  const char *origin = login->origin;
  WeirEngineMode mode = self->tools->mode;
  WeirLoginPrompt *prompt;

  if (origin == NULL || is_stopping (self) ||
      (mode != WEIR_ENGINE_INTERACTIVE && mode != WEIR_ENGINE_PREVIEW))
    return FALSE;
  if (!g_hash_table_contains (self->login_prompts, origin))
    g_hash_table_insert (self->login_prompts, g_strdup (origin), g_new0 (WeirLoginPrompt, 1));
  prompt = g_hash_table_lookup (self->login_prompts, origin);
  if (prompt->was_declined)
    return FALSE;

  /* An attempt that began before the user's last answer has not tried that answer. */
  if (!prompt->is_open && end->started < prompt->answered)
    {
      weir_jobs_try_again (self->jobs, job, 0, NULL);
      return TRUE;
    }
  if (!prompt->is_open)
    ask_for_login (self, prompt, login);
  weir_verbose (job->file->links.url, "waits for a login to %s", origin);
  weir_host_state_set_login_needed (job->queue->state, origin);
  weir_dispatcher_release (self, job, WEIR_STATE_PASSED_OVER);
  return TRUE;
}

/* While the machine is offline, even "no such host" proves nothing. */
static gboolean
is_for_want_of_network (WeirDispatcher *self, const WeirJob *job, const WeirAttemptEnd *end)
{
  g_autoptr (WeirUrl) url = NULL;

  if (end->started >= self->tools->online_since ||
      g_error_matches (job->error, WEIR_ERROR, WEIR_ERROR_REFUSED) ||
      (job->file->last.status != 0 &&
       (job->queue->known_file != NULL || !weir_failure_is_temporary (job->error))))
    return FALSE;
  url = weir_url_parse (job->file->links.url, NULL);
  return url != NULL && !weir_url_is_loopback (url);
}

/* Returns whether the failure was the host's, in which case the job has been taken care of. */
static gboolean
tell_host (WeirDispatcher *self, WeirJob *job, const WeirAttemptEnd *end, gboolean may_be_the_hosts)
{
  WeirHostQueue *queue = job->queue;
  WeirHostFacts facts = weir_jobs_get_facts (queue, job);
  WeirHostFault fault = { .error = end->result.error,
                          .retry_after = end->result.retry_after,
                          .started = end->started,
                          .earlier_failure = job->last_failure,
                          .retries = self->tools->options->retries,
                          .status = job->file->last.status,
                          .made_headway = end->result.reached > job->retries.furthest,
                          .may_be_the_hosts = may_be_the_hosts };
  gboolean is_check = may_be_the_hosts && weir_host_state_is_check (queue->state, job);
  gboolean is_hosts;

  weir_dispatcher_carry_out (self, queue,
                             weir_host_state_note_failure (queue->state, &facts, &fault));
  job->last_failure = facts.now;
  is_hosts = may_be_the_hosts && weir_patience_classify (job->error) != WEIR_ANSWER_OTHER &&
             (is_check || weir_host_queue_get_standing (queue).is_down);

  /* The failure is held first, so that the verdict of the host check applies to it as well. */
  if (is_hosts)
    weir_jobs_hold_back (job);
  if (is_check)
    {
      facts = weir_jobs_get_facts (queue, job);
      weir_dispatcher_carry_out (self, queue,
                                 weir_host_state_note_check (queue->state, &facts, &fault));
    }
  else if (is_hosts)
    excuse (self, job);
  return is_hosts;
}

static WeirRetry
ask_policy (WeirDispatcher *self, WeirJob *job, const WeirAttemptEnd *end)
{
  const WeirOptions *options = self->tools->options;
  WeirRetries *retries = &job->retries;
  WeirFailure failure = { .error = job->error,
                          .reached = end->result.reached,
                          .retry_after = end->result.retry_after,
                          .overtime = end->overtime,
                          .paused = end->paused,
                          .n_mirrors = weir_mirrors_count (job),
                          .host_given_up =
                              weir_host_queue_get_standing (job->queue).given_up != NULL &&
                              job->file->links.mirrors == NULL,
                          .retries = options->retries,
                          .patience = options->patience,
                          .was_split = job->was_split };
  guint64 failed_before = job->failed_links;
  WeirRetry retry;

  /* Another round of the links is quicker than waiting for a mirror that rests. */
  job->failed_links |= G_GUINT64_CONSTANT (1) << job->link;
  if (failure.n_mirrors > 0 && retries->retries_used < options->retries &&
      (retries->mirror_may_recover || weir_failure_is_temporary (job->error)) &&
      !weir_mirrors_has_open_link (job, self->feeder))
    failure.n_mirrors = retries->mirror;

  retry = weir_retry_decide (retries, &failure, g_rand_double (self->tools->random));
  if (retry.kind != WEIR_RETRY_MIRROR)
    job->failed_links = retries->mirror > 0 ? failed_before : 0;
  return retry;
}

void
weir_dispatcher_handle_failure (WeirDispatcher *self, WeirJob *job, const WeirAttemptEnd *end)
{
  const WeirResult *result = &end->result;
  const char *reason = result->error->message;
  g_autofree char *shown = weir_verbose_is_enabled () ? weir_server_reason_strip (reason) : NULL;
  /* A host that was sending the file, or has asked for time to prepare it, is in order. */
  gboolean may_be_the_hosts = !is_stopping (self) && result->reached == 0 &&
                              !g_error_matches (result->error, WEIR_ERROR, WEIR_ERROR_NOT_READY);
  WeirRetry retry = { WEIR_RETRY_FREE, 0, "there was no network" };

  g_clear_error (&job->error);
  job->error = g_error_copy (result->error);
  job->was_told_to_wait = result->retry_after >= 0;
  if (wait_for_login (self, job, end))
    return;

  if (is_for_want_of_network (self, job, end))
    {
      reason = _ ("no network connection");
      weir_host_state_set_offline (job->queue->state, self->tools->online_since == WEIR_NEVER,
                                   weir_list_tools_now (self->tools));
    }
  else if (tell_host (self, job, end, may_be_the_hosts))
    return;
  else
    retry = ask_policy (self, job, end);

  if (retry.kind == WEIR_RETRY_NEVER)
    {
      WeirHostFacts facts = weir_jobs_get_facts (job->queue, job);
      gboolean is_held =
          may_be_the_hosts && weir_host_state_holds_back (job->queue->state, &facts, job->error);

      weir_verbose (job->file->links.url, "%s; %s", shown,
                    is_held ? "held back until its host has been checked" : retry.why);
      if (is_held)
        weir_jobs_hold_back (job);
      else
        weir_dispatcher_fail (self, job);
      return;
    }

  weir_verbose (job->file->links.url, "%s; again in %.1f s, since %s (retry %u of %u)", shown,
                (double) retry.wait / G_USEC_PER_SEC, retry.why, job->retries.retries_used,
                self->tools->options->retries);
  job->unconfirmed = result->unconfirmed;
  job->other_reading |= retry.kind == WEIR_RETRY_REFETCH && result->ambiguous;
  if (retry.kind == WEIR_RETRY_MIRROR || retry.kind == WEIR_RETRY_COUNTED)
    weir_mirrors_route (job, self->feeder);
  if (!is_stopping (self))
    weir_dispatcher_log_retry (self, job, reason, retry.wait);
  weir_jobs_try_again (self->jobs, job, retry.wait, reason);
}
