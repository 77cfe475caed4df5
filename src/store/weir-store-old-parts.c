/* This is the last step of the migration from queue format 1. That format kept no CRC of a part
 * file's bytes, and knew the file by its time of birth. Each such file is read once here, and is
 * from then on like any other. */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-store-private.h"

#define READ_SIZE (256 * 1024)

/* Reads up to @size bytes of the part file into @partial, which is cleared if the file is not
 * the recorded one. */
static void
read_part (const char *path, gint64 born, gint64 size, WeirPartial *partial)
{
  g_autofree guint8 *buffer = g_malloc (READ_SIZE);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  struct statx status;
  gssize count;

  if (fd < 0 || statx (fd, "", AT_EMPTY_PATH, STATX_BTIME, &status) != 0 ||
      (born != 0 &&
       born != status.stx_btime.tv_sec * G_USEC_PER_SEC + status.stx_btime.tv_nsec / 1000))
    weir_partial_clear (partial);
  for (gint64 done = 0;
       partial->claimed && (count = read (fd, buffer, MIN (size - done, READ_SIZE))) > 0;
       done += count)
    weir_ranges_add_data (&partial->ranges, done, buffer, count);
  if (fd >= 0 && fdatasync (fd) == 0)
    weir_ranges_mark_flushed (&partial->ranges);
  if (fd >= 0)
    close (fd);
}

void
weir_store_convert_old_parts (WeirStore *store, const char *part_suffix, gboolean has_rebooted)
{
  gint64 format = weir_store_get_fact (store, WEIR_FACT_OLD_PARTS);
  g_autoptr (GPtrArray) files = weir_files_new ();
  gboolean is_done = TRUE;

  if (format == 0)
    return;
  weir_store_read_files (
      store,
      WEIR_SELECT_FILES
      " WHERE part_claimed AND name NOTNULL AND (part_btime OR part_ranges LIKE 'i%' OR ? = 1)",
      WEIR_VALUES (WEIR_INT (format)), files);
  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];
      const WeirValue id[] = { WEIR_INT (file->id) };
      g_autofree char *path = g_strconcat (file->folder, "/", file->name, part_suffix, NULL);
      gint64 born =
          weir_database_run (store->database, "SELECT part_btime FROM files WHERE id = ?", id);
      gint64 size = weir_database_run (
          store->database, "SELECT CAST(substr(part_ranges, 4) AS INTEGER) FROM files WHERE id = ?",
          id);
      gboolean is_reachable = g_file_test (file->folder, G_FILE_TEST_IS_DIR);

      /* A drive that is unplugged is tried again at the next opening. */
      is_done &= is_reachable;
      if (!is_reachable || file->partial.ranges != NULL)
        continue;
      /* Format 1 recorded no size while it wrote. After a kill, all of the file is good. */
      read_part (path, born,
                 format == 1 && !has_rebooted && weir_state_is_unsettled (file->state) ? G_MAXINT64
                                                                                       : size,
                 &file->partial);
      weir_store_write (store, file, WEIR_COLUMNS_PARTIAL);
      weir_database_run (store->database, "UPDATE files SET part_btime = 0 WHERE id = ?", id);
    }
  weir_store_set_fact (store, WEIR_FACT_OLD_PARTS, is_done ? 0 : 2);
}
