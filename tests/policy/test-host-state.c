#include "weir-host-state.h"

#include "weir-error.h"
#include "weir-next-step.h"

#define SECOND G_TIME_SPAN_SECOND

/* A host that has served one file, with five more waiting. */
typedef struct
{
  WeirHostState *state;
  WeirOptions *options;
  WeirHostFacts facts;
} Fixture;

static void
set_up (Fixture *host, gconstpointer data)
{
  host->state = weir_host_state_new ("data.test");
  host->options = weir_options_new ();
  host->facts = (WeirHostFacts){ .options = host->options,
                                 .now = SECOND,
                                 .request = host,
                                 .n_waiting = 5,
                                 .has_untried = TRUE,
                                 .has_ready = TRUE };
  weir_host_state_note_served (host->state, &host->facts, 0, TRUE);
}

static void
tear_down (Fixture *host, gconstpointer data)
{
  weir_host_state_free (host->state);
  weir_options_free (host->options);
}

/* Makes the request that is due when the host opens. It fails with @code, unless that is -1. */
static WeirVerdict
ask (Fixture *host, WeirAsk expected, int code)
{
  GError error = { WEIR_ERROR, code, "it failed" };
  WeirHostFault fault = {
    .error = code >= 0 ? &error : NULL, .retry_after = -1, .retries = 5, .may_be_the_hosts = TRUE
  };
  WeirVerdict verdict;

  host->facts.now = fault.started =
      MAX (host->facts.now + 1, weir_host_state_get (host->state, host->facts.now).opens);
  g_assert_cmpint (weir_host_state_choose (host->state, &host->facts), ==, expected);
  weir_host_state_note_start (host->state, &host->facts);
  if (expected != WEIR_ASK_FILES)
    g_assert_cmpint (weir_host_state_choose (host->state, &host->facts), ==, WEIR_ASK_NOTHING);
  verdict =
      (expected == WEIR_ASK_FILES ? weir_host_state_note_failure
                                  : weir_host_state_note_check) (host->state, &host->facts, &fault);
  weir_host_state_note_end (host->state, &host->facts);
  return verdict;
}

static void
test_an_outage_is_waited_out (Fixture *host, gconstpointer data)
{
  for (int i = 0; i < 3; i++)
    g_assert_cmpint (ask (host, WEIR_ASK_FILES, WEIR_ERROR_TEMPORARY), ==, WEIR_VERDICT_NONE);
  g_assert_cmpint (ask (host, WEIR_ASK_KNOWN_FILE, WEIR_ERROR_TEMPORARY), ==, WEIR_VERDICT_DOWN);
  g_assert_cmpint (weir_host_state_get (host->state, host->facts.now).opens, >, host->facts.now);
  g_assert_cmpint (ask (host, WEIR_ASK_KNOWN_FILE, WEIR_ERROR_TEMPORARY), ==,
                   WEIR_VERDICT_STILL_DOWN);
  g_assert_cmpint (ask (host, WEIR_ASK_KNOWN_FILE, -1), ==, WEIR_VERDICT_EXCUSED);
  g_assert_true (weir_host_state_get (host->state, host->facts.now).is_trusted);
}

static void
test_giving_up_and_forgiving (Fixture *host, gconstpointer data)
{
  host->options->patience = SECOND / 4;
  ask (host, WEIR_ASK_FILES, WEIR_ERROR_FORBIDDEN);
  g_assert_cmpint (ask (host, WEIR_ASK_KNOWN_FILE, WEIR_ERROR_FORBIDDEN), ==, WEIR_VERDICT_DOWN);
  g_assert_cmpint (ask (host, WEIR_ASK_KNOWN_FILE, WEIR_ERROR_FORBIDDEN), ==, WEIR_VERDICT_GIVE_UP);
  g_assert_cmpstr (weir_host_state_get (host->state, 0).given_up, ==,
                   "it failed; gave up on data.test");
  weir_host_state_forgive (host->state);
  g_assert_true (weir_host_state_get (host->state, 0).is_trusted);
}

/* A host that cannot be reached may only be so with this list's proxy or certificates. */
static void
test_other_lists_keep_only_to_what_the_host_has_asked (Fixture *host, gconstpointer data)
{
  WeirHostStanding standing;

  ask (host, WEIR_ASK_FILES, WEIR_ERROR_UNREACHABLE);
  standing = weir_host_state_get (host->state, host->facts.now);
  g_assert_cmpint (standing.opens, >, host->facts.now);
  g_assert_cmpint (standing.opens_for_others, <=, host->facts.now);

  ask (host, WEIR_ASK_FILES, WEIR_ERROR_REFUSED);
  standing = weir_host_state_get (host->state, host->facts.now);
  g_assert_cmpint (standing.opens, >, host->facts.now);
  g_assert_cmpint (standing.opens_for_others, ==, standing.opens);
}

static void
test_next_steps (void)
{
  static const struct
  {
    WeirFile file;
    WeirNextStep by_purpose[4]; /* Download, update, compare, measure. */
  } cases[] = {
    { { .expected.listing = "web" },
      { WEIR_NEXT_LIST, WEIR_NEXT_LIST, WEIR_NEXT_LIST, WEIR_NEXT_LIST } },
    { { .expected.size = 0 },
      { WEIR_NEXT_DOWNLOAD, WEIR_NEXT_DOWNLOAD, WEIR_NEXT_PASS_OVER, WEIR_NEXT_ASK_SIZE } },
    { { .expected.size = 9 },
      { WEIR_NEXT_DOWNLOAD, WEIR_NEXT_DOWNLOAD, WEIR_NEXT_PASS_OVER, WEIR_NEXT_PASS_OVER } },
    { { .flags = WEIR_FILE_TO_RECHECK },
      { WEIR_NEXT_ASK_IF_CHANGED, WEIR_NEXT_ASK_IF_CHANGED, WEIR_NEXT_ASK_IF_CHANGED,
        WEIR_NEXT_PASS_OVER } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (WeirPurpose purpose = WEIR_PURPOSE_DOWNLOAD; purpose <= WEIR_PURPOSE_MEASURE; purpose++)
      g_assert_cmpint (weir_next_step_choose (&cases[i].file, purpose), ==,
                       cases[i].by_purpose[purpose]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/host-state/outage", Fixture, NULL, set_up, test_an_outage_is_waited_out, tear_down);
  g_test_add ("/host-state/giving-up", Fixture, NULL, set_up, test_giving_up_and_forgiving,
              tear_down);
  g_test_add ("/host-state/other-lists", Fixture, NULL, set_up,
              test_other_lists_keep_only_to_what_the_host_has_asked, tear_down);
  g_test_add_func ("/next-step/by-purpose", test_next_steps);
  return g_test_run ();
}
