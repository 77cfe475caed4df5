#include "weir-file-outcome.h"

static void
test_the_three_way_comparison (void)
{
  /* A row for each WeirOnServer, with a column for each WeirOnDisk: the same, other, nothing. */
  static const char *const recorded[][3] = {
    { "unchanged", "edited", "missing" },
    { "changed", "conflict", "missing" },
    { "gone", "gone", "gone" },
    { "unchecked", "unchecked", "unchecked" },
  };
  static const char *const unrecorded[] = { "unchanged", "conflict", "new" };

  for (WeirOnDisk disk = 0; disk <= WEIR_ON_DISK_NOTHING; disk++)
    {
      g_assert_cmpstr (
          weir_file_outcome_get_name (weir_file_outcome_decide (FALSE, WEIR_ON_SERVER_SAME, disk)),
          ==, unrecorded[disk]);
      for (WeirOnServer server = 0; server <= WEIR_ON_SERVER_UNKNOWN; server++)
        g_assert_cmpstr (weir_file_outcome_get_name (weir_file_outcome_decide (TRUE, server, disk)),
                         ==, recorded[server][disk]);
    }
}

static void
test_what_a_row_says (void)
{
  static const struct
  {
    WeirState state;
    WeirFileFlags flags;
    const char *outcome;
    WeirCause cause;
  } cases[] = {
    { WEIR_STATE_DONE, 0, "unchanged" },
    { WEIR_STATE_DONE, WEIR_FILE_NEW, "new" },
    { WEIR_STATE_DONE, WEIR_FILE_NEW | WEIR_FILE_ADOPTED, "unchanged" },
    { WEIR_STATE_DONE, WEIR_FILE_CHANGED, "changed" },
    { WEIR_STATE_DONE, WEIR_FILE_EDITED, "edited" },
    { WEIR_STATE_DONE, WEIR_FILE_WAS_MISSING, "missing" },
    { WEIR_STATE_DONE, WEIR_FILE_GONE | WEIR_FILE_EDITED, "gone" },
    { WEIR_STATE_DONE, WEIR_FILE_UNCHECKED, "unchecked" },
    { WEIR_STATE_SKIPPED, WEIR_FILE_NEW, "edited" },
    { WEIR_STATE_PASSED_OVER, WEIR_FILE_CHANGED | WEIR_FILE_EDITED, "conflict" },
    { WEIR_STATE_FAILED, WEIR_FILE_CONFLICT | WEIR_FILE_TO_RECHECK, "conflict",
      WEIR_CAUSE_CONFLICT },
    { WEIR_STATE_FAILED, WEIR_FILE_TO_RECHECK, "unchecked", WEIR_CAUSE_NETWORK },
    { WEIR_STATE_FAILED, WEIR_FILE_NEW, "unchecked", WEIR_CAUSE_NOT_FOUND },
    { WEIR_STATE_PAUSED, 0, "unchecked" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirFile file = { .state = cases[i].state, .flags = cases[i].flags, .cause = cases[i].cause };

      g_test_message ("case %zu", i);
      g_assert_cmpstr (weir_file_outcome_get_name (weir_file_get_outcome (&file)), ==,
                       cases[i].outcome);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/file-outcome/comparison", test_the_three_way_comparison);
  g_test_add_func ("/file-outcome/row", test_what_a_row_says);
  return g_test_run ();
}
