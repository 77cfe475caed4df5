#include "config.h"

#include "weir-process-limits.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/resource.h>

#include "weir-error.h"
#include "weir-options.h"
#include "weir-worker.h"

#define ENOUGH_DESCRIPTORS 8192

/* A socket, a file, its folder, a wake-up descriptor and an idle connection. */
#define DESCRIPTORS_PER_DOWNLOAD 5
#define OTHER_DESCRIPTORS 64

/* The engine's, its workers', GLib's own, and a few for looking up names and for TLS. */
#define THREADS (20 + 2 * (int) weir_worker_count_cores ())

static guint max_downloads = WEIR_MAX_JOBS;

static gpointer
wait_for_release (gpointer lock)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (lock);

  return NULL;
}

/* GLib's pools wait for ever for a thread that cannot be made, and elsewhere it aborts. */
static gboolean
can_make_threads (void)
{
  static GMutex lock;
  g_autofree GThread **threads = g_new (GThread *, THREADS);
  int made = 0;

  g_mutex_lock (&lock);
  while (made < THREADS &&
         (threads[made] = g_thread_try_new (NULL, wait_for_release, &lock, NULL)) != NULL)
    made++;
  g_mutex_unlock (&lock);

  for (int i = 0; i < made; i++)
    g_thread_join (threads[i]);
  return made == THREADS;
}

gboolean
weir_process_limits_prepare (GError **error)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < ENOUGH_DESCRIPTORS)
    {
      limit.rlim_cur = MIN (limit.rlim_max, ENOUGH_DESCRIPTORS);
      setrlimit (RLIMIT_NOFILE, &limit);
      max_downloads = CLAMP (((int) limit.rlim_cur - OTHER_DESCRIPTORS) / DESCRIPTORS_PER_DOWNLOAD,
                             1, WEIR_MAX_JOBS);
    }

  /* As errors from write(), these end one download or one run cleanly instead of the process. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);

  if (can_make_threads ())
    return TRUE;

  g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
               _ ("Weir needs %d threads, which the system does not allow. Raise the limit on "
                  "processes (ulimit -u) or on memory (ulimit -v)."),
               THREADS);
  return FALSE;
}

guint
weir_process_limits_get_max_downloads (void)
{
  return max_downloads;
}
