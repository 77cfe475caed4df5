#include "config.h"

#include "weir-dispatcher-failures.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-mirrors.h"
#include "weir-server-reason.h"
#include "weir-url.h"
#include "weir-verbose.h"

/* The monitor can be wrong, as on a network with no route outward, so the host is still tried. */
#define OFFLINE_REST (30 * G_TIME_SPAN_SECOND)

typedef struct
{
  gboolean open; /* The user has been asked and has not answered. */
  gboolean declined;
  gint64 answered; /* When, or 0. */
} Question;

struct _WeirFailureHandler
{
  WeirHostWatch *watch;
  gboolean asks_logins;
  WeirPassOverFunc pass_over;

  GHashTable *questions; /* Owned: origin → Question. */
  gint64 online_since;   /* WEIR_NEVER while offline. */
};

static gint64
now (const WeirFailureHandler *self)
{
  return weir_clock_get_time (self->watch->clock);
}

/* A row that needs the login goes back to the queue, where any number can wait at no cost. */
static gboolean
wait_for_login (WeirFailureHandler *self, WeirJob *job, const WeirAttemptEnd *end)
{
  const char *origin = end->result.login_origin;
  Question *question;

  if (origin == NULL || !self->asks_logins)
    return FALSE;

  if (!g_hash_table_contains (self->questions, origin))
    g_hash_table_insert (self->questions, g_strdup (origin), g_new0 (Question, 1));
  question = g_hash_table_lookup (self->questions, origin);
  if (question->declined)
    return FALSE;

  /* An attempt from before the last answer has not tried it. */
  if (!question->open && end->started < question->answered)
    {
      weir_jobs_try_again (self->watch->jobs, job, 0, NULL);
      return TRUE;
    }

  if (!question->open)
    weir_publisher_ask_login (self->watch->publisher, origin, question->answered != 0);
  question->open = TRUE;
  weir_verbose (job->file->links.url, "waits for a login to %s", origin);
  weir_host_note_login_needed (job->host, origin);
  self->pass_over (job, self->watch->owner);
  return TRUE;
}

/* Offline, even "no such host" proves nothing. */
static gboolean
is_for_want_of_network (const WeirFailureHandler *self,
                        const WeirJob *job,
                        const WeirAttemptEnd *end)
{
  g_autoptr (WeirUrl) url = NULL;

  if (end->started >= self->online_since ||
      g_error_matches (end->result.error, WEIR_ERROR, WEIR_ERROR_REFUSED) ||
      (job->file->last.status != 0 &&
       (job->host->known_url != NULL || !weir_failure_is_temporary (end->result.error))))
    return FALSE;

  url = weir_url_parse (job->file->links.url, NULL);
  return url != NULL && !weir_url_is_loopback (url);
}

static void
tell_host (WeirFailureHandler *self, WeirJob *job, const WeirAttemptEnd *end)
{
  WeirHostFault fault = { job->error, end->result.retry_after, end->started, job->last_failure,
                          self->watch->options->retries };
  WeirHost *host = job->host;

  host->errors++;
  if (weir_patience_classify (job->error) != WEIR_ANSWER_OTHER)
    weir_host_note_error (host, job->error, job->file->last.status);

  if (end->result.reached > job->retries.furthest || !weir_failure_is_temporary (job->error) ||
      g_error_matches (job->error, WEIR_ERROR, WEIR_ERROR_NOT_READY))
    weir_host_note_answer (host);
  else
    weir_host_watch_note_fault (self->watch, host, &fault);
}

static WeirRetry
ask_policy (WeirFailureHandler *self, WeirJob *job, const WeirAttemptEnd *end)
{
  const WeirOptions *options = self->watch->options;
  WeirRetries *retries = &job->retries;
  WeirFailure failure = { job->error,
                          end->result.reached,
                          end->result.retry_after,
                          end->overtime,
                          end->paused,
                          weir_mirrors_count (job),
                          job->host->given_up != NULL && job->file->links.mirrors == NULL,
                          options->retries,
                          options->patience,
                          job->was_split };
  guint64 failed_before = job->failed_links;
  WeirRetry retry;

  /* Another round is quicker than waiting for a mirror that rests. */
  job->failed_links |= G_GUINT64_CONSTANT (1) << job->link;
  if (failure.n_mirrors > 0 && retries->retries_used < options->retries &&
      (retries->mirror_may_recover || weir_failure_is_temporary (job->error)) &&
      !weir_mirrors_has_open_link (job, self->watch->feeder, now (self)))
    failure.n_mirrors = retries->mirror;

  retry = weir_retry_decide (retries, &failure, g_rand_double (self->watch->random));
  if (retry.kind != WEIR_RETRY_MIRROR)
    job->failed_links = retries->mirror > 0 ? failed_before : 0;
  return retry;
}

gboolean
weir_failure_handler_try_again (WeirFailureHandler *self,
                                WeirJob *job,
                                const WeirAttemptEnd *end,
                                gboolean stopping)
{
  WeirHostWatch *watch = self->watch;
  const WeirResult *result = &end->result;
  const char *reason = result->error->message;
  g_autofree char *shown = weir_verbose_is_enabled () ? weir_server_reason_strip (reason) : NULL;
  /* What was sending the file, or has asked for time, was there. */
  gboolean in_doubt = !stopping && result->reached == 0 &&
                      !g_error_matches (result->error, WEIR_ERROR, WEIR_ERROR_NOT_READY);
  WeirRetry retry = { WEIR_RETRY_FREE, 0, "there was no network" };

  g_clear_error (&job->error);
  job->error = g_error_copy (result->error);
  job->was_told_to_wait = result->retry_after >= 0;
  if (!stopping && wait_for_login (self, job, end))
    return TRUE;

  if (is_for_want_of_network (self, job, end))
    {
      reason = _ ("no network connection");
      job->host->offline = self->online_since == WEIR_NEVER;
      if (job->host->offline)
        weir_host_rest (job->host, now (self) + OFFLINE_REST, reason);
    }
  else
    {
      tell_host (self, job, end);
      job->last_failure = now (self);
      if (in_doubt && weir_host_watch_take_failure (watch, job, end->started))
        return TRUE;
      retry = ask_policy (self, job, end);
    }

  if (retry.kind == WEIR_RETRY_NEVER)
    {
      gboolean held = in_doubt && weir_host_watch_hold_back (watch, job);

      weir_verbose (job->file->links.url, "%s; %s", shown,
                    held ? "held back until its host has been checked" : retry.why);
      return held;
    }

  weir_verbose (job->file->links.url, "%s; again in %.1f s, since %s (retry %u of %u)", shown,
                (double) retry.wait / G_USEC_PER_SEC, retry.why, job->retries.retries_used,
                watch->options->retries);
  job->unconfirmed = result->unconfirmed;
  job->other_reading |= retry.kind == WEIR_RETRY_REFETCH && result->ambiguous;
  if (retry.kind == WEIR_RETRY_MIRROR || retry.kind == WEIR_RETRY_COUNTED)
    weir_mirrors_route (job, watch->jobs, watch->feeder, now (self));
  if (!stopping)
    weir_host_watch_log_retry (watch, job, reason, retry.wait);
  weir_jobs_try_again (watch->jobs, job, retry.wait, reason);
  return TRUE;
}

void
weir_failure_handler_set_online (WeirFailureHandler *self, gboolean online)
{
  if (online != (self->online_since != WEIR_NEVER))
    self->online_since = online ? now (self) : WEIR_NEVER;
  self->watch->offline = !online;
}

void
weir_failure_handler_note_login (WeirFailureHandler *self, const char *origin, gboolean declined)
{
  Question *question = g_hash_table_lookup (self->questions, origin);

  if (question != NULL)
    *question = (Question){ .declined = declined, .answered = now (self) };
}

static gboolean
is_open (gpointer origin, gpointer question, gpointer unused)
{
  return ((Question *) question)->open;
}

gboolean
weir_failure_handler_awaits_login (WeirFailureHandler *self)
{
  return g_hash_table_find (self->questions, is_open, NULL) != NULL;
}

static gboolean
is_declined (gpointer origin, gpointer question, gpointer unused)
{
  return ((Question *) question)->declined;
}

void
weir_failure_handler_forget_logins (WeirFailureHandler *self, gboolean all)
{
  if (all)
    g_hash_table_remove_all (self->questions);
  else
    g_hash_table_foreach_remove (self->questions, is_declined, NULL);
}

WeirFailureHandler *
weir_failure_handler_new (WeirHostWatch *watch, gboolean asks_logins, WeirPassOverFunc pass_over)
{
  WeirFailureHandler self = { watch, asks_logins, pass_over,
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_failure_handler_free (WeirFailureHandler *self)
{
  g_hash_table_unref (self->questions);
  g_free (self);
}
