#include "config.h"

#include "weir-host-state.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-retry-policy.h"

/* A list may well have a block of private files among public ones. */
#define MAX_LOGINS_NEEDED 1000
/* The network monitor can be wrong, so a host that seems cut off is still tried this often. */
#define OFFLINE_REST (30 * G_TIME_SPAN_SECOND)

struct _WeirHostState
{
  const char *name; /* (unowned) */
  WeirHostHealth health;
  WeirPatience patience;
  WeirPacing pacing;
  /* The state owns the strings in here. The derived members are not kept up to date. */
  WeirHostStanding standing;

  gconstpointer check; /* (unowned) (nullable) This request is the host check that is under way. */
  GError *last_error;  /* (owned) (nullable) */
  /* Recent failures suggest giving up. A host that has served is still waited for until the user's
   * patience runs out. */
  gboolean is_hopeless;
  gint64 next_start;
  gint64 refuses_until;
  guint n_logins_needed; /* This many requests in a row wanted a login. */
};

WeirHostState *
weir_host_state_new (const char *name)
{
  return g_memdup2 (&(WeirHostState){ .name = name }, sizeof (WeirHostState));
}

static void
set_text (const char **member, const char *text)
{
  g_free ((char *) *member);
  *member = g_strdup (text);
}

void
weir_host_state_free (WeirHostState *self)
{
  set_text (&self->standing.rest_reason, NULL);
  set_text (&self->standing.given_up, NULL);
  set_text (&self->standing.login_origin, NULL);
  g_clear_error (&self->last_error);
  g_free (self);
}

WeirHostStanding
weir_host_state_get (const WeirHostState *self, gint64 now)
{
  WeirHostStanding standing = self->standing;

  standing.opens = self->n_logins_needed >= MAX_LOGINS_NEEDED
                       ? G_MAXINT64
                       : MAX (standing.rest_until, self->next_start);
  standing.opens_for_others = MAX (self->next_start, self->refuses_until);
  standing.allowance = weir_pacing_get_allowance (&self->pacing, now);
  standing.is_trusted = self->patience.phase == WEIR_HOST_TRUSTED && standing.given_up == NULL;
  standing.is_checking = self->check != NULL;
  standing.is_down = weir_patience_is_down (&self->patience);
  standing.is_in_doubt = standing.given_up == NULL &&
                         (standing.is_down || weir_host_health_is_in_doubt (&self->health));
  standing.bans = self->patience.bans;
  standing.down_since = self->patience.since;
  standing.rounds_down = self->patience.rounds;
  return standing;
}

static gboolean
is_waited_for (const WeirHostState *self, const WeirHostFacts *facts)
{
  return facts->options->patience > 0 && self->standing.has_served &&
         self->standing.given_up == NULL;
}

static void
keep_error (WeirHostState *self, const WeirHostFault *fault)
{
  if (fault->error == NULL || weir_patience_classify (fault->error) == WEIR_ANSWER_OTHER)
    return;
  g_clear_error (&self->last_error);
  self->last_error = g_error_copy (fault->error);
  self->standing.cause = weir_cause_find (fault->error, fault->status);
}

static WeirVerdict
give_up (WeirHostState *self)
{
  /* Translators: the first %s is the last thing that went wrong, the second a host name. */
  g_autofree char *reason =
      g_strdup_printf (_ ("%s; gave up on %s"), self->last_error->message, self->name);

  set_text (&self->standing.given_up, reason);
  self->standing.rest_until = 0;
  return WEIR_VERDICT_GIVE_UP;
}

static WeirVerdict
decide (WeirHostState *self, const WeirHostFacts *facts, WeirAnswer answer)
{
  gboolean was_down = weir_patience_is_down (&self->patience);
  WeirPatienceFacts known = {
    .patience = facts->options->patience,
    .has_unasked = facts->has_unasked,
    .all_fail = self->is_hopeless || (weir_host_health_fails_all_over (&self->health) &&
                                      facts->has_untried && facts->n_held > 0),
    .in_use = facts->is_offline || facts->n_running > 0,
    .now = facts->now,
    .chance = facts->chance,
  };
  WeirRuling ruling = weir_patience_decide (&self->patience, answer, &known);

  self->check = NULL;
  if (ruling.verdict == WEIR_VERDICT_NONE)
    self->next_start = MAX (self->next_start, facts->now + ruling.rest);
  else if (ruling.verdict == WEIR_VERDICT_FILES && weir_patience_judges_by_sample (&self->patience))
    return WEIR_VERDICT_ALL_FILES;
  else if (ruling.verdict == WEIR_VERDICT_GIVE_UP)
    return give_up (self);
  else if (ruling.verdict == WEIR_VERDICT_EXCUSED)
    weir_host_state_note_answer (self);
  else if (ruling.verdict == WEIR_VERDICT_DOWN)
    {
      if (self->patience.banned && facts->n_running == 0)
        weir_pacing_note_refusal (&self->pacing, facts->now);
      weir_host_state_rest (self, facts->now, ruling.rest, self->last_error->message);
      return was_down ? WEIR_VERDICT_STILL_DOWN : WEIR_VERDICT_DOWN;
    }
  return ruling.verdict;
}

/* ---- Requests ---- */

WeirAsk
weir_host_state_choose (WeirHostState *self, const WeirHostFacts *facts)
{
  WeirAsk ask;

  if (self->check != NULL ||
      facts->n_running >= MAX (weir_pacing_get_allowance (&self->pacing, facts->now), 1))
    return WEIR_ASK_NOTHING;

  /* The user has removed the rows that the check was about. */
  if (self->patience.phase == WEIR_HOST_CHECK_HELD && !facts->has_unasked)
    self->patience.phase = WEIR_HOST_TRUSTED;
  if (!facts->has_ready && facts->n_held > 0)
    weir_patience_begin_check (&self->patience, facts->now);

  ask = weir_patience_get_ask (&self->patience);
  if (ask == WEIR_ASK_KNOWN_FILE)
    return self->standing.has_served && facts->n_waiting > 0 ? ask : WEIR_ASK_NOTHING;
  return ask == WEIR_ASK_HELD_FAILURE || facts->has_ready ? ask : WEIR_ASK_NOTHING;
}

void
weir_host_state_note_start (WeirHostState *self, const WeirHostFacts *facts)
{
  gint64 gap = MAX (facts->options->wait, (gint64) self->pacing.spacing);
  WeirAsk ask = weir_patience_get_ask (&self->patience);

  if (gap > 0)
    self->next_start = facts->now + gap;
  if (ask != WEIR_ASK_FILES && facts->request != NULL)
    self->check = facts->request;
  if ((ask == WEIR_ASK_FILES || ask == WEIR_ASK_ANY_FILE) && facts->is_sample)
    self->health.samples++;
}

void
weir_host_state_note_allowance (WeirHostState *self,
                                WeirAllowance allowance,
                                gint64 started,
                                gint64 answered)
{
  weir_pacing_note_allowance (&self->pacing, allowance, started, answered);
}

void
weir_host_state_note_answer (WeirHostState *self)
{
  self->health = (WeirHostHealth){ 0 };
  self->is_hopeless = self->standing.is_offline = FALSE;
  if (self->n_logins_needed < MAX_LOGINS_NEEDED)
    self->n_logins_needed = 0;
}

WeirVerdict
weir_host_state_note_served (WeirHostState *self,
                             const WeirHostFacts *facts,
                             gint64 started,
                             gboolean whole)
{
  self->standing.has_served = TRUE;
  if (whole)
    weir_pacing_note_served (&self->pacing, FALSE, facts->now);
  weir_patience_note_served (&self->patience, started);
  return self->check == facts->request ? decide (self, facts, WEIR_ANSWER_SERVED)
                                       : WEIR_VERDICT_NONE;
}

static WeirVerdict
note_temporary_failure (WeirHostState *self, const WeirHostFacts *facts, const WeirHostFault *fault)
{
  WeirHostCure cure = weir_host_health_note_fault (&self->health, fault, facts->now, facts->chance);
  gboolean was_refused = g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_REFUSED);

  if (was_refused && facts->n_running == 0 && fault->retry_after < G_TIME_SPAN_SECOND)
    weir_pacing_note_refusal (&self->pacing, facts->now);
  self->is_hopeless = cure.give_up && !weir_patience_is_down (&self->patience) &&
                      weir_host_health_fails_all_over (&self->health);
  if (cure.give_up && !is_waited_for (self, facts))
    return give_up (self);

  if (cure.rest >= 0)
    weir_host_state_rest (self, facts->now, cure.rest, fault->error->message);
  if (was_refused)
    self->refuses_until = self->standing.rest_until;
  if (self->is_hopeless)
    weir_patience_begin_check (&self->patience, facts->now);
  return WEIR_VERDICT_NONE;
}

WeirVerdict
weir_host_state_note_failure (WeirHostState *self,
                              const WeirHostFacts *facts,
                              const WeirHostFault *fault)
{
  WeirAnswer answer = weir_patience_classify (fault->error);
  WeirVerdict verdict = WEIR_VERDICT_NONE;

  self->standing.n_errors++;
  keep_error (self, fault);
  if (fault->made_headway || !weir_failure_is_temporary (fault->error) ||
      g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_NOT_READY))
    weir_host_state_note_answer (self);
  else if (self->standing.given_up == NULL)
    verdict = note_temporary_failure (self, facts, fault);

  if (fault->may_be_the_hosts && answer != WEIR_ANSWER_OTHER && self->check != facts->request &&
      !weir_patience_is_down (&self->patience) && is_waited_for (self, facts))
    weir_patience_note_failure (&self->patience, answer, fault->started, facts->now);
  return verdict;
}

WeirVerdict
weir_host_state_note_end (WeirHostState *self, const WeirHostFacts *facts)
{
  /* A check that was stopped, or met trouble of its own, has shown nothing. */
  if (self->check == facts->request)
    self->check = NULL;

  if (weir_pacing_get_allowance (&self->pacing, facts->now) == 0)
    weir_host_state_rest (self, facts->now, self->pacing.resets - facts->now,
                          _ ("its allowance of requests is used up"));

  /* With no known file and no request that could bring one, the host cannot be checked. */
  if (!self->standing.has_served && facts->n_running == 0)
    {
      self->patience.phase = WEIR_HOST_TRUSTED;
      return facts->n_held > 0 ? WEIR_VERDICT_ALL_FILES : WEIR_VERDICT_NONE;
    }
  if (facts->n_held > 0)
    weir_patience_note_held (&self->patience, facts->n_held, facts->oldest_held, facts->now);
  return WEIR_VERDICT_NONE;
}

/* ---- Checks ---- */

gboolean
weir_host_state_is_check (const WeirHostState *self, gconstpointer request)
{
  return self->check == request;
}

WeirVerdict
weir_host_state_note_check (WeirHostState *self,
                            const WeirHostFacts *facts,
                            const WeirHostFault *fault)
{
  keep_error (self, fault);
  if (fault->error == NULL)
    weir_pacing_note_served (&self->pacing, TRUE, facts->now);
  else if (g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_REFUSED) && fault->retry_after > 0)
    weir_host_state_rest (self, facts->now, fault->retry_after, fault->error->message);
  return decide (self, facts, weir_patience_classify (fault->error));
}

gboolean
weir_host_state_holds_back (WeirHostState *self, const WeirHostFacts *facts, const GError *error)
{
  WeirAnswer answer = weir_patience_classify (error);
  /* A host that has served nothing yet may be serving its first request and refusing the rest. */
  gboolean may_yet_serve = answer == WEIR_ANSWER_FORBIDDEN && facts->options->patience > 0 &&
                           self->standing.given_up == NULL && facts->n_running > 0;

  if (answer == WEIR_ANSWER_OTHER || !(is_waited_for (self, facts) || may_yet_serve))
    return FALSE;
  if (!self->standing.has_served)
    weir_patience_begin_check (&self->patience, facts->now);
  return TRUE;
}

/* ---- Events from elsewhere ---- */

void
weir_host_state_rest (WeirHostState *self, gint64 now, gint64 span, const char *reason)
{
  gint64 until = now + MIN (span, G_TIME_SPAN_DAY);

  if (until <= self->standing.rest_until)
    return;
  self->standing.rest_until = until;
  set_text (&self->standing.rest_reason, reason);
}

void
weir_host_state_set_offline (WeirHostState *self, gboolean is_offline, gint64 now)
{
  if (is_offline)
    weir_host_state_rest (self, now, OFFLINE_REST, _ ("no network connection"));
  else if (self->standing.is_offline)
    self->standing.rest_until = 0;
  self->standing.is_offline = is_offline;
}

void
weir_host_state_set_login_needed (WeirHostState *self, const char *origin)
{
  set_text (&self->standing.login_origin, origin);
  self->n_logins_needed = origin != NULL ? self->n_logins_needed + 1 : 0;
}

void
weir_host_state_change_wait (WeirHostState *self, gint64 before, gint64 after)
{
  if (self->next_start != 0)
    self->next_start = after > 0 ? self->next_start + after - before : 0;
}

void
weir_host_state_restart_patience (WeirHostState *self, gint64 now)
{
  weir_patience_start_afresh (&self->patience, now);
}

void
weir_host_state_forget_ban (WeirHostState *self)
{
  if (!weir_patience_is_down (&self->patience) || !self->patience.banned)
    return;

  /* The known file has an old link too. So the next check asks for a waiting file instead. */
  self->patience.known_file_misleads = self->patience.known_file_works = TRUE;
  self->patience.phase = WEIR_HOST_DOWN;
  self->standing.rest_until = 0;
}

void
weir_host_state_forgive (WeirHostState *self)
{
  self->health = (WeirHostHealth){ 0 };
  self->is_hopeless = FALSE;
  set_text (&self->standing.given_up, NULL);
}
