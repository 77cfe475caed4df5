#include "weir-host-health.h"

#include "weir-error.h"
#include "weir-retry-policy.h"

#define LONGEST_REST G_TIME_SPAN_DAY

#define DOUBTFUL_URLS 8
#define REFUSED_SAMPLES 4
#define EXTRA_REFUSED_ROUNDS 3
#define HOPELESS_URLS 32
#define HOPELESS_TIME G_TIME_SPAN_MINUTE

gboolean
weir_host_health_is_in_doubt (const WeirHostHealth *health)
{
  return health->urls >= (health->rounds > 0 ? 2 : DOUBTFUL_URLS);
}

gboolean
weir_host_health_fails_all_over (const WeirHostHealth *health)
{
  return health->urls >= HOPELESS_URLS && health->samples >= REFUSED_SAMPLES;
}

WeirHostCure
weir_host_health_note_fault (WeirHostHealth *health,
                             const WeirHostFault *fault,
                             gint64 now,
                             double chance)
{
  gboolean refused = g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_REFUSED);
  gboolean unreachable =
      g_error_matches (fault->error, WEIR_ERROR, WEIR_ERROR_UNREACHABLE) && fault->retries > 0;
  /* Requests that were already out when a rest began are the same round. */
  gboolean new_round =
      (refused || unreachable) && (fault->started >= health->round_began || health->rounds == 0);
  WeirHostCure cure = { .rest = refused ? MIN (fault->retry_after, LONGEST_REST) : -1 };

  if (health->since == 0)
    health->since = now;
  if (fault->earlier_failure < health->since)
    health->urls++;
  if (new_round)
    {
      health->rounds++;
      health->round_began = now;
    }

  if (refused)
    cure.give_up = health->rounds > fault->retries + EXTRA_REFUSED_ROUNDS &&
                   health->samples >= REFUSED_SAMPLES;
  else
    cure.give_up = (unreachable && health->rounds > fault->retries) ||
                   (health->urls >= HOPELESS_URLS && now - health->since >= HOPELESS_TIME);

  /* A server whose word has proved too hopeful gets the growing wait as well. */
  if (new_round && (cure.rest < 0 || health->rounds > 1))
    cure.rest = MAX (cure.rest, weir_back_off (health->rounds, chance));
  return cure;
}
