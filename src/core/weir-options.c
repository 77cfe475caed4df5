#include "weir-options.h"

#include "weir-option-table.h"

WeirOptions *
weir_options_new (void)
{
  WeirOptions *options = g_new0 (WeirOptions, 1);

  for (const WeirOption *option = weir_option_table; option->flag != NULL; option++)
    if (option->usual != 0)
      weir_option_set_number (option, options, option->usual);
  return options;
}

WeirOptions *
weir_options_copy (const WeirOptions *options)
{
  WeirOptions *copy = g_memdup2 (options, sizeof *options);

  for (const WeirOption *option = weir_option_table; option->flag != NULL; option++)
    if (option->type >= WEIR_OPTION_TEXT)
      *weir_option_find_text (option, copy) = g_strdup (*weir_option_find_text (option, options));
  copy->limits_file = g_strdup (options->limits_file);
  copy->headers = g_strdupv (options->headers);
  copy->reserved_paths = g_strdupv (options->reserved_paths);
  return copy;
}

void
weir_options_free (WeirOptions *options)
{
  for (const WeirOption *option = weir_option_table; option->flag != NULL; option++)
    if (option->type >= WEIR_OPTION_TEXT)
      g_free (*weir_option_find_text (option, options));
  g_free (options->limits_file);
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

WeirExisting
weir_options_get_existing (const WeirOptions *options, gboolean is_of_source)
{
  if (is_of_source && options->existing == WEIR_EXISTING_SKIP &&
      weir_purpose_seeks_changes (options->purpose))
    return WEIR_EXISTING_RENAME;
  return options->existing;
}
