/* A kill loses nothing that was written. A power cut, or a drive that is pulled out, loses the last
 * writes to the queue and to the folder, each by itself. Three things are on the disk all the same:
 *
 * - A row is taken before any file of it exists.
 * - A name that cannot be worked out from the row is claimed before its part file exists.
 * - A new version and its row are both flushed before it takes the name of an old one.
 *
 * So every file that the queue has forgotten belongs to a taken row, has that row's evident name,
 * and was made after the queue was last opened. */

#include "weir-recovery.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <time.h>

#include "weir-file-audit.h"
#include "weir-saved-file.h"
#include "weir-store-record.h"
#include "weir-url.h"

#define FACT_BOOT "boot"
#define FACT_MOUNTS "mounts"
#define FACT_OPENED "opened"

/* Since Linux 6.8, each mount has a number that is never used again. */
#ifndef STATX_MNT_ID_UNIQUE
#define STATX_MNT_ID_UNIQUE 0x4000U
#endif

typedef struct
{
  WeirStore *store;           /* (unowned) */
  const WeirOptions *options; /* (unowned) */
  const char *part_suffix;    /* (unowned) */
  gboolean may_touch_files;
  gboolean has_rebooted;
  gboolean may_have_lost_writes; /* The machine has rebooted, or a disk was mounted anew. */
  gint64 last_opened;            /* Wall-clock microseconds, or 0 if the queue does not say. */
} Recovery;

/* ---- What has happened since the queue was last open ---- */

static gint64
identify_boot (void)
{
  g_autofree char *id = NULL;

  if (!g_file_get_contents ("/proc/sys/kernel/random/boot_id", &id, NULL, NULL))
    id = g_uuid_string_random ();
  return (gint64) weir_url_hash (id);
}

static guint64
identify_mount (const char *path)
{
  struct statx status = { 0 };

  if (path != NULL)
    statx (AT_FDCWD, path, 0, STATX_MNT_ID | STATX_MNT_ID_UNIQUE, &status);
  return status.stx_mnt_id;
}

/* Files get their times from the coarse clock, which lags behind the exact one. */
static gint64
get_file_clock (void)
{
  struct timespec now;

  clock_gettime (CLOCK_REALTIME_COARSE, &now);
  return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

/* Returns the size of the regular file at @path if it was made in the last run, and else -1. */
static gint64
measure_if_new (const Recovery *recovery, const char *path)
{
  struct statx status;
  struct statx_timestamp made;

  if (statx (AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
      !S_ISREG (status.stx_mode))
    return -1;
  made = status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_ctime;
  return made.tv_sec * G_USEC_PER_SEC + made.tv_nsec / 1000 >= recovery->last_opened
             ? (gint64) status.stx_size
             : -1;
}

/* ---- Rows that were committing ---- */

/* A row that became committing before its part file was made has no ranges. The file under its name
 * may then be somebody else's. */
static gboolean
had_part_file (const WeirFile *file)
{
  return file->partial.ranges != NULL || file->saved.size == 0 || file->saved.fingerprint < 0;
}

/* Only the rename can have removed the part file of a committing row. */
static gboolean
was_renamed (const Recovery *recovery, const char *path, const char *part_path, GStatBuf *status)
{
  GStatBuf part;

  if (g_lstat (path, status) != 0 || !S_ISREG (status->st_mode))
    return FALSE;
  if (g_lstat (part_path, &part) != 0)
    return TRUE;

  /* Where a rename is a link and an unlink, only the first may have happened. */
  return part.st_ino == status->st_ino && (!recovery->may_touch_files || g_unlink (part_path) == 0);
}

static gboolean
has_its_bytes (const Recovery *recovery, const WeirFile *file, const GStatBuf *status)
{
  const char *why;

  if (!recovery->may_have_lost_writes && had_part_file (file))
    return weir_saved_file_is_unchanged (&file->saved, status);
  return weir_file_audit (file, NULL, &why, NULL) == WEIR_INTEGRITY_INTACT;
}

/* A version that replaces another is flushed before its rename, so it never lacks bytes. */
static gboolean
lacks_bytes (const Recovery *recovery, const WeirFile *file, const GStatBuf *status)
{
  if (!recovery->may_have_lost_writes)
    return status->st_size == 0 && had_part_file (file);
  return status->st_size == 0 ||
         (!(file->flags & WEIR_FILE_SUPERSEDES) && status->st_size <= file->saved.size &&
          weir_saved_file_has_its_time (&file->saved, status));
}

/* The row stays committing if its file is whole under its name. Otherwise the row waits again. */
static void
check_committing (const Recovery *recovery, WeirFile *file, const char *path, const char *part_path)
{
  GStatBuf status;
  gboolean renamed = was_renamed (recovery, path, part_path, &status);

  if (renamed && has_its_bytes (recovery, file, &status))
    return;

  if (renamed && recovery->may_touch_files && lacks_bytes (recovery, file, &status) &&
      g_rename (path, part_path) == 0)
    g_clear_pointer (&file->partial.ranges, g_array_unref);
  weir_saved_restore_superseded (&file->saved);
  file->state = WEIR_STATE_WAITING;
}

/* ---- Rows that were taken ---- */

/* Gives a nameless row its evident name, if no other row has that name and a new file or part
 * file has it. */
static gboolean
reclaim_name (const Recovery *recovery, WeirFile *file)
{
  const WeirOptions *options = recovery->options;
  g_autofree char *name =
      weir_file_dup_wanted_name (file, options->keep_paths, recovery->part_suffix);
  g_autofree char *path = g_build_filename (options->folder, name, NULL);
  g_autofree char *part_path = g_strconcat (path, recovery->part_suffix, NULL);
  g_autoptr (WeirFile) holder = NULL;
  gboolean is_listed;

  if (measure_if_new (recovery, path) < 0 && measure_if_new (recovery, part_path) < 0)
    return FALSE;

  g_free (file->folder);
  file->folder = g_strdup (options->folder);
  weir_store_begin (recovery->store);
  holder = weir_store_find_name_holder (recovery->store, file, name, &is_listed);
  if (holder == NULL)
    {
      file->name = g_steal_pointer (&name);
      weir_store_write (recovery->store, file, WEIR_COLUMNS_NAME);
    }
  return weir_store_commit (recovery->store, NULL) && holder == NULL;
}

/* Deals with a part file or a file that the row made after its last commit that survived. */
static void
reclaim_files (const Recovery *recovery, WeirFile *file)
{
  g_autofree char *path = weir_file_dup_path (file);
  g_autofree char *part_path = g_strconcat (
      path, weir_partial_get_suffix (file->partial.claimed, recovery->part_suffix), NULL);
  gboolean has_part = measure_if_new (recovery, part_path) >= 0;
  gint64 size = measure_if_new (recovery, path);

  if (has_part && !file->partial.claimed)
    g_unlink (part_path);
  if (has_part || (file->flags & (WEIR_FILE_SUPERSEDES | WEIR_FILE_TO_RECHECK)))
    return;

  if (size == 0)
    g_unlink (path);
  else if (size > 0)
    weir_saved_file_supersede (file, WEIR_FILE_OUTDATED | WEIR_FILE_MAYBE_OWN);
}

static gboolean
may_have_forgotten_files (const Recovery *recovery, const WeirFile *file)
{
  return file->state == WEIR_STATE_TAKEN && file->expected.listing == NULL &&
         recovery->may_have_lost_writes && recovery->may_touch_files &&
         recovery->last_opened != 0 && recovery->options->folder != NULL;
}

/* ---- Every row ---- */

static void
reconcile (const Recovery *recovery, WeirFile *file)
{
  g_autofree char *path = NULL;
  g_autofree char *part_path = NULL;

  if (may_have_forgotten_files (recovery, file) &&
      (file->name != NULL || reclaim_name (recovery, file)))
    reclaim_files (recovery, file);
  if (file->state == WEIR_STATE_TAKEN || file->name == NULL)
    file->state = WEIR_STATE_WAITING;
  if (file->name == NULL)
    return;

  path = weir_file_dup_path (file);
  part_path = g_strconcat (
      path, weir_partial_get_suffix (file->partial.claimed, recovery->part_suffix), NULL);
  if (file->state == WEIR_STATE_COMMITTING)
    check_committing (recovery, file, path, part_path);
  if (file->state == WEIR_STATE_COMMITTING)
    return;

  if (recovery->has_rebooted)
    weir_ranges_drop_unflushed (&file->partial.ranges);
}

gboolean
weir_recover (WeirStore *store, const WeirOptions *options, GError **error)
{
  g_autofree char *part_suffix = weir_options_dup_part_suffix (options);
  g_autoptr (GPtrArray) files = NULL;
  gint64 boot = identify_boot ();
  gint64 mounts = (gint64) (identify_mount (weir_store_get_path (store)) << 32 ^
                            identify_mount (options->folder));
  Recovery recovery = { .store = store,
                        .options = options,
                        .part_suffix = part_suffix,
                        .may_touch_files = weir_purpose_saves (options->purpose) };

  weir_store_begin (store);
  recovery.has_rebooted = weir_store_get_fact (store, FACT_BOOT) != boot;
  recovery.last_opened = weir_store_get_fact (store, FACT_OPENED);
  recovery.may_have_lost_writes =
      recovery.has_rebooted ||
      (recovery.last_opened != 0 && weir_store_get_fact (store, FACT_MOUNTS) != mounts);
  weir_store_convert_old_parts (store, part_suffix, recovery.has_rebooted);
  files = weir_store_load_unsettled (store);
  if (!weir_store_commit (store, error))
    return FALSE;

  for (guint i = 0; i < files->len; i++)
    reconcile (&recovery, files->pdata[i]);
  weir_saved_files_flush (files, part_suffix);

  weir_store_begin (store);
  weir_store_set_fact (store, FACT_BOOT, boot);
  weir_store_set_fact (store, FACT_MOUNTS, mounts);
  weir_store_set_fact (store, FACT_OPENED, get_file_clock ());
  weir_store_settle (store, files);
  if (files->len > 0)
    weir_store_note_unrecorded (store);
  return weir_store_commit (store, error);
}
