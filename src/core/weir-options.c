#include "weir-options.h"

WeirOptions *
weir_options_new (void)
{
  WeirOptions *options = g_new0 (WeirOptions, 1);

  options->jobs = WEIR_DEFAULT_JOBS;
  options->split = WEIR_DEFAULT_SPLIT;
  options->timeout = 30 * G_TIME_SPAN_SECOND;
  options->retries = 5;
  options->patience = G_TIME_SPAN_HOUR;
  return options;
}

WeirOptions *
weir_options_copy (const WeirOptions *options)
{
  WeirOptions *copy = g_memdup2 (options, sizeof *options);

  copy->folder = g_strdup (options->folder);
  copy->ca_file = g_strdup (options->ca_file);
  copy->netrc_file = g_strdup (options->netrc_file);
  copy->cookie_file = g_strdup (options->cookie_file);
  copy->limits_file = g_strdup (options->limits_file);
  copy->user_agent = g_strdup (options->user_agent);
  copy->headers = g_strdupv (options->headers);
  copy->reserved_paths = g_strdupv (options->reserved_paths);
  return copy;
}

void
weir_options_free (WeirOptions *options)
{
  g_free (options->folder);
  g_free (options->ca_file);
  g_free (options->netrc_file);
  g_free (options->cookie_file);
  g_free (options->limits_file);
  g_free (options->user_agent);
  g_strfreev (options->headers);
  g_strfreev (options->reserved_paths);
  g_free (options);
}

char *
weir_options_dup_limits_file (void)
{
  return g_build_filename (g_get_user_state_dir (), "weir", "host-limits", NULL);
}

char *
weir_options_dup_part_suffix (const WeirOptions *options)
{
  if (options->n_shards == 0)
    return g_strdup (".part");
  return g_strdup_printf (".%uof%u.part", options->shard, options->n_shards);
}

gboolean
weir_purpose_saves (WeirPurpose purpose)
{
  return purpose == WEIR_PURPOSE_DOWNLOAD || purpose == WEIR_PURPOSE_UPDATE;
}

gboolean
weir_purpose_seeks_changes (WeirPurpose purpose)
{
  return purpose == WEIR_PURPOSE_UPDATE || purpose == WEIR_PURPOSE_COMPARE;
}
