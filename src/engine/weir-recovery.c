#include "weir-recovery.h"

#include <glib/gstdio.h>

#include "weir-saved-file.h"
#include "weir-url.h"

#define FACT_BOOT "boot"

/* After a kill the page cache still holds what was written. After a power cut a file may have its
 * size and name but not its bytes. The boot's identity tells the two apart. */
static gint64
identify_boot (void)
{
  g_autofree char *id = NULL;

  if (!g_file_get_contents ("/proc/sys/kernel/random/boot_id", &id, NULL, NULL))
    id = g_uuid_string_random ();
  return (gint64) weir_url_hash (id);
}

/* The landing was committed when the part file was whole, so only the rename can have removed it.
 */
static gboolean
was_renamed (const WeirFile *file,
             const char *path,
             const char *part_path,
             gboolean may_touch,
             GStatBuf *status)
{
  GStatBuf part;

  if (file->state != WEIR_STATE_LANDING || g_lstat (path, status) != 0 ||
      !S_ISREG (status->st_mode))
    return FALSE;
  if (g_lstat (part_path, &part) != 0)
    return TRUE;

  /* Where a rename is a link and an unlink, only the first may have happened. */
  return part.st_ino == status->st_ino && (!may_touch || g_unlink (part_path) == 0);
}

static void
reconcile (WeirFile *file,
           const char *part_suffix,
           gboolean same_boot,
           gboolean inherited,
           gboolean may_touch)
{
  g_autofree char *path = weir_file_dup_path (file);
  g_autofree char *part_path = g_strconcat (path, part_suffix, NULL);
  GStatBuf status;
  gboolean renamed = was_renamed (file, path, part_path, may_touch, &status);

  if (renamed && same_boot && weir_saved_file_is_unchanged (&file->saved, &status))
    return;

  /* A file that may lack its bytes gives up its name, and is replaced when its turn comes. */
  if (renamed && !same_boot && may_touch &&
      (status.st_size == 0 || (status.st_size <= file->saved.size &&
                               weir_saved_file_has_its_time (&file->saved, &status))))
    g_rename (path, part_path);

  /* Format 1 recorded nothing while it wrote, and trusted the whole part file after a kill. */
  if (inherited && same_boot && g_lstat (part_path, &status) == 0 && status.st_size > 0)
    {
      g_clear_pointer (&file->partial.ranges, g_array_unref);
      weir_ranges_add (&file->partial.ranges,
                       (WeirRange){ .end = status.st_size, .kind = WEIR_RANGE_INHERITED });
    }
  if (!same_boot)
    weir_ranges_drop_unflushed (&file->partial.ranges);
  if (file->state == WEIR_STATE_LANDING)
    weir_saved_restore_superseded (&file->saved);
  file->state = WEIR_STATE_WAITING;
}

gboolean
weir_recover (WeirStore *store, const WeirOptions *options, GError **error)
{
  g_autofree char *part_suffix = weir_options_dup_part_suffix (options);
  g_autoptr (GPtrArray) files = NULL;
  gint64 boot = identify_boot ();
  gboolean same_boot;
  gboolean inherited;

  weir_store_begin (store);
  same_boot = weir_store_get_fact (store, FACT_BOOT) == boot;
  inherited = weir_store_get_fact (store, WEIR_FACT_INHERITED);
  files = weir_store_load_unsettled (store);
  if (!weir_store_commit (store, error))
    return FALSE;

  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      if (file->name != NULL)
        reconcile (file, part_suffix, same_boot, inherited, weir_purpose_saves (options->purpose));
      else
        file->state = WEIR_STATE_WAITING;
    }
  weir_saved_files_flush (files, part_suffix);

  weir_store_begin (store);
  weir_store_set_fact (store, FACT_BOOT, boot);
  weir_store_set_fact (store, WEIR_FACT_INHERITED, FALSE);
  weir_store_settle (store, files);
  return weir_store_commit (store, error);
}
