#include "config.h"

#include "weir-host-watch.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-mirrors.h"
#include "weir-server-reason.h"
#include "weir-text.h"
#include "weir-verbose.h"

/* A silence longer than this would look like a hang, so the log says how long it is. */
#define LONG_REST (45 * G_TIME_SPAN_SECOND)

/* A file whose request brings the host down, or earns a ban, must not do so for ever. */
#define MAX_EXCUSES 20

static gint64
now (const WeirHostWatch *self)
{
  return weir_clock_get_time (self->clock);
}

static guint
count_running (const WeirHost *host)
{
  return weir_throttle_key_get_running (host->key);
}

static gboolean
is_waited_for (const WeirHostWatch *self, const WeirHost *host)
{
  return self->options->patience > 0 && host->known_url != NULL && host->given_up == NULL;
}

static gboolean
is_forbidden (const WeirJob *job)
{
  return weir_patience_classify (job->error) == WEIR_ANSWER_FORBIDDEN;
}

void
weir_host_watch_log_retry (WeirHostWatch *self, WeirJob *job, const char *reason, gint64 wait)
{
  gint64 rest = MAX (wait, job->host->rest_until - now (self));
  g_autofree char *duration = rest > LONG_REST ? weir_text_duration (rest / G_USEC_PER_SEC) : NULL;
  /* Translators: a reason such as "429 Too Many Requests", and a time such as "2 min". */
  g_autofree char *told = duration != NULL
                              ? g_strdup_printf (_ ("%s; waiting %s"), reason, duration)
                              : g_strdup (reason);

  weir_publisher_add_event (self->publisher,
                            weir_event_new (WEIR_EVENT_RETRYING, job->file->links.url, told));
}

static void
rest (WeirHostWatch *self, WeirHost *host, gint64 span, const char *reason)
{
  g_autofree char *shown = weir_server_reason_strip (reason);

  weir_verbose (NULL, "%s: rests for %.1f s, after %s", host->name, (double) span / G_USEC_PER_SEC,
                shown);
  weir_host_rest (host, now (self) + span, reason);
  weir_mirrors_route_all (host, self->jobs, self->feeder, now (self));
}

/* ---- Verdicts ---- */

/* It is tried again, at no cost. */
static void
excuse (WeirHostWatch *self, WeirJob *job)
{
  job->asked_again = FALSE;
  job->retries.retries_used = job->retries.mirror = 0;
  job->failed_links = 0;
  weir_jobs_try_again (self->jobs, job, 0, NULL);
  weir_mirrors_route (job, self->jobs, self->feeder, now (self));
  weir_host_watch_log_retry (self, job, job->error->message, 0);
}

static void
excuse_all (WeirHostWatch *self, WeirHost *host, gboolean down)
{
  g_autoptr (GPtrArray) jobs = weir_jobs_list_waiting (self->jobs, host);
  guint n_suspects = host->suspects.length;

  for (guint i = 0; i < jobs->len; i++)
    {
      WeirJob *job = jobs->pdata[i];

      if (i >= n_suspects && down && job->retries.retries_used > 0 &&
          job->n_excuses++ < MAX_EXCUSES)
        job->retries.retries_used = 0;
      else if (i < n_suspects && down && (job->n_excuses += i == 0) > MAX_EXCUSES)
        self->fail (job, self->owner);
      else if (i < n_suspects)
        excuse (self, job);
    }
}

/* The suspects fail for good; those with a 403 that were not asked again, only if @unasked_too. */
static void
convict (WeirHostWatch *self, WeirHost *host, gboolean unasked_too)
{
  for (GList *link = host->suspects.head, *next; link != NULL; link = next)
    {
      WeirJob *job = link->data;

      next = link->next;
      if (job->asked_again || !is_forbidden (job) || unasked_too)
        self->fail (job, self->owner);
    }
}

static void
give_up (WeirHostWatch *self, WeirHost *host)
{
  weir_verbose (NULL, "%s: given up on, after %u URLs and %u rests without an answer", host->name,
                host->health.urls, host->health.rounds);
  weir_host_give_up (host);
  convict (self, host, TRUE);
  weir_mirrors_route_all (host, self->jobs, self->feeder, now (self));
  self->given_up (host, self->owner);
}

/* The latest one with a 403 that has not been asked again, or NULL. */
static WeirJob *
find_unasked (const WeirHost *host)
{
  for (GList *link = host->suspects.tail; link != NULL; link = link->prev)
    if (is_forbidden (link->data) && !((WeirJob *) link->data)->asked_again)
      return link->data;
  return NULL;
}

static void
decide (WeirHostWatch *self, WeirHost *host, WeirAnswer answer)
{
  WeirPatience *patience = &host->patience;
  gboolean was_down = weir_patience_is_down (patience);
  WeirPatienceFacts facts = {
    self->options->patience,
    find_unasked (host) != NULL,
    host->hopeless || (weir_host_health_fails_all_over (&host->health) && host->fresh.length > 0 &&
                       host->suspects.length > 0),
    self->offline || count_running (host) > 0,
    now (self),
    g_rand_double (self->random),
  };
  WeirRuling ruling = weir_patience_decide (patience, answer, &facts);

  host->question = NULL;
  if (ruling.verdict == WEIR_VERDICT_NONE)
    weir_host_set_next_start (host, MAX (host->next_start, facts.now + ruling.rest));
  else if (ruling.verdict == WEIR_VERDICT_FILES)
    {
      weir_verbose (NULL, "%s: is in order, so the fault is the files'", host->name);
      convict (self, host, weir_patience_judges_by_sample (patience));
    }
  else if (ruling.verdict == WEIR_VERDICT_GIVE_UP)
    give_up (self, host);
  else if (ruling.verdict == WEIR_VERDICT_EXCUSED)
    {
      weir_verbose (NULL, "%s: serves again", host->name);
      weir_host_note_answer (host);
      excuse_all (self, host, FALSE);
    }
  else
    {
      if (patience->banned && count_running (host) == 0)
        weir_pacing_note_refusal (&host->pacing, facts.now);
      rest (self, host, ruling.rest, host->last_error->message);
      excuse_all (self, host, !was_down);
    }
}

/* ---- What is asked next ---- */

static WeirJob *
take_for_question (WeirHostWatch *self, WeirHost *host, WeirAsk ask)
{
  WeirJob *job = ask == WEIR_ASK_SUSPECT ? find_unasked (host) : weir_jobs_take (self->jobs, host);

  if (job != NULL && ask == WEIR_ASK_SUSPECT)
    {
      job->asked_again = TRUE;
      weir_jobs_take_suspect (self->jobs, job);
      weir_host_watch_log_retry (self, job, job->error->message, 0);
    }
  /* The user has removed the suspects. */
  else if (ask == WEIR_ASK_SUSPECT)
    {
      host->patience.phase = WEIR_HOST_TRUSTED;
      return weir_jobs_take (self->jobs, host);
    }
  host->question = job;
  return job;
}

WeirJob *
weir_host_watch_take (WeirHostWatch *self, WeirHost *host, gboolean *probe)
{
  WeirAsk ask = weir_patience_get_ask (&host->patience);
  WeirJob *job = NULL;

  *probe = FALSE;
  if (host->question != NULL ||
      count_running (host) >= MAX (weir_pacing_get_room (&host->pacing, now (self)), 1))
    return NULL;

  if (ask == WEIR_ASK_FILES)
    job = weir_jobs_take (self->jobs, host);
  else if (ask != WEIR_ASK_KNOWN_FILE)
    return take_for_question (self, host, ask);

  if (job != NULL || (ask == WEIR_ASK_FILES && host->suspects.length == 0))
    return job;

  weir_patience_begin_check (&host->patience, now (self));
  *probe = host->known_url != NULL && host->n_jobs > count_running (host);
  host->question = *probe ? host : NULL;
  return NULL;
}

void
weir_host_watch_note_start (WeirHostWatch *self, WeirHost *host)
{
  gint64 gap = MAX (self->options->wait, (gint64) host->pacing.spacing);

  if (gap > 0)
    weir_host_set_next_start (host, now (self) + gap);
  weir_feeder_note_start (self->feeder, host);
}

/* ---- What has come of it ---- */

void
weir_host_watch_note_served (WeirHostWatch *self, WeirJob *job, gboolean whole)
{
  WeirHost *host = job->host;

  if (whole || host->known_url == NULL)
    {
      g_free (host->known_url);
      host->known_url = weir_mirrors_dup_url (job);
      host->known_provenance = weir_file_get_provenance (job->file, host->known_url);
    }

  if (whole)
    weir_pacing_note_served (&host->pacing, FALSE, now (self));
  weir_patience_note_served (&host->patience, job->ticket.started);
  if (host->question == job)
    decide (self, host, WEIR_ANSWER_SERVED);
  if (host->patience.phase != WEIR_HOST_TRUSTED)
    weir_throttle_key_offer (host->key);
}

void
weir_host_watch_note_fault (WeirHostWatch *self, WeirHost *host, const WeirHostFault *fault)
{
  WeirHostCure cure;

  if (host->given_up != NULL)
    return;

  cure =
      weir_host_health_note_fault (&host->health, fault, now (self), g_rand_double (self->random));
  if (g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_REFUSED) && count_running (host) == 0 &&
      fault->retry_after < G_TIME_SPAN_SECOND)
    weir_pacing_note_refusal (&host->pacing, now (self));

  host->hopeless = cure.give_up && !weir_patience_is_down (&host->patience) &&
                   weir_host_health_fails_all_over (&host->health);
  if (cure.give_up && !is_waited_for (self, host))
    give_up (self, host);
  else if (cure.rest >= 0)
    rest (self, host, cure.rest, fault->error->message);
  if (g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_REFUSED))
    host->refuses_until = host->rest_until;
  if (host->hopeless && is_waited_for (self, host))
    weir_patience_begin_check (&host->patience, now (self));
}

gboolean
weir_host_watch_take_failure (WeirHostWatch *self, WeirJob *job, gint64 started)
{
  WeirHost *host = job->host;
  WeirAnswer answer = weir_patience_classify (job->error);
  gboolean was_asked = host->question == job;

  if (answer != WEIR_ANSWER_OTHER && (was_asked || weir_patience_is_down (&host->patience)))
    {
      /* Whatever is decided then applies to it as well. */
      weir_jobs_hold_back (self->jobs, job);
      if (was_asked)
        decide (self, host, answer);
      else
        excuse (self, job);
      return TRUE;
    }

  if (was_asked)
    decide (self, host, answer);
  else if (answer != WEIR_ANSWER_OTHER && is_waited_for (self, host))
    weir_patience_note_failure (&host->patience, answer, started, now (self));
  return FALSE;
}

gboolean
weir_host_watch_hold_back (WeirHostWatch *self, WeirJob *job)
{
  WeirHost *host = job->host;

  /* A host that has served nothing yet may be about to, and to be refusing the rest meanwhile. */
  if (weir_patience_classify (job->error) == WEIR_ANSWER_OTHER ||
      !(is_waited_for (self, host) || (is_forbidden (job) && self->options->patience > 0 &&
                                       host->given_up == NULL && count_running (host) > 0)))
    return FALSE;

  weir_jobs_hold_back (self->jobs, job);
  if (host->known_url == NULL)
    weir_patience_begin_check (&host->patience, now (self));
  return TRUE;
}

void
weir_host_watch_note_probe (WeirHostWatch *self, WeirHost *host, const GError *error)
{
  if (error == NULL)
    weir_pacing_note_served (&host->pacing, TRUE, now (self));
  decide (self, host, weir_patience_classify (error));
}

void
weir_host_watch_review (WeirHostWatch *self, WeirHost *host)
{
  WeirPatience *patience = &host->patience;
  const WeirJob *oldest;

  if (weir_pacing_get_room (&host->pacing, now (self)) == 0 &&
      host->rest_until < host->pacing.resets)
    rest (self, host, host->pacing.resets - now (self), _ ("its allowance of requests is used up"));

  if (host->known_url == NULL && count_running (host) == 0)
    {
      patience->phase = WEIR_HOST_TRUSTED;
      convict (self, host, TRUE);
    }

  oldest = g_queue_peek_head (&host->suspects);
  if (oldest != NULL)
    weir_patience_note_suspects (patience, host->suspects.length, oldest->last_failure, now (self));
  if (host->n_jobs > count_running (host))
    weir_throttle_key_offer (host->key);
  weir_feeder_note_change (self->feeder, host);
}
