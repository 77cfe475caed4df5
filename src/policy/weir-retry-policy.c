#include "weir-retry-policy.h"

#include <gio/gio.h>

#include "weir-error.h"

#define LONGEST_BACK_OFF 30
#define LONGEST_UNNAMED_WAIT (10 * G_TIME_SPAN_MINUTE)

/* This wait is long enough to avoid spinning on a server that always drops the connection. */
#define SHORT_WAIT (100 * G_TIME_SPAN_MILLISECOND)

gint64
weir_back_off (guint failures, double chance)
{
  double seconds = MIN (1u << MIN (failures - 1, 8), LONGEST_BACK_OFF);

  return (gint64) (seconds * (1 + chance) / 2 * G_USEC_PER_SEC);
}

gboolean
weir_failure_is_time_out (const GError *error)
{
  return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
}

gboolean
weir_failure_is_temporary (const GError *error)
{
  return g_error_matches (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY) ||
         g_error_matches (error, WEIR_ERROR, WEIR_ERROR_UNREACHABLE) ||
         g_error_matches (error, WEIR_ERROR, WEIR_ERROR_REFUSED) ||
         g_error_matches (error, WEIR_ERROR, WEIR_ERROR_NOT_READY) ||
         weir_failure_is_time_out (error);
}

WeirRetry
weir_retry_decide (WeirRetries *retries, const WeirFailure *failure, double chance)
{
  gboolean temporary = weir_failure_is_temporary (failure->error);
  gboolean refused = g_error_matches (failure->error, WEIR_ERROR, WEIR_ERROR_REFUSED);
  gboolean first_refusal = refused && !retries->refused;
  gboolean headway = failure->reached > retries->furthest && !failure->overtime;
  gint64 named_wait = refused ? 0 : MIN (failure->retry_after, G_TIME_SPAN_DAY);

  retries->furthest = MAX (retries->furthest, failure->reached);
  retries->refused |= refused;

  if (temporary && failure->paused)
    return (WeirRetry){ WEIR_RETRY_FREE, SHORT_WAIT, "it had been paused" };
  if (temporary && headway && failure->retries > 0)
    return (WeirRetry){ WEIR_RETRY_FREE, SHORT_WAIT, "it got further than before" };

  if (g_error_matches (failure->error, WEIR_ERROR, WEIR_ERROR_NOT_READY) &&
      retries->waited < failure->patience)
    {
      /* If the server names no time, each wait is as long as all the waits before it. */
      gint64 wait = MAX (named_wait >= 0 ? named_wait : MIN (retries->waited, LONGEST_UNNAMED_WAIT),
                         G_TIME_SPAN_SECOND);

      retries->waited += wait;
      return (WeirRetry){ WEIR_RETRY_FREE, wait, "the server is getting it ready" };
    }

  if (g_error_matches (failure->error, WEIR_ERROR, WEIR_ERROR_CHECKSUM) && failure->was_split &&
      !retries->in_one_piece)
    {
      retries->in_one_piece = TRUE;
      retries->furthest = 0;
      return (WeirRetry){ WEIR_RETRY_FREE, 0, "its pieces may have been of different files" };
    }

  if (retries->mirror < failure->n_mirrors)
    {
      retries->mirror++;
      retries->mirror_may_recover |= temporary;
      return (WeirRetry){ WEIR_RETRY_MIRROR, 0, "it has another mirror" };
    }

  if (g_error_matches (failure->error, WEIR_ERROR, WEIR_ERROR_CHECKSUM) && !retries->refetched)
    {
      retries->refetched = TRUE;
      retries->furthest = 0;
      return (WeirRetry){ WEIR_RETRY_REFETCH, 0, "it may have been damaged on the way" };
    }

  if (!temporary && !retries->mirror_may_recover)
    return (WeirRetry){ WEIR_RETRY_NEVER, 0, "the failure is permanent" };
  if (retries->retries_used >= failure->retries)
    return (WeirRetry){ WEIR_RETRY_NEVER, 0, "its retries are used up" };
  if (failure->host_given_up && failure->n_mirrors == 0)
    return (WeirRetry){ WEIR_RETRY_NEVER, 0, "its host has been given up on" };

  retries->retries_used++;
  retries->mirror = 0;
  retries->mirror_may_recover = FALSE;

  /* The host's rest is then the wait, and the refused files are first in line after it. */
  if (first_refusal && failure->retry_after >= 0)
    return (WeirRetry){ WEIR_RETRY_COUNTED, 0, "the server named a time" };
  return (WeirRetry){ WEIR_RETRY_COUNTED,
                      MAX (weir_back_off (retries->retries_used, chance), named_wait),
                      "the failure is temporary" };
}
