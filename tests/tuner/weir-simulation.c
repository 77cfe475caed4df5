#include "weir-simulation.h"

#include <math.h>

#define MOST_RUNNING 64
#define TICK 0.1
#define RETRY_AFTER 1.0
#define TIME_OUT 5.0
#define BYTES_A_SECOND 1e6

typedef enum
{
  CONNECTING,
  WORKING,
  STRAGGLING,
  SENDING,
  BEING_REFUSED,
  HANGING,
  N_PHASES
} Phase;

typedef struct
{
  WeirTunerTicket ticket;
  Phase phase;
  double left; /* Seconds of this phase, at full speed. */
  double speed;
} Request;

typedef struct
{
  Server server;
  WeirTuner *tuner;
  GRand *rand;
  GRand *sizes;                   /* Apart, so that every run of a seed has the same files. */
  GArray *limits;                 /* At each tick. */
  Request requests[MOST_RUNNING]; /* Oldest first. */
  guint in_phase[N_PHASES];
  guint running;
  guint connections;
  guint limit;
  guint to_start;
  guint refused;
  double now;
  double rest_ends;
  double tokens;
  double mood;
  Result result;
} Simulation;

static gint64
get_time (const Simulation *sim)
{
  return llround (sim->now * G_USEC_PER_SEC);
}

static double
draw_log_normal (GRand *rand, double spread)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return exp (spread * radius * cos (2 * G_PI * g_rand_double (rand)));
}

static void
update_limit (Simulation *sim)
{
  WeirTunerChange change;

  if (sim->tuner == NULL)
    return;

  change = weir_tuner_update (sim->tuner, get_time (sim));
  g_assert_cmpint (change == WEIR_TUNER_UNCHANGED, ==,
                   sim->limit == weir_tuner_get_limit (sim->tuner));
  if (change == WEIR_TUNER_UNCHANGED)
    return;

  sim->limit = weir_tuner_get_limit (sim->tuner);
  sim->result.highest = MAX (sim->result.highest, sim->limit);
  sim->result.reasons |= 1U << change;
  sim->result.changes++;
  g_debug ("%.2f s: %u at once (reason %d)", sim->now, sim->limit, change);
}

static void
start_requests (Simulation *sim)
{
  for (; sim->running < sim->limit && sim->to_start > 0 && sim->now >= sim->rest_ends;
       sim->to_start--)
    {
      Request *request = &sim->requests[sim->running++];

      *request = (Request){ .left = sim->running > sim->connections ? sim->server.handshake : 0 };
      sim->connections = MAX (sim->connections, sim->running);
      sim->in_phase[CONNECTING]++;
      if (sim->tuner != NULL)
        request->ticket = weir_tuner_start (sim->tuner, get_time (sim));
    }
}

static void
enter_phase (Simulation *sim, Request *request, Phase phase, double seconds)
{
  sim->in_phase[request->phase]--;
  sim->in_phase[phase]++;
  request->phase = phase;
  request->left = seconds;
}

static void
arrive (Simulation *sim, Request *request)
{
  const Server *server = &sim->server;
  gboolean crowded =
      server->most > 0 && sim->in_phase[WORKING] + sim->in_phase[SENDING] + 1 > server->most;

  if (crowded && server->hangs)
    enter_phase (sim, request, HANGING, TIME_OUT);
  else if (crowded || (server->rate > 0 && sim->tokens < 1) || sim->now < server->down_until ||
           g_rand_double (sim->rand) < server->flakiness)
    enter_phase (sim, request, BEING_REFUSED, server->refusal_time);
  else
    {
      sim->tokens--;
      enter_phase (sim, request, WORKING,
                   server->latency * draw_log_normal (sim->rand, server->jitter));
    }
}

static void
end_request (Simulation *sim, Request *request, WeirTunerEnding ending)
{
  if (ending != WEIR_TUNER_SERVED)
    sim->to_start++;
  if (ending == WEIR_TUNER_REFUSED)
    {
      sim->refused++;
      sim->result.rests += sim->now >= sim->rest_ends;
      sim->rest_ends = sim->now + RETRY_AFTER;
    }
  if (sim->tuner != NULL)
    weir_tuner_end (sim->tuner, request->ticket, ending, get_time (sim));
  if (sim->tuner != NULL && ending == WEIR_TUNER_REFUSED)
    weir_tuner_rest (sim->tuner, llround (sim->rest_ends * G_USEC_PER_SEC), get_time (sim));

  sim->in_phase[request->phase]--;
  sim->running--;
  memmove (request, request + 1, (sim->requests + sim->running - request) * sizeof *request);
  update_limit (sim);
}

static void
finish_phase (Simulation *sim, Request *request)
{
  if (request->phase == CONNECTING)
    arrive (sim, request);
  else if (request->phase == WORKING && sim->server.stragglers > 0 &&
           g_rand_double (sim->sizes) < sim->server.stragglers)
    enter_phase (sim, request, STRAGGLING, g_rand_double_range (sim->sizes, 1.5, 4));
  else if (request->phase == WORKING || request->phase == STRAGGLING)
    {
      enter_phase (sim, request, SENDING,
                   sim->server.size * draw_log_normal (sim->sizes, sim->server.size_spread));
      if (sim->tuner != NULL)
        weir_tuner_answer (sim->tuner, &request->ticket, get_time (sim));
    }
  else if (request->phase == SENDING)
    end_request (sim, request, WEIR_TUNER_SERVED);
  else
    end_request (sim, request,
                 request->phase == HANGING ? WEIR_TUNER_TIMED_OUT : WEIR_TUNER_REFUSED);
}

static double
get_share (double capacity, guint takers)
{
  return capacity > 0 && takers > capacity ? capacity / takers : 1;
}

/* Returns the request whose phase ends first, if that is within @span, which it then shortens. */
static Request *
set_speeds (Simulation *sim, double *span)
{
  const Server *server = &sim->server;
  double working = pow (get_share (server->workers, sim->in_phase[WORKING]), 1 + server->thrashing);
  double sending = get_share (server->link, sim->in_phase[SENDING]);
  Request *first = NULL;
  guint ahead = 0;

  for (Request *request = sim->requests; request < sim->requests + sim->running; request++)
    {
      if (request->phase == WORKING)
        request->speed = sim->mood * (server->queued ? ++ahead <= server->workers : working);
      else
        request->speed = request->phase == SENDING ? sim->mood * sending : 1;
      if (request->speed > 0 && request->left < *span * request->speed)
        {
          *span = MAX (request->left / request->speed, 0);
          first = request;
        }
    }
  return first;
}

static void
pass_time (Simulation *sim, double span)
{
  double sent = 0;

  for (Request *request = sim->requests; request < sim->requests + sim->running; request++)
    {
      request->left -= span * request->speed;
      sent += request->phase == SENDING ? span * request->speed : 0;
    }
  sim->now += span;
  sim->tokens = MIN (sim->tokens + span * sim->server.rate, sim->server.burst);
  if (sim->tuner != NULL && sent > 0)
    weir_tuner_receive (sim->tuner, ceil (sent * BYTES_A_SECOND), get_time (sim));
}

static void
tick (Simulation *sim)
{
  Server *server = &sim->server;

  if (server->change > 0 && sim->now >= server->change_time)
    {
      server->workers = ceil (server->workers * server->change);
      server->link *= server->change;
      server->most = ceil (server->most * server->change);
      server->change = 0;
    }
  sim->mood = draw_log_normal (sim->rand, server->wobble);
  update_limit (sim);
  g_array_append_val (sim->limits, sim->limit);
}

static void
step (Simulation *sim)
{
  double next_tick = sim->limits->len * TICK;
  double until = sim->rest_ends > sim->now ? MIN (next_tick, sim->rest_ends) : next_tick;
  double span = until - sim->now;
  Request *first = set_speeds (sim, &span);

  pass_time (sim, span);
  if (first != NULL)
    finish_phase (sim, first);
  else if ((sim->now = until) == next_tick)
    tick (sim);
  start_requests (sim);
}

static int
compare_limits (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

Result
simulate (
    const Server *server, guint files, WeirTuner *tuner, guint fixed, double patience, guint seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  g_autoptr (GRand) sizes = g_rand_new_with_seed (~seed);
  g_autoptr (GArray) limits = g_array_new (FALSE, FALSE, sizeof (guint));
  Simulation sim = { .server = *server,
                     .tuner = tuner,
                     .rand = rand,
                     .sizes = sizes,
                     .limits = limits,
                     .limit = tuner != NULL ? weir_tuner_get_limit (tuner) : fixed,
                     .to_start = files,
                     .tokens = server->burst };

  sim.result.highest = sim.limit;
  do
    step (&sim);
  while (sim.to_start + sim.running > 0 && sim.now < patience);

  g_array_remove_range (limits, 0, limits->len * 2 / 3);
  g_array_sort (limits, compare_limits);
  sim.result.settled = g_array_index (limits, guint, limits->len / 2);
  sim.result.seconds = sim.now;
  sim.result.refused_share = (double) sim.refused / MAX (sim.refused + files - sim.to_start, 1);
  return sim.result;
}
