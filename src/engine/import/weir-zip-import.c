#include "config.h"

#include "weir-zip-import.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-source-zip.h"
#include "weir-store-sources.h"
#include "weir-url.h"
#include "weir-zip-link.h"

gboolean
weir_zip_import_open (WeirIntake *intake, const char *address, const char *path, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  g_autoptr (WeirSourceFacts) source = weir_store_find_source (store, NULL, address);
  g_autoptr (WeirFile) zip =
      source != NULL ? weir_store_find_by_path (store, source->number, path, NULL, NULL) : NULL;
  g_autofree char *link = NULL;
  g_autofree char *host = NULL;
  g_autofree char *request = NULL;

  if (zip != NULL && weir_zip_link_find (zip->links.url) == NULL)
    request = weir_source_zip_dup_request (path, zip->links.url, zip->flags & WEIR_FILE_FOREIGN);
  if (request == NULL)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST,
                           _ ("The source has no zip with this path that can be opened"));
      return FALSE;
    }

  link = weir_zip_link_new (zip->links.url, "");
  host = weir_url_dup_host (link);
  weir_store_count_listing (store, source->number, FALSE);
  weir_store_add (store,
                  &(WeirEntry){ .url = link,
                                .listing = request,
                                .source = source->number,
                                .provenance = weir_file_get_provenance (zip, zip->links.url) },
                  host, WEIR_STATE_WAITING);
  return weir_intake_commit_if_due (intake, error);
}

/* The folder may not have been made yet. */
static guint64
get_free_space (const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (folder);
  struct statvfs drive;

  if (statvfs (folder, &drive) == 0)
    return drive.f_blocks > 0 ? (guint64) drive.f_bavail * drive.f_frsize : G_MAXUINT64;
  return g_str_equal (parent, folder) ? G_MAXUINT64 : get_free_space (parent);
}

/* Returns how much of a member is in the folder, as a saved file or as a part file. */
static gint64
count_saved (const WeirIntake *intake, const char *url, const char *listed_name)
{
  const char *suffix = intake->tools->part_suffix;
  g_autofree char *name = weir_file_name_choose (
      &(WeirFileNameHints){ .url = url, .listed_name = listed_name, .from_source = TRUE }, suffix);
  g_autofree char *path = g_build_filename (intake->options->folder, name, NULL);
  g_autofree char *part_path = g_strconcat (path, suffix, NULL);
  struct stat status;

  return lstat (path, &status) == 0 || lstat (part_path, &status) == 0 ? status.st_size : 0;
}

static guint64
add_up (const WeirListing *listing, const WeirSourceFiles *files)
{
  guint64 total = 0;

  for (guint i = 0; i < listing->files->len; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);
      g_autofree char *name = weir_source_facts_replace_top (file->name, files->top);
      gint64 saved;

      if (!weir_selection_wants_listed (listing->selection, file->name, file->url) ||
          weir_intake_is_for_other_shard (files->intake, file->url, files->source, name))
        continue;
      saved = count_saved (files->intake, file->url, name);
      if (!g_uint64_checked_add (&total, total, MAX (file->size - saved, 0)))
        return G_MAXUINT64;
    }
  return total;
}

gboolean
weir_zip_import_check_space (const WeirListing *listing,
                             const WeirSourceFiles *files,
                             GError **error)
{
  const WeirIntake *intake = files->intake;
  WeirListTools *tools = intake->tools;
  g_autofree char *needed = NULL;
  g_autofree char *left = NULL;
  guint64 free_space;
  guint64 total;

  if (!weir_engine_mode_saves (intake->tools->mode) ||
      !weir_purpose_saves (intake->options->purpose) || intake->options->folder == NULL)
    return TRUE;

  free_space = get_free_space (intake->options->folder);
  if (tools->zips.run_began_at != tools->run_began_at)
    tools->zips.room = tools->zips.promised = 0;
  tools->zips.run_began_at = tools->run_began_at;
  tools->zips.room = MAX (tools->zips.room, free_space);

  /* The zips before this one may not have taken their space yet. */
  free_space = MIN (free_space, tools->zips.room - tools->zips.promised);
  total = add_up (listing, files);
  if (total <= free_space)
    {
      tools->zips.promised += total;
      return TRUE;
    }

  needed = g_format_size (total);
  left = g_format_size (free_space);
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_TOO_LARGE,
               _ ("too large: the chosen files of the zip need %s, and the disk has room for %s"),
               needed, left);
  return FALSE;
}
