#include "config.h"

#include "weir-schema.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#include "weir-error.h"

/* Reading a larger queue whole would make opening slow; damage there is found on use. */
#define MAX_CHECKED_SIZE (16 << 20)
#define DAMAGE_MARK "-damage"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3, sqlite3_close)

static gboolean
exists_beside (const char *path, const char *suffix)
{
  g_autofree char *beside = g_strconcat (path, suffix, NULL);

  return g_file_test (beside, G_FILE_TEST_EXISTS);
}

static void
mark_damaged (const char *path)
{
  g_autofree char *mark = g_strconcat (path, DAMAGE_MARK, NULL);

  if (path[0] != '\0')
    g_file_set_contents (mark, "", 0, NULL);
}

GError *
weir_schema_new_error (const char *path, const char *reason)
{
  g_autofree char *shown = g_filename_display_name (path);

  return g_error_new (WEIR_ERROR, WEIR_ERROR_DISK, _ ("Cannot use the queue “%s”: %s"), shown,
                      reason);
}

GError *
weir_schema_explain_failure (sqlite3 *connection)
{
  const char *path = sqlite3_db_filename (connection, "main");
  g_autofree char *shown = g_filename_display_name (path);

  switch (sqlite3_errcode (connection))
    {
    case SQLITE_BUSY:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_QUEUE_IN_USE,
                          _ ("Another Weir is using the queue “%s”. Wait for it to finish, or use "
                             "another folder or queue."),
                          shown);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      mark_damaged (path);
      return g_error_new (WEIR_ERROR, WEIR_ERROR_DISK,
                          _ ("The queue “%s” is damaged. Start Weir again to set it aside."),
                          shown);
    case SQLITE_FULL:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_DISK,
                          _ ("The disk that holds the queue “%s” is full. Free some space."),
                          shown);
    default:
      return weir_schema_new_error (path, sqlite3_errmsg (connection));
    }
}

static int
keep_number (void *number, int n_columns, char **values, char **names)
{
  *(gint64 *) number = g_ascii_strtoll (values[0], NULL, 10);
  return 0;
}

static gboolean
execute (sqlite3 *connection, const char *sql, gint64 *number, GError **error)
{
  if (sqlite3_exec (connection, sql, number != NULL ? keep_number : NULL, number, NULL) ==
      SQLITE_OK)
    return TRUE;
  g_propagate_error (error, weir_schema_explain_failure (connection));
  return FALSE;
}

/* This function only reads, so that a file that is refused stays as it was. */
static gboolean
check_format (sqlite3 *connection, const char *path, gint64 *format, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);
  gint64 application = 0;
  gint64 n_objects = 0;

  if (!execute (connection, "PRAGMA locking_mode = EXCLUSIVE", NULL, error) ||
      !execute (connection, "PRAGMA user_version", format, error) ||
      !execute (connection, "PRAGMA application_id", &application, error))
    return FALSE;
  if (*format > WEIR_QUEUE_FORMAT)
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_QUEUE_NEWER,
                   _ ("The queue “%s” was made by a newer Weir. Update Weir to open it."), shown);
      return FALSE;
    }

  if (!execute (connection, "SELECT count(*) FROM sqlite_schema", &n_objects, error))
    return FALSE;
  if (*format < 0 || (application != WEIR_APPLICATION_ID && (n_objects > 0 || *format > 0)))
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                   _ ("“%s” is another program’s database, not a queue"), shown);
      return FALSE;
    }
  return TRUE;
}

static gboolean
check_pages (sqlite3 *connection, const char *path, GError **error)
{
  gint64 faults = 0;
  GStatBuf status;

  if (g_stat (path, &status) != 0 || status.st_size > MAX_CHECKED_SIZE)
    return TRUE;
  if (!execute (connection, "SELECT count(*) FROM pragma_quick_check WHERE quick_check <> 'ok'",
                &faults, error))
    return FALSE;
  if (faults > 0)
    mark_damaged (path);
  return TRUE;
}

static gboolean
migrate (sqlite3 *connection, gint64 format, const WeirMigrationWatch *watch, GError **error)
{
  /* A commit survives a kill at once, and a power cut from the next checkpoint or flush on. */
  if (!execute (connection,
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA wal_autocheckpoint = 8192; PRAGMA cache_size = -8192; BEGIN EXCLUSIVE",
                NULL, error))
    return FALSE;

  if (weir_migrations_run (connection, format, watch))
    return execute (connection, "COMMIT", NULL, error);

  g_propagate_error (error, weir_schema_explain_failure (connection));
  return FALSE;
}

/* URLs can hold passwords, so the file is made here, where its mode can be chosen. */
static gboolean
create_private (const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *shown = g_filename_display_name (path);

  if (g_mkdir_with_parents (folder, 0700) == 0)
    {
      int fd = g_open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

      if (fd >= 0)
        return g_close (fd, error);
      if (errno == EEXIST && g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
      if (errno == EEXIST)
        {
          g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                       _ ("“%s” is not a file, so it cannot be the queue"), shown);
          return FALSE;
        }
    }
  g_propagate_error (error, weir_schema_new_error (path, g_strerror (errno)));
  return FALSE;
}

/* Opens a queue and reads its @format. Closing the connection leaves the file as it was. */
static sqlite3 *
connect_to_queue (const char *path, gint64 *format, GError **error)
{
  g_autoptr (sqlite3) connection = NULL;
  gboolean had_log = exists_beside (path, "-wal");
  if (sqlite3_open_v2 (path, &connection,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                       NULL) != SQLITE_OK)
    {
      g_propagate_error (error, weir_schema_new_error (path, sqlite3_errmsg (connection)));
      return NULL;
    }

  /* A process that was just killed may hold its lock for a moment longer. */
  sqlite3_busy_timeout (connection, 500);
  sqlite3_db_config (connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
  return check_format (connection, path, format, error) ? g_steal_pointer (&connection) : NULL;
}

static sqlite3 *
open_file (const char *path, const WeirMigrationWatch *watch, GError **error)
{
  g_autoptr (sqlite3) connection = NULL;
  gint64 format = 0;

  if (path[0] != '\0' && !create_private (path, error))
    return NULL;

  connection = connect_to_queue (path, &format, error);
  if (connection == NULL || !check_pages (connection, path, error) ||
      exists_beside (path, DAMAGE_MARK) || !migrate (connection, format, watch, error))
    return NULL;

  sqlite3_db_config (connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, FALSE, NULL);
  if (path[0] != '\0')
    g_chmod (path, 0600);
  return g_steal_pointer (&connection);
}

static gboolean
set_aside (const char *path, char **notice, GError **error)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *stamp = g_date_time_format (now, "%Y%m%d-%H%M%S-%f");
  g_autofree char *aside = g_strconcat (path, ".damaged-", stamp, NULL);
  g_autofree char *shown = g_filename_display_name (aside);
  g_autofree char *log = g_strconcat (path, "-wal", NULL);
  g_autofree char *log_aside = g_strconcat (aside, "-wal", NULL);
  g_autofree char *mark = g_strconcat (path, DAMAGE_MARK, NULL);

  if (g_rename (path, aside) != 0)
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_DISK,
                   _ ("The queue is damaged and cannot be set aside as “%s”: %s"), shown,
                   g_strerror (errno));
      return FALSE;
    }
  g_rename (log, log_aside);
  g_unlink (mark);
  *notice = g_strdup_printf (
      _ ("The queue was damaged. It is kept as “%s”, and a new one was started."), shown);
  return TRUE;
}

/* SQLite reports a file system without locks as a queue in use, or as a bad disk. */
static gboolean
lacks_locks (const char *path)
{
  struct flock range = { .l_type = F_RDLCK, .l_len = 1 };
  int fd = g_open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  gboolean lacks = fd >= 0 && fcntl (fd, F_SETLK, &range) != 0 &&
                   (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP);

  if (fd >= 0)
    g_close (fd, NULL);
  return lacks;
}

sqlite3 *
weir_schema_open (const char *path, const WeirMigrationWatch *watch, char **notice, GError **error)
{
  /* The path is made absolute, so that SQLite cannot take it for a special name such as
   * ":memory:". */
  g_autofree char *file = path != NULL ? g_canonicalize_filename (path, NULL) : g_strdup ("");
  g_autoptr (GError) failure = NULL;
  sqlite3 *connection;

  /* Counting every allocation costs a lock each. This has no effect once SQLite is in use. */
  sqlite3_config (SQLITE_CONFIG_MEMSTATUS, 0);
  /* Otherwise each connection reserves its first pages at once, which adds up over many lists. */
  sqlite3_config (SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
  connection = open_file (file, watch, &failure);

  if (connection != NULL)
    return connection;
  if (failure != NULL && lacks_locks (file))
    {
      g_autofree char *shown = g_filename_display_name (file);

      g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                   _ ("The queue “%s” is on a file system without locks. Keep it on a local disk, "
                      "with --queue or XDG_STATE_HOME."),
                   shown);
      return NULL;
    }
  if (failure != NULL && (failure->code != WEIR_ERROR_DISK || !exists_beside (file, DAMAGE_MARK)))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  return set_aside (file, notice, error) ? open_file (file, watch, error) : NULL;
}

sqlite3 *
weir_schema_open_copy (const char *path,
                       const WeirMigrationWatch *watch,
                       char **notice,
                       GError **error)
{
  g_autoptr (sqlite3) copy = weir_schema_open (NULL, NULL, notice, error);
  g_autoptr (sqlite3) original = NULL;
  g_autofree char *file = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;
  sqlite3_backup *backup;
  gint64 format = 0;

  if (copy == NULL || path == NULL || !g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&copy);

  original = connect_to_queue (file, &format, error);
  if (original == NULL)
    return NULL;

  backup = sqlite3_backup_init (copy, "main", original, "main");
  if (backup != NULL)
    sqlite3_backup_step (backup, -1);
  if (backup != NULL && sqlite3_backup_finish (backup) == SQLITE_OK)
    return migrate (copy, format, watch, error) ? g_steal_pointer (&copy) : NULL;
  g_propagate_error (error, weir_schema_explain_failure (copy));
  return NULL;
}
