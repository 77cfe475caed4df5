#include "weir-download-folder.h"
#include "weir-settings.h"

static void
count (guint *counter)
{
  (*counter)++;
}

static void
test_defaults_are_the_commands (void)
{
  g_autoptr (WeirSettings) settings = weir_settings_new ("");
  g_autoptr (WeirOptions) options = weir_settings_dup_options (settings);
  g_autoptr (WeirOptions) defaults = weir_options_new ();
  g_autofree char *folder = g_steal_pointer (&options->folder);
  g_autofree char *default_folder = weir_download_folder_dup_default ();

  g_assert_cmpstr (folder, ==, default_folder);
  g_assert_true (g_str_has_suffix (options->limits_file, "/weir/host-limits"));
  g_clear_pointer (&options->limits_file, g_free);
  defaults->jobs = WEIR_JOBS_AUTO;
  defaults->record = WEIR_RECORD_ALWAYS;
  g_assert_cmpmem (options, sizeof *options, defaults, sizeof *defaults);
}

static WeirOptions *
options_with (const char *key, const char *value)
{
  g_autoptr (WeirSettings) settings = weir_settings_new_in_memory ();
  guint changes = 0;

  g_signal_connect_swapped (settings, "options-changed", G_CALLBACK (count), &changes);
  g_settings_set_value (weir_settings_get_keys (settings), key, g_variant_new_parsed (value));
  g_assert_cmpuint (changes, ==, 1);
  return weir_settings_dup_options (settings);
}

#define ASSERT_OPTION(assertion, key, value, field, expected)                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr (WeirOptions) options = options_with (key, value);                                   \
    assertion (options->field, ==, expected);                                                      \
  }                                                                                                \
  G_STMT_END

static void
test_each_key (void)
{
  ASSERT_OPTION (g_assert_cmpint, "jobs", "256", jobs, WEIR_MAX_JOBS);
  ASSERT_OPTION (g_assert_cmpint, "auto", "true", jobs, WEIR_JOBS_AUTO);
  ASSERT_OPTION (g_assert_cmpint, "per-host", "2", per_host, 2);
  ASSERT_OPTION (g_assert_cmpint, "jobs", "6", jobs, 6);
  ASSERT_OPTION (g_assert_cmpint, "auto", "false", jobs, 6);
  ASSERT_OPTION (g_assert_cmpint, "split", "1", split, 1);
  ASSERT_OPTION (g_assert_cmpint, "wait", "1.5", wait, 1500000);
  ASSERT_OPTION (g_assert_cmpint, "limit-rate", "10000000", limit_rate, 10000000000);
  ASSERT_OPTION (g_assert_cmpint, "timeout", "86400", timeout, G_TIME_SPAN_DAY);
  ASSERT_OPTION (g_assert_cmpint, "max-time", "3600", max_time, G_TIME_SPAN_HOUR);
  ASSERT_OPTION (g_assert_cmpint, "retries", "0", retries, 0);
  ASSERT_OPTION (g_assert_cmpint, "fail-fast", "true", fail_fast, TRUE);
  ASSERT_OPTION (g_assert_cmpint, "existing", "'skip'", existing, WEIR_EXISTING_SKIP);
  ASSERT_OPTION (g_assert_cmpint, "existing", "'replace'", existing, WEIR_EXISTING_REPLACE);
  ASSERT_OPTION (g_assert_cmpint, "keep-paths", "true", keep_paths, TRUE);
  ASSERT_OPTION (g_assert_cmpint, "accept-html", "true", keep_anyway, TRUE);
  ASSERT_OPTION (g_assert_cmpstr, "folder", "'/data/set 1/'", folder, "/data/set 1");
  ASSERT_OPTION (g_assert_cmpstr, "backup-dir", "'/backup'", backup_folder, "/backup");
  ASSERT_OPTION (g_assert_cmpstr, "ca-file", "'/ca.pem'", ca_file, "/ca.pem");
  ASSERT_OPTION (g_assert_cmpstr, "netrc-file", "'/netrc'", netrc_file, "/netrc");
  ASSERT_OPTION (g_assert_cmpstr, "cookie-file", "'/cookies.txt'", cookie_file, "/cookies.txt");
  ASSERT_OPTION (g_assert_cmpstr, "user-agent", "' Lab\\n1.0\\r\\n'", user_agent, "Lab 1.0");
  ASSERT_OPTION (g_assert_cmpstr, "user-agent", "'  '", user_agent, NULL);
  ASSERT_OPTION (g_assert_cmpstr, "aws-profile", "'lab'", aws_profile, "lab");
  ASSERT_OPTION (g_assert_cmpint, "requester-pays", "true", requester_pays, TRUE);
}

static void
test_window_state_is_no_option (void)
{
  g_autoptr (WeirSettings) settings = weir_settings_new_in_memory ();
  guint changes = 0;

  g_signal_connect_swapped (settings, "options-changed", G_CALLBACK (count), &changes);
  g_settings_set_int (weir_settings_get_keys (settings), "window-width", 500);
  g_settings_set_int (weir_settings_get_keys (settings), "window-log-height", 200);
  g_assert_cmpuint (changes, ==, 0);
}

static void
test_any_path_survives (void)
{
  static const char *const paths[] = { "/données/50% off", "/latin-1/caf\xe9", "/a\nb", NULL };
  g_autoptr (WeirSettings) settings = weir_settings_new_in_memory ();

  for (guint i = 0; i < G_N_ELEMENTS (paths); i++)
    {
      g_autofree char *path = NULL;

      weir_settings_set_path (settings, "folder", paths[i]);
      path = weir_settings_dup_path (settings, "folder");
      g_assert_cmpstr (path, ==, paths[i]);
    }
}

static void
test_in_memory_leaves_no_trace (void)
{
  static const char *const headers[] = { "Authorization: Bearer 123", NULL };
  g_autoptr (WeirSettings) real = weir_settings_new ("");
  g_autoptr (WeirSettings) settings = weir_settings_new_in_memory ();
  g_autoptr (WeirOptions) options = NULL;

  g_settings_set_int (weir_settings_get_keys (settings), "jobs", 3);
  weir_settings_set_headers (settings, headers);
  options = weir_settings_dup_options (settings);
  g_assert_true (g_strv_equal ((const char *const *) options->headers, headers));
  g_assert_false (g_settings_get_boolean (weir_settings_get_keys (settings), "headers-saved"));
  g_assert_cmpint (g_settings_get_int (weir_settings_get_keys (real), "jobs"), ==,
                   WEIR_DEFAULT_JOBS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/settings/defaults-are-the-commands-with-auto", test_defaults_are_the_commands);
  g_test_add_func ("/settings/each-key", test_each_key);
  g_test_add_func ("/settings/window-state-is-no-option", test_window_state_is_no_option);
  g_test_add_func ("/settings/any-path-survives", test_any_path_survives);
  g_test_add_func ("/settings/in-memory-leaves-no-trace", test_in_memory_leaves_no_trace);
  return g_test_run ();
}
