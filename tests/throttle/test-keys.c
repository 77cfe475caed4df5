#include "weir-rig.h"

static guint
running (Lane *lane)
{
  return weir_throttle_key_get_running (lane->key);
}

static void
test_shares_slots (Rig *rig, gconstpointer unused)
{
  Lane *lanes[] = { rig_add_lane (rig, 1000000), rig_add_lane (rig, 9), rig_add_lane (rig, 9) };

  rig_run (rig, 7, 0);
  for (guint i = 0; i < 7; i++)
    g_assert_true (rig_job (rig, i)->lane == lanes[i % 3]);
}

static void
test_groups_share_slots (Rig *rig, gconstpointer unused)
{
  WeirThrottleGroup *group = weir_throttle_group_new (rig->throttle);
  Lane *lone = rig_add_lane (rig, 4);

  weir_throttle_key_free (lone->key);
  lone->key = weir_throttle_key_new_in_group (group, lone);
  weir_throttle_key_offer (lone->key);
  for (guint i = 0; i < 10; i++)
    rig_add_lane (rig, 100);
  rig_run (rig, 6, 0);
  g_assert_cmpuint (running (lone), ==, 3);

  weir_throttle_group_set_paused (group, TRUE);
  for (guint i = 0; i < 6; i++)
    rig_succeed (rig, i);
  g_assert_cmpuint (running (lone), ==, 0);
  g_assert_cmpuint (rig->running, ==, 6);

  weir_throttle_group_set_paused (group, FALSE);
  rig_succeed (rig, 6);
  g_assert_true (rig_job (rig, 12)->lane == lone);
  rig_succeed (rig, 12);

  weir_throttle_key_free (lone->key);
  lone->key = weir_throttle_key_new (rig->throttle, lone);
  weir_throttle_group_free (group);
}

static void
test_full_key_holds_up_none (Rig *rig, gconstpointer unused)
{
  Lane *narrow = rig_add_lane (rig, 1000000);
  Lane *wide = rig_add_lane (rig, 100);

  weir_throttle_key_set_limit (narrow->key, 1);
  rig_run (rig, 6, 0);
  g_assert_cmpuint (running (narrow), ==, 1);
  g_assert_cmpuint (running (wide), ==, 5);

  weir_throttle_key_set_limit (narrow->key, 0);
  rig_succeed (rig, 1);
  g_assert_cmpuint (running (narrow), ==, 2);
}

static void
test_rest_holds_no_slot (Rig *rig, gconstpointer unused)
{
  Lane *resting = rig_add_lane (rig, 100);
  Lane *other = rig_add_lane (rig, 2);

  weir_throttle_key_rest_until (resting->key, 500);
  weir_throttle_key_rest_until (resting->key, 100);
  rig_run (rig, 2, 0);
  g_assert_cmpuint (running (other), ==, 2);

  rig_succeed (rig, 0);
  weir_fake_clock_advance (rig->clock, 99);
  g_assert_cmpuint (running (resting), ==, 0);
  weir_fake_clock_advance (rig->clock, 1);
  g_assert_cmpuint (running (resting), ==, 1);
}

static void
test_rest_can_be_ended (Rig *rig, gconstpointer unused)
{
  Lane *lane = rig_add_lane (rig, 1);

  weir_throttle_key_rest_until (lane->key, WEIR_NEVER);
  rig_run (rig, 1, 0);
  weir_fake_clock_advance (rig->clock, G_TIME_SPAN_DAY);
  g_assert_cmpuint (running (lane), ==, 0);

  weir_throttle_key_rest_until (lane->key, 0);
  rig_settle (rig);
  g_assert_cmpuint (running (lane), ==, 1);
}

static void
test_dry_key_waits_for_offer (Rig *rig, gconstpointer unused)
{
  Lane *lane = rig_add_lane (rig, 1);

  rig->when_dry = WEIR_PULL_LATER;
  rig_run (rig, 2, 0);
  lane->left = 1;
  weir_throttle_wake (rig->throttle);
  rig_succeed (rig, 0);
  g_assert_cmpuint (running (lane), ==, 0);

  weir_throttle_key_offer (lane->key);
  rig_settle (rig);
  g_assert_cmpuint (running (lane), ==, 1);
}

static void
test_keeps_its_slot_for_a_while (Rig *rig, gconstpointer unused)
{
  Lane *lanes[] = { rig_add_lane (rig, 200), rig_add_lane (rig, 200), rig_add_lane (rig, 200) };

  rig_run (rig, 1, 0);
  for (guint i = 0; i < 4 * 64; i++)
    {
      g_assert_true (rig_job (rig, i)->lane == lanes[i / 64 % 3]);
      rig_succeed (rig, i);
    }
}

/* As a source with a million keys does: it makes each when asked, and frees it when done. */
static void
make_keys_on_demand (Rig *rig, Moment moment, Job *job)
{
  if (moment == AT_PULL && job == NULL && rig->lanes->len < 50)
    {
      rig_add_lane (rig, 1);
      weir_throttle_wake (rig->throttle);
    }
  if (moment == AT_WORK)
    job_succeed (job);
  if (moment == AT_ENDED)
    g_clear_pointer (&job->lane->key, weir_throttle_key_free);
}

static void
test_keys_on_demand (Rig *rig, gconstpointer unused)
{
  rig->hook = make_keys_on_demand;
  rig_run (rig, 4, 0);
  g_assert_true (rig->completed);
  g_assert_cmpuint (rig->jobs->len, ==, 50);
}

static void
free_key_that_is_asked (Rig *rig, Moment moment, Job *job)
{
  Lane *first = rig->lanes->pdata[0];

  g_clear_pointer (&first->key, weir_throttle_key_free);
}

static void
test_source_frees_key (Rig *rig, gconstpointer unused)
{
  rig_add_lane (rig, 0);
  rig_add_lane (rig, 1);
  rig->hook = free_key_that_is_asked;
  rig_run (rig, 1, 0);
  g_assert_cmpuint (rig->running, ==, 1);
}

static void
test_many_resting_keys (Rig *rig, gconstpointer unused)
{
  const guint count = 20000;

  for (guint i = 0; i < count; i++)
    weir_throttle_key_rest_until (rig_add_lane (rig, 2)->key, count - i);
  rig->stubborn = TRUE;
  rig_run (rig, 1, 0);
  weir_fake_clock_advance (rig->clock, 1);
  g_assert_true (rig_job (rig, 0)->lane == rig->lanes->pdata[count - 1]);
  weir_fake_clock_advance (rig->clock, count);
  g_assert_cmpuint (rig->pulls, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  rig_add_test ("/throttle/14/shares-slots", test_shares_slots);
  rig_add_test ("/throttle/14/groups-share-slots", test_groups_share_slots);
  rig_add_test ("/throttle/14/full-key-holds-up-none", test_full_key_holds_up_none);
  rig_add_test ("/throttle/14/rest-holds-no-slot", test_rest_holds_no_slot);
  rig_add_test ("/throttle/14/rest-can-be-ended", test_rest_can_be_ended);
  rig_add_test ("/throttle/14/dry-key-waits-for-offer", test_dry_key_waits_for_offer);
  rig_add_test ("/throttle/14/keeps-its-slot-for-a-while", test_keeps_its_slot_for_a_while);
  rig_add_test ("/throttle/14/keys-on-demand", test_keys_on_demand);
  rig_add_test ("/throttle/14/source-frees-key", test_source_frees_key);
  rig_add_test ("/throttle/14/many-resting-keys", test_many_resting_keys);
  return g_test_run ();
}
