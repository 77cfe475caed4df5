/* Outages, bans, allowances, expiries and sleeps, by the day. */

#include "weir-runner-rig.h"

#include "weir-error.h"

#define START_OF_TIME 1700000000

typedef enum
{
  SERVING,
  PORT_CLOSED,
  BAD_GATEWAY,
  BANNING,
  BUSY,
  NAMING_A_WAIT,
  ASLEEP,
  N_MOODS,
} Mood;

typedef struct
{
  WeirRunnerRig *rig;
  Mood mood;
  gint64 until;
  guint forbid_every; /* Files with such a number are always 403, and the next ones 404. */
  gint64 interval;    /* The least time between two requests that it serves. */
  gint64 last_served;
  guint allowance; /* Requests a minute. */
  gint64 window;
  guint in_window;
  GHashTable *used; /* If set, each link works once. */
  gboolean cached;  /* Probes are served in any mood. */
  guint refusals;
} World;

static gint64
now (const World *world)
{
  return weir_clock_get_time (WEIR_CLOCK (world->rig->clock));
}

static void
refuse (World *world, WeirReplyFacts *facts, guint status, WeirError code)
{
  facts->status = status;
  facts->now = START_OF_TIME + now (world) / SECOND;
  facts->failure = g_error_new (WEIR_ERROR, code, "%u", status);
}

static gboolean
is_over_allowance (World *world, WeirReplyFacts *facts)
{
  if (world->allowance == 0)
    return FALSE;
  if (now (world) / MINUTE != world->window)
    world->in_window = 0;
  world->window = now (world) / MINUTE;
  world->in_window++;
  facts->allowance = (WeirAllowance){ MAX ((gint64) world->allowance - world->in_window, 0),
                                      MINUTE - now (world) % MINUTE + SECOND };
  return world->in_window > world->allowance;
}

static void
answer (const WeirRequest *request, WeirReplyFacts *facts, gpointer data)
{
  static const struct
  {
    guint status;
    WeirError code;
  } moods[] = {
    [PORT_CLOSED] = { 0, WEIR_ERROR_UNREACHABLE }, [BAD_GATEWAY] = { 502, WEIR_ERROR_TEMPORARY },
    [BANNING] = { 403, WEIR_ERROR_FORBIDDEN },     [BUSY] = { 429, WEIR_ERROR_REFUSED },
    [NAMING_A_WAIT] = { 503, WEIR_ERROR_REFUSED },
  };
  World *world = data;
  guint64 number = g_ascii_strtoull (strrchr (request->url, '/') + 1, NULL, 10);
  const char *expiry = strstr (request->url, "expires=");
  gboolean expired = expiry != NULL && g_ascii_strtoll (expiry + strlen ("expires="), NULL, 10) <=
                                           START_OF_TIME + now (world) / SECOND;

  if (world->mood != SERVING && world->mood != ASLEEP &&
      !(world->cached && request->wants == WEIR_WANT_METADATA))
    {
      refuse (world, facts, moods[world->mood].status, moods[world->mood].code);
      facts->retry_after = world->mood == NAMING_A_WAIT ? world->until - now (world) : -1;
    }
  else if (is_over_allowance (world, facts))
    refuse (world, facts, 429, WEIR_ERROR_REFUSED);
  else if (world->forbid_every > 0 && number % world->forbid_every == 1 && number > 1)
    refuse (world, facts, 404, WEIR_ERROR_FAILED);
  else if (now (world) < world->last_served + world->interval || expired ||
           (world->forbid_every > 0 && number % world->forbid_every == 0) ||
           (world->used != NULL && !g_hash_table_add (world->used, g_strdup (request->url))))
    refuse (world, facts, 403, WEIR_ERROR_FORBIDDEN);
  else
    world->last_served = now (world);

  /* Each link that has expired is tried, whatever the mood. */
  world->refusals += facts->failure != NULL && !(expired && facts->status == 403);
}

static void
enter (World *world, WeirRunnerRig *rig)
{
  world->rig = rig;
  rig->server = (WeirFakeServer){ 1000, 500, .answer = answer, .user_data = world };
}

/* Returns how many requests were refused meanwhile. */
static guint
go_through (World *world, Mood mood, GTimeSpan span)
{
  guint before = world->refusals;

  world->mood = mood;
  world->until = now (world) + span;
  if (mood == ASLEEP)
    weir_fake_clock_jump (world->rig->clock, span);
  while (now (world) < world->until)
    {
      weir_fake_clock_advance (world->rig->clock, MIN (world->until - now (world), 5 * SECOND));
      weir_runner_rig_settle (world->rig);
    }
  world->mood = SERVING;
  return world->refusals - before;
}

static void
serve_some (World *world, guint count)
{
  WeirRunnerRig *rig = world->rig;
  guint wanted = rig->progress->done + count;

  for (int seconds = 0; rig->progress->done < wanted && rig->progress->waiting > 0; seconds++)
    {
      g_assert_cmpint (seconds, <, 7200);
      weir_runner_rig_pass (rig, SECOND);
    }
}

static void
sign_links (World *world, guint count, GTimeSpan life)
{
  g_autofree char *series = g_strdup_printf (
      "http://data.test/[1-%u].bin?token=%" G_GINT64_FORMAT "&expires=%" G_GINT64_FORMAT, count,
      now (world), START_OF_TIME + (now (world) + life) / SECOND);

  weir_runner_rig_import (
      world->rig, &(WeirImport){ .urls = (const char *[]){ series, NULL }, .glob = TRUE }, FALSE);
  weir_runner_start (world->rig->runner);
  weir_runner_rig_pass (world->rig, SECOND);
  world->rig->finished = FALSE;
}

static void
test_days_of_trouble (WeirRunnerRig *rig, gconstpointer seed)
{
  g_autoptr (GRand) chance = g_rand_new_with_seed (*(const guint *) seed);
  World world = { .forbid_every = 20 };
  const guint count = 1200;
  GTimeSpan life = 9 * HOUR;

  enter (&world, rig);
  sign_links (&world, count, life);
  for (gint64 signed_at = 0; now (&world) < 2 * G_TIME_SPAN_DAY;)
    {
      GTimeSpan span = g_rand_int_range (chance, 1, 58 * 60) * SECOND;
      Mood mood = g_rand_int_range (chance, SERVING + 1, N_MOODS);
      guint refused;

      if (now (&world) > signed_at + life)
        {
          weir_runner_rig_pass (rig, 2 * MINUTE);
          signed_at = now (&world);
          sign_links (&world, count, life);
        }

      world.allowance = g_rand_boolean (chance) ? 0 : g_rand_int_range (chance, 10, 40);
      serve_some (&world, 1);
      refused = go_through (&world, mood, mood == ASLEEP ? 3 * span : span);
      g_assert_cmpuint (refused, <=, 80 + span / (25 * SECOND));
    }

  world.allowance = 0;
  sign_links (&world, count, G_TIME_SPAN_DAY);
  weir_runner_rig_finish (rig, count - 119, 119);
}

/* The test above renews its links, which would also bring back a file that had wrongly failed. */
static void
test_nothing_fails_meanwhile (WeirRunnerRig *rig, gconstpointer seed)
{
  g_autoptr (GRand) chance = g_rand_new_with_seed (*(const guint *) seed);
  World world = { .forbid_every = 20 };

  enter (&world, rig);
  weir_runner_rig_start (rig, 400);
  serve_some (&world, 1);
  for (int i = 0; i < 30; i++)
    {
      serve_some (&world, g_rand_int_range (chance, 1, 10));
      go_through (&world, g_rand_int_range (chance, SERVING + 1, N_MOODS),
                  (SECOND << g_rand_int_range (chance, 0, 12)) +
                      g_rand_int_range (chance, 0, SECOND));
    }
  weir_runner_rig_finish (rig, 400 - 39, 39);
}

static void
test_patience_ends (WeirRunnerRig *rig, gconstpointer data)
{
  World world = { 0 };

  enter (&world, rig);
  weir_runner_rig_start (rig, 200);
  serve_some (&world, 1);
  go_through (&world, BAD_GATEWAY, 59 * MINUTE);
  g_assert_cmpuint (rig->progress->failed, ==, 0);
  g_assert_cmpuint (rig->progress->waits->len, ==, 1);
  g_assert_cmpstr (g_array_index (rig->progress->waits, WeirWait, 0).host, ==, "data.test");

  go_through (&world, BAD_GATEWAY, 2 * MINUTE);
  g_assert_true (rig->finished);
  g_assert_cmpuint (rig->progress->failed, >, 180);
}

static void
test_a_cached_file_does_not_hide_an_outage (WeirRunnerRig *rig, gconstpointer data)
{
  World world = { .cached = TRUE };

  enter (&world, rig);
  weir_runner_rig_start (rig, 1500);
  serve_some (&world, 1);
  go_through (&world, BAD_GATEWAY, 20 * MINUTE);
  rig->server.bytes_per_second = 0;
  weir_runner_rig_finish (rig, 1500, 0);
}

static void
test_links_that_work_once_are_no_ban (WeirRunnerRig *rig, gconstpointer data)
{
  g_autoptr (GHashTable) used = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  World world = { .forbid_every = 20, .used = used };

  enter (&world, rig);
  weir_runner_rig_start (rig, 100);
  weir_runner_rig_finish (rig, 91, 9);
  g_assert_cmpint (now (&world), <, 5 * MINUTE);
}

static void
test_a_rate_is_found (WeirRunnerRig *rig, gconstpointer interval)
{
  World world = { .interval = *(const gint64 *) interval, .last_served = -HOUR };

  enter (&world, rig);
  rig->server.bytes_per_second = 0;
  weir_runner_rig_start (rig, 300);
  weir_runner_rig_finish (rig, 300, 0);
  g_assert_cmpuint (world.refusals, <, 150);
  g_assert_cmpint (now (&world), <, 3 * 300 * MAX (world.interval, SECOND / 2));
}

static void
test_an_allowance_is_kept (WeirRunnerRig *rig, gconstpointer data)
{
  World world = { .allowance = 20 };

  enter (&world, rig);
  weir_runner_rig_start (rig, 200);
  weir_runner_rig_finish (rig, 200, 0);
  g_assert_cmpuint (world.refusals, ==, 0);
  g_assert_cmpint (now (&world), <, 11 * MINUTE);
}

static void
test_a_sleep_is_no_silence (WeirRunnerRig *rig, gconstpointer data)
{
  World world = { 0 };

  enter (&world, rig);
  rig->server.bytes_per_second = 100;
  rig->options->max_time = 20 * SECOND;
  rig->options->retries = 0;
  weir_runner_set_options (rig->runner, rig->options);
  weir_runner_rig_start (rig, 6);
  weir_runner_rig_pass (rig, 3 * SECOND);
  go_through (&world, ASLEEP, HOUR);
  weir_runner_rig_finish (rig, 6, 0);
  g_assert_cmpuint (rig->server.requests, ==, 6);
}

int
main (int argc, char **argv)
{
  static const guint seeds[] = { 1, 2, 3 };
  static const gint64 intervals[] = { SECOND / 10, SECOND, 3 * SECOND };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (seeds); i++)
    {
      g_autofree char *days = g_strdup_printf ("/overnight/days/%u", seeds[i]);
      g_autofree char *meanwhile = g_strdup_printf ("/overnight/meanwhile/%u", seeds[i]);
      g_autofree char *rate = g_strdup_printf ("/overnight/rate/%zu", i);

      if (i == 0 || g_test_thorough ())
        weir_runner_rig_add_test (days, test_days_of_trouble, &seeds[i]);
      weir_runner_rig_add_test (meanwhile, test_nothing_fails_meanwhile, &seeds[i]);
      weir_runner_rig_add_test (rate, test_a_rate_is_found, &intervals[i]);
    }
  weir_runner_rig_add_test ("/overnight/patience-ends", test_patience_ends, NULL);
  weir_runner_rig_add_test ("/overnight/cached", test_a_cached_file_does_not_hide_an_outage, NULL);
  weir_runner_rig_add_test ("/overnight/once", test_links_that_work_once_are_no_ban, NULL);
  weir_runner_rig_add_test ("/overnight/allowance", test_an_allowance_is_kept, NULL);
  weir_runner_rig_add_test ("/overnight/sleep", test_a_sleep_is_no_silence, NULL);
  return g_test_run ();
}
