#include "config.h"

#include "weir-options.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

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
  g_free (options->user_agent);
  g_strfreev (options->headers);
  g_strfreev (options->reserved_paths);
  g_free (options);
}

gboolean
weir_options_check_header (const char *header, GError **error)
{
  gsize name = strspn (header, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "!#$%&'*+-.^_`|~");
  gboolean valid = name > 0 && header[name] == ':';

  for (const char *p = header; valid && *p != '\0'; p++)
    valid = *p == '\t' || !g_ascii_iscntrl (*p);
  if (!valid)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                         _ ("A header must be one line of the form “Name: value”"));
  return valid;
}

static gboolean
is_authorization (const char *header)
{
  return g_ascii_strncasecmp (header, "Authorization:", strlen ("Authorization:")) == 0;
}

gboolean
weir_options_check_header_at (const char *const *headers, gsize index, GError **error)
{
  for (gsize i = 0; i < index && is_authorization (headers[index]); i++)
    if (is_authorization (headers[i]))
      {
        g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                             _ ("There can be only one Authorization header, since it goes to "
                                "every host in the list"));
        return FALSE;
      }
  return weir_options_check_header (headers[index], error);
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
