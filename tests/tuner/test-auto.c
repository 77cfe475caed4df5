/* Holds Auto to its targets on simulated servers that are drawn from seeds. With "-m thorough" it
 * draws many more. It lists each run that misses. */

#include <math.h>

#include "weir-simulation.h"

#define FIRST_SEED 1001
#define CEILING 32
#define RUN_SECONDS 20
#define NEARLY_BEST 1.05

typedef struct
{
  const char *name;
  /* Makes @server one on which about @best at once is best. */
  void (*draw) (Server *server, guint best, GRand *rand);
  guint percent_on_target;
  guint files; /* If not 0, the list is this short, and may take twice as long as at best. */
} Kind;

typedef struct
{
  double seconds;
  guint knee; /* The smallest limit that is nearly as quick. */
} Best;

static double
draw_between (GRand *rand, double low, double high)
{
  return exp (g_rand_double_range (rand, log (low), log (high)));
}

static void
draw_distant (Server *server, guint best, GRand *rand)
{
}

static void
draw_refusing (Server *server, guint best, GRand *rand)
{
  server->most = best;
}

static void
draw_rate_limited (Server *server, guint best, GRand *rand)
{
  server->rate = (best + 0.5) / server->latency;
  server->burst = MAX (2 * best, server->rate * draw_between (rand, 0.5, 2));
}

static void
draw_queued (Server *server, guint best, GRand *rand)
{
  server->workers = best;
  server->queued = TRUE;
}

static void
draw_shared (Server *server, guint best, GRand *rand)
{
  server->workers = best;
}

static void
draw_thrashing (Server *server, guint best, GRand *rand)
{
  server->workers = best;
  server->thrashing = draw_between (rand, 0.3, 1.5);
}

static void
draw_large (Server *server, guint best, GRand *rand)
{
  server->latency = MIN (server->latency, 0.2);
  server->link = best;
  server->size = draw_between (rand, 0.5, 4);
  server->size_spread = g_rand_double_range (rand, 0, 0.3);
}

static void
draw_mixed (Server *server, guint best, GRand *rand)
{
  server->latency = MIN (server->latency, 0.2);
  server->link = best / 2.0;
  server->size = server->latency / 2;
  server->size_spread = 1.2;
}

static void
draw_uneven (Server *server, guint best, GRand *rand)
{
  server->latency = MIN (server->latency, 0.2);
  server->stragglers = g_rand_double_range (rand, 0.05, 0.25);
}

static void
draw_heavy_tailed (Server *server, guint best, GRand *rand)
{
  server->latency = MIN (server->latency, 0.1);
  server->jitter = g_rand_double_range (rand, 0.8, 1.4);
}

static void
draw_far (Server *server, guint best, GRand *rand)
{
  server->latency = draw_between (rand, 1.6, 2.4);
  server->jitter /= 4;
}

static void
draw_halving (Server *server, guint best, GRand *rand)
{
  void (*const draws[]) (Server *, guint, GRand *) = { draw_refusing, draw_queued, draw_thrashing };

  draws[g_rand_int_range (rand, 0, G_N_ELEMENTS (draws))](server, MAX (best, 4), rand);
  server->change = 0.5;
  server->change_time = RUN_SECONDS / 2.0;
}

static Server
draw_server (const Kind *kind, guint seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  guint best = round (draw_between (rand, 2, CEILING));
  Server server = { .latency = draw_between (rand, 0.005, 1) };

  server.jitter = g_rand_double_range (rand, 0.01, 0.4);
  server.wobble = g_rand_double_range (rand, 0, 0.08);
  server.handshake = g_rand_boolean (rand) ? 0.001 : MIN (2 * server.latency, 0.3);
  server.refusal_time = g_rand_boolean (rand) ? 0.001 : server.latency / 2;
  kind->draw (&server, best, rand);
  return server;
}

/* As many as the server could give in RUN_SECONDS. */
static guint
count_files (const Server *server)
{
  double capacity = MAX (MAX (server->workers, server->most), server->rate * server->latency);
  double size = server->size * exp (server->size_spread * server->size_spread / 2);
  double rate = (capacity > 0 ? capacity : CEILING) /
                (server->latency * exp (server->jitter * server->jitter / 2) +
                 2.75 * server->stragglers + size);

  if (server->link > 0)
    rate = MIN (rate, server->link / size);
  return rate * RUN_SECONDS * (server->change > 0 ? (1 + server->change) / 2 : 1);
}

static Best
sweep (const Server *server, guint files, guint seed)
{
  double seconds[CEILING + 1];
  Best best = { .seconds = 3 * RUN_SECONDS, .knee = 1 };

  for (guint limit = CEILING; limit > 0; limit--)
    {
      seconds[limit] = simulate (server, files, NULL, limit, 2 * best.seconds, seed).seconds;
      best.seconds = MIN (best.seconds, seconds[limit]);
    }
  while (seconds[best.knee] > NEARLY_BEST * best.seconds)
    best.knee++;
  return best;
}

static gboolean
is_on_target (const Kind *kind, guint seed, double *ratio)
{
  g_autoptr (WeirTuner) tuner = weir_tuner_new (WEIR_TUNER_SEEK, CEILING, 0);
  Server server = draw_server (kind, seed);
  guint files = kind->files > 0 ? kind->files : count_files (&server);
  Best best = sweep (&server, files, seed);
  Result result = simulate (&server, files, tuner, 0, 10 * RUN_SECONDS, seed);

  *ratio = result.seconds / best.seconds;
  g_assert_cmpuint (result.highest, <=, CEILING);
  if (*ratio <= (kind->files > 0 ? 2 : 1.25) && result.refused_share < 0.03 &&
      result.settled <= 2 * best.knee)
    return TRUE;

  g_test_message ("Seed %u, latency %.3f s, knee %u: time %.2f, %.1f%% refused, settled at %u",
                  seed, server.latency, best.knee, *ratio, 100 * result.refused_share,
                  result.settled);
  return FALSE;
}

static void
test_kind (gconstpointer data)
{
  const Kind *kind = data;
  guint seeds = g_test_thorough () ? 200 : 10;
  guint on_target = 0;
  double total = 0;
  double worst = 0;

  for (guint seed = FIRST_SEED; seed < FIRST_SEED + seeds; seed++)
    {
      double ratio;

      on_target += is_on_target (kind, seed, &ratio);
      total += ratio;
      worst = MAX (worst, ratio);
    }
  g_test_message ("%s: %u of %u on target, mean time %.2f, worst %.2f", kind->name, on_target,
                  seeds, total / seeds, worst);
  g_assert_cmpfloat (total / seeds, <, kind->files> 0 ? 2 : 1.25);
  g_assert_cmpuint (100 * on_target, >=, kind->percent_on_target * seeds);
}

int
main (int argc, char **argv)
{
  static const Kind kinds[] = {
    { "distant", draw_distant, 90 },
    { "refusing", draw_refusing, 90 },
    { "rate-limited", draw_rate_limited, 50 },
    { "queued", draw_queued, 90 },
    { "shared", draw_shared, 90 },
    { "thrashing", draw_thrashing, 70 },
    { "large", draw_large, 90 },
    { "mixed", draw_mixed, 90 },
    { "uneven", draw_uneven, 90 },
    { "heavy-tailed", draw_heavy_tailed, 90 },
    { "short", draw_far, 90, 64 },
    { "halving", draw_halving, 70 },
  };

  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autofree char *path = g_strconcat ("/auto/", kinds[i].name, NULL);

      g_test_add_data_func (path, &kinds[i], test_kind);
    }
  return g_test_run ();
}
