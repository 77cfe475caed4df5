#include "config.h"

#include "weir-command-paths.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#include "weir-error.h"
#include "weir-path.h"
#include "weir-sandbox.h"
#include "weir-url.h"

static gboolean
set_file_error (GError **error, const char *message, const char *path)
{
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, "%s “%s”: %s", message, path,
               g_strerror (errno));
  return FALSE;
}

/* Returns whether writing @output would replace @other. Either may be NULL, or not there yet. */
static gboolean
would_replace (const char *output, const char *other)
{
  g_autofree char *real_output = NULL;
  g_autofree char *real_other = NULL;
  GStatBuf first;
  GStatBuf second;

  if (output == NULL || other == NULL || weir_path_is_stream (output))
    return FALSE;
  if (g_stat (output, &first) == 0 && g_stat (other, &second) == 0)
    return first.st_dev == second.st_dev && first.st_ino == second.st_ino;

  real_output = weir_path_resolve (output);
  real_other = weir_path_resolve (other);
  return g_str_equal (real_output, real_other);
}

static const char *
get_list_path (const char *list)
{
  return g_str_equal (list, "-") ? "/dev/stdin" : list;
}

gboolean
weir_command_paths_is_list (const WeirArguments *arguments, const char *path)
{
  for (GStrv list = arguments->lists; list != NULL && *list != NULL; list++)
    if (would_replace (path, get_list_path (*list)))
      return TRUE;
  return FALSE;
}

static gboolean
check_list (const char *path, GError **error)
{
  if (g_str_equal (path, "-") || g_access (path, R_OK) == 0)
    return TRUE;
  if (weir_url_scheme_length (path) == 0)
    /* Translators: a file name and a reason follow. */
    return set_file_error (error, _ ("Cannot read the list"), path);

  g_set_error_literal (
      error, WEIR_ERROR, WEIR_ERROR_FAILED,
      _ ("-i takes a file, not a URL. Download the list first, then give its name."));
  return FALSE;
}

static gboolean
check_writable (const char *path, GError **error)
{
  g_autofree char *real = weir_path_resolve (path);
  g_autofree char *folder = g_path_get_dirname (real);

  /* The new file is first written beside the old one, so the folder must be writable too. */
  if ((g_access (path, W_OK) == 0 || errno == ENOENT) &&
      (weir_path_is_stream (path) || g_access (folder, W_OK) == 0))
    return TRUE;

  /* Translators: a file name and a reason follow. */
  return set_file_error (error, _ ("Cannot write"), path);
}

static void
reserve (GStrvBuilder *reserved, const char *path)
{
  g_autofree char *real = path != NULL ? weir_path_resolve (path) : NULL;

  if (real != NULL)
    g_strv_builder_add (reserved, real);
}

gboolean
weir_command_paths_check (WeirArguments *arguments, GError **error)
{
  WeirOptions *options = arguments->options;
  g_autoptr (GStrvBuilder) reserved = g_strv_builder_new ();
  const char *const outputs[] = { "--failed", "--report", "--manifest", "--queue" };
  const char *const paths[] = { arguments->failed,    arguments->report,    arguments->manifest,
                                arguments->queue,     arguments->checksums, options->netrc_file,
                                options->cookie_file, options->ca_file };

  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++)
    {
      /* --failed may name a list that is being read, which then shrinks to the failed URLs. */
      gboolean clash =
          paths[i] != arguments->failed && weir_command_paths_is_list (arguments, paths[i]);

      for (gsize j = i + 1; j < G_N_ELEMENTS (paths); j++)
        clash |= would_replace (paths[i], paths[j]);
      if (clash)
        {
          g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                       _ ("%s must not name “%s”, which this command also reads or writes"),
                       outputs[i], paths[i]);
          return FALSE;
        }
      if (paths[i] != NULL && paths[i] != arguments->queue && !arguments->dry_run &&
          !check_writable (paths[i], error))
        return FALSE;
    }

  for (GStrv list = arguments->lists; list != NULL && *list != NULL; list++)
    {
      if (!check_list (*list, error))
        return FALSE;
      reserve (reserved, get_list_path (*list));
    }
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    reserve (reserved, paths[i]);
  options->reserved_paths = g_strv_builder_end (reserved);
  return TRUE;
}

gboolean
weir_command_paths_make_folder (WeirArguments *arguments, GError **error)
{
  WeirOptions *options = arguments->options;
  g_autofree char *backup = g_steal_pointer (&options->backup_folder);
  g_autofree char *given =
      options->folder != NULL ? g_steal_pointer (&options->folder) : g_strdup (".");

  /* The real path is used, so that every way of naming the folder leads to the same queue. */
  if (options->purpose == WEIR_PURPOSE_COMPARE || arguments->status || arguments->from_folder ||
      arguments->forget != NULL)
    options->folder = weir_path_resolve (given);
  else if (g_mkdir_with_parents (given, 0777) == 0)
    options->folder = realpath (given, NULL);
  options->backup_folder = backup != NULL ? weir_path_resolve (backup) : NULL;
  if (options->folder != NULL && g_strcmp0 (options->folder, options->backup_folder) == 0)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                           _ ("--backup-dir must not be the download folder itself"));
      return FALSE;
    }
  if (options->folder != NULL)
    return weir_sandbox_check_folder (options->folder, error);

  g_set_error (error, WEIR_ERROR,
               errno == ENOTDIR || errno == EINVAL ? WEIR_ERROR_FAILED : WEIR_ERROR_DISK,
               _ ("Cannot make the folder “%s”: %s"), given, g_strerror (errno));
  return FALSE;
}

char *
weir_command_paths_dup_queue (const WeirArguments *arguments)
{
  const WeirOptions *options = arguments->options;
  g_autofree char *shard = NULL;

  if ((arguments->dry_run && !arguments->update) || (arguments->demo && arguments->queue == NULL))
    return NULL;

  shard = options->n_shards > 0 ? g_strdup_printf (".%uof%u", options->shard, options->n_shards)
                                : g_strdup ("");
  if (arguments->queue != NULL)
    return g_strconcat (arguments->queue, shard, NULL);
  return g_strdup_printf ("%s/weir/%016" G_GINT64_MODIFIER "x.queue%s", g_get_user_state_dir (),
                          weir_url_hash (options->folder), shard);
}
