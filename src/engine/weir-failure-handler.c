#include "config.h"

#include "weir-failure-handler.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-verbose.h"

/* A silence longer than this would look like a hang, so the log says how long it is. */
#define LONG_REST (45 * G_TIME_SPAN_SECOND)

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
  WeirJobs *jobs;
  WeirPublisher *publisher;
  WeirClock *clock;
  GRand *random;
  gboolean asks_logins;

  GHashTable *questions; /* Owned: origin → Question. */
  gint64 online_since;   /* WEIR_NEVER while offline. */
};

static gint64
now (const WeirFailureHandler *self)
{
  return weir_clock_get_time (self->clock);
}

static double
to_seconds (gint64 span)
{
  return (double) span / G_USEC_PER_SEC;
}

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
  if (!question->open && end->started >= question->answered)
    {
      question->open = TRUE;
      weir_publisher_ask_login (self->publisher, origin, question->answered != 0);
    }
  if (question->open)
    weir_host_wait_for_login (job->host, origin);

  weir_verbose (job->file->links.url, "waits for a login to %s", origin);
  weir_jobs_try_again (self->jobs, job, 0, NULL);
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
      (job->file->last.status != 0 && !weir_failure_is_temporary (end->result.error)))
    return FALSE;

  url = weir_url_parse (job->file->links.url, NULL);
  return url != NULL && !weir_url_is_loopback (url);
}

static void
tell_host (WeirFailureHandler *self, WeirJob *job, const WeirAttemptEnd *end, guint retries)
{
  const GError *error = end->result.error;
  WeirHostFault fault = { error, end->result.retry_after, end->started, job->last_failure,
                          retries };
  gboolean refused = g_error_matches (error, WEIR_ERROR, WEIR_ERROR_REFUSED);
  guint n_mirrors = weir_job_count_mirrors (job);
  WeirHost *host = job->host;
  WeirHostCure cure;

  host->errors++;
  if (n_mirrors > 0 && !(refused && job->retries.mirror == n_mirrors))
    return;
  if (end->result.reached > job->retries.furthest || !weir_failure_is_temporary (error))
    {
      weir_host_note_answer (host);
      return;
    }
  if (host->given_up != NULL)
    return;

  cure =
      weir_host_health_note_fault (&host->health, &fault, now (self), g_rand_double (self->random));
  if (cure.give_up)
    {
      weir_verbose (NULL, "%s: given up on, after %u URLs and %u rests without an answer",
                    host->name, host->health.urls, host->health.rounds);
      weir_host_give_up (host, error->message);
    }
  else if (cure.rest >= 0)
    {
      weir_verbose (NULL, "%s: rests for %.1f s, after %s", host->name, to_seconds (cure.rest),
                    error->message);
      weir_host_rest (host, now (self) + cure.rest, error->message);
    }
}

static void
log_retry (WeirFailureHandler *self, const WeirJob *job, const char *reason)
{
  gint64 rest = job->host->rest_until - now (self);
  g_autofree char *duration = rest > LONG_REST ? weir_text_duration (rest / G_USEC_PER_SEC) : NULL;
  /* Translators: a reason such as "429 Too Many Requests", and a time such as "2 min". */
  g_autofree char *told = duration != NULL
                              ? g_strdup_printf (_ ("%s; waiting %s"), reason, duration)
                              : g_strdup (reason);

  weir_publisher_add_event (self->publisher,
                            weir_event_new (WEIR_EVENT_RETRYING, job->file->links.url, told));
}

gboolean
weir_failure_handler_try_again (WeirFailureHandler *self,
                                WeirJob *job,
                                const WeirAttemptEnd *end,
                                guint retries,
                                gboolean stopping)
{
  const WeirResult *result = &end->result;
  const char *reason = result->error->message;
  WeirRetry retry = { WEIR_RETRY_FREE, 0, "there was no network" };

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
      tell_host (self, job, end, retries);
      job->last_failure = now (self);
      retry = weir_retry_decide (&job->retries,
                                 &(WeirFailure){ result->error, result->reached,
                                                 result->retry_after, end->overtime, end->paused,
                                                 weir_job_count_mirrors (job),
                                                 job->host->given_up != NULL, retries },
                                 g_rand_double (self->random));
    }

  if (retry.kind == WEIR_RETRY_NEVER)
    {
      weir_verbose (job->file->links.url, "not tried again, since %s", retry.why);
      return FALSE;
    }

  weir_verbose (job->file->links.url, "tried again in %.1f s, since %s; %u of %u retries used",
                to_seconds (retry.wait), retry.why, job->retries.retries_used, retries);
  job->unconfirmed = result->unconfirmed;
  job->other_reading |= retry.kind == WEIR_RETRY_REFETCH && result->ambiguous;
  if (!stopping)
    log_retry (self, job, reason);
  weir_jobs_try_again (self->jobs, job, retry.wait, reason);
  return TRUE;
}

void
weir_failure_handler_set_online (WeirFailureHandler *self, gboolean online)
{
  if (online != (self->online_since != WEIR_NEVER))
    self->online_since = online ? now (self) : WEIR_NEVER;
}

void
weir_failure_handler_note_login (WeirFailureHandler *self, const char *origin, gboolean declined)
{
  Question *question = g_hash_table_lookup (self->questions, origin);

  if (question != NULL)
    *question = (Question){ .declined = declined, .answered = now (self) };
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
weir_failure_handler_new (
    WeirJobs *jobs, WeirPublisher *publisher, WeirClock *clock, GRand *random, gboolean asks_logins)
{
  WeirFailureHandler self = {
    jobs,   publisher,   clock,
    random, asks_logins, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free)
  };

  return g_memdup2 (&self, sizeof self);
}

void
weir_failure_handler_free (WeirFailureHandler *self)
{
  g_hash_table_unref (self->questions);
  g_free (self);
}
