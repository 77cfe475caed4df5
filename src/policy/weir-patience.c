#include "weir-patience.h"

#include "weir-error.h"
#include "weir-retry-policy.h"

#define FAILURES_BEFORE_CHECK 3
#define MOST_DOUBLINGS 3

#define MOST_HELD 512
#define LONGEST_HOLD (2 * G_TIME_SPAN_SECOND)
/* Failures are held this many times as long as the last check took, so that checks take only a
 * small share of the time. */
#define WAIT_PER_CHECK 30
#define SHORTEST_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

#define FORBIDDEN_BEFORE_SAMPLING 12
#define SAMPLES 2

#define LONGEST_INTERVAL 60
#define ROUNDS_OF_KNOWN_FILE 3

WeirAnswer
weir_patience_classify (const GError *error)
{
  if (error == NULL)
    return WEIR_ANSWER_SERVED;
  if (g_error_matches (error, WEIR_ERROR, WEIR_ERROR_FORBIDDEN) ||
      g_error_matches (error, WEIR_ERROR, WEIR_ERROR_BOT_CHECK))
    return WEIR_ANSWER_FORBIDDEN;

  /* A host name that has worked in this run has not really ceased to exist. */
  return weir_failure_is_temporary (error) ||
                 g_error_matches (error, WEIR_ERROR, WEIR_ERROR_NO_HOST)
             ? WEIR_ANSWER_FAILED
             : WEIR_ANSWER_OTHER;
}

gboolean
weir_patience_is_down (const WeirPatience *self)
{
  return self->phase == WEIR_HOST_DOWN || self->phase == WEIR_HOST_DOWN_BUT_SERVING;
}

WeirAsk
weir_patience_get_ask (const WeirPatience *self)
{
  gboolean alternates =
      !self->known_file_works && self->rounds > ROUNDS_OF_KNOWN_FILE && self->rounds % 2 == 0;

  if (self->phase == WEIR_HOST_TRUSTED)
    return WEIR_ASK_FILES;
  if (self->phase == WEIR_HOST_CHECK_HELD)
    return WEIR_ASK_HELD_FAILURE;
  return self->phase == WEIR_HOST_DOWN && (self->known_file_misleads || alternates)
             ? WEIR_ASK_ANY_FILE
             : WEIR_ASK_KNOWN_FILE;
}

void
weir_patience_begin_check (WeirPatience *self, gint64 now)
{
  if (self->phase != WEIR_HOST_TRUSTED)
    return;

  self->phase = WEIR_HOST_CHECK_FIRST;
  self->check_began = now;
  self->n_asked = 0;
}

void
weir_patience_note_served (WeirPatience *self, gint64 started)
{
  if (started >= self->last_failure)
    self->streak = 0;
}

void
weir_patience_note_failure (WeirPatience *self, WeirAnswer answer, gint64 started, gint64 now)
{
  guint borne = answer == WEIR_ANSWER_FORBIDDEN ? 1 : FAILURES_BEFORE_CHECK;

  if (self->streak == 0 || started >= self->last_failure)
    {
      self->streak++;
      self->last_failure = now;
    }
  if (self->streak >= borne << MIN (self->passed_checks, MOST_DOUBLINGS))
    weir_patience_begin_check (self, now);
}

void
weir_patience_note_held (WeirPatience *self, guint count, gint64 oldest, gint64 now)
{
  if (count >= MOST_HELD || now - oldest >= MAX (LONGEST_HOLD, WAIT_PER_CHECK * self->check_took))
    weir_patience_begin_check (self, now);
}

gboolean
weir_patience_judges_by_sample (const WeirPatience *self)
{
  return self->links_work_once || (!self->bans && self->n_forbidden >= FORBIDDEN_BEFORE_SAMPLING);
}

void
weir_patience_start_afresh (WeirPatience *self, gint64 now)
{
  self->since = self->check_began = now;
}

static WeirRuling
trust (WeirPatience *self, WeirVerdict verdict, gint64 now)
{
  if (verdict == WEIR_VERDICT_FILES)
    self->check_took = now - self->check_began;
  self->passed_checks = verdict == WEIR_VERDICT_FILES ? self->passed_checks + 1 : 0;
  self->phase = WEIR_HOST_TRUSTED;
  self->streak = self->rounds = 0;
  self->known_file_misleads = FALSE;
  return (WeirRuling){ .verdict = verdict };
}

static WeirRuling
go_on (WeirPatience *self, WeirHostPhase phase, gint64 rest)
{
  self->phase = phase;
  return (WeirRuling){ WEIR_VERDICT_NONE, rest };
}

static gint64
get_interval (const WeirPatience *self, double chance)
{
  double seconds = MIN (1u << MIN (self->rounds - 1, 8), LONGEST_INTERVAL);

  return (gint64) (seconds * (1 + chance) / 2 * G_USEC_PER_SEC);
}

static WeirRuling
wait_for_host (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts)
{
  gint64 left;

  if (!weir_patience_is_down (self) || facts->in_use)
    self->since = facts->now;
  self->phase = WEIR_HOST_DOWN;
  self->banned = answer == WEIR_ANSWER_FORBIDDEN;
  self->bans |= self->banned;
  self->rounds++;

  left = self->since + facts->patience - facts->now;
  if (left <= 0)
    return trust (self, WEIR_VERDICT_GIVE_UP, facts->now);
  return (WeirRuling){ WEIR_VERDICT_DOWN, MIN (get_interval (self, facts->chance), left) };
}

static WeirRuling
decide_on_held_failure (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts)
{
  if (answer != WEIR_ANSWER_FORBIDDEN)
    {
      self->bans |= answer == WEIR_ANSWER_SERVED;
      return trust (self, WEIR_VERDICT_EXCUSED, facts->now);
    }

  self->n_forbidden++;
  self->n_asked++;
  if (!facts->has_unasked || (weir_patience_judges_by_sample (self) && self->n_asked >= SAMPLES))
    return go_on (self, WEIR_HOST_CHECK_LAST, 0);
  return go_on (self, WEIR_HOST_CHECK_HELD, 0);
}

static WeirRuling
decide_on_any_file (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts)
{
  if (answer == WEIR_ANSWER_FORBIDDEN || answer == WEIR_ANSWER_FAILED)
    return wait_for_host (self, answer, facts);
  if (self->banned && !self->known_file_works)
    return go_on (self, WEIR_HOST_DOWN_BUT_SERVING, get_interval (self, facts->chance) / 4);
  return trust (self, WEIR_VERDICT_EXCUSED, facts->now);
}

static WeirRuling
decide_on_known_file (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts)
{
  gboolean forbidden = answer == WEIR_ANSWER_FORBIDDEN;

  self->known_file_works |= answer == WEIR_ANSWER_SERVED;
  self->links_work_once |= forbidden && self->phase == WEIR_HOST_DOWN_BUT_SERVING;
  if (answer == WEIR_ANSWER_FAILED || (forbidden && !self->links_work_once))
    return wait_for_host (self, answer, facts);
  if (weir_patience_is_down (self))
    return trust (self, WEIR_VERDICT_EXCUSED, facts->now);

  if (self->phase == WEIR_HOST_CHECK_FIRST && facts->all_fail)
    {
      self->known_file_misleads = TRUE;
      return wait_for_host (self, WEIR_ANSWER_FAILED, facts);
    }
  if (self->phase == WEIR_HOST_CHECK_LAST || !facts->has_unasked || self->links_work_once)
    return trust (self, WEIR_VERDICT_FILES, facts->now);
  if (self->phase == WEIR_HOST_CHECK_FIRST)
    return go_on (self, WEIR_HOST_CHECK_SECOND, 0);
  return go_on (self, WEIR_HOST_CHECK_HELD,
                CLAMP (facts->now - self->check_began, SHORTEST_PAUSE, LONGEST_HOLD));
}

WeirRuling
weir_patience_decide (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts)
{
  WeirAsk ask = weir_patience_get_ask (self);

  if (ask == WEIR_ASK_KNOWN_FILE)
    return decide_on_known_file (self, answer, facts);
  if (ask == WEIR_ASK_HELD_FAILURE)
    return decide_on_held_failure (self, answer, facts);
  if (ask == WEIR_ASK_ANY_FILE)
    return decide_on_any_file (self, answer, facts);
  return (WeirRuling){ .verdict = WEIR_VERDICT_NONE };
}
