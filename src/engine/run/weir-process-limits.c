#include "config.h"

#include "weir-process-limits.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/resource.h>

#include "weir-error.h"
#include "weir-options.h"
#include "weir-worker.h"

#define ENOUGH_DESCRIPTORS 8192

/* A download needs a socket, a file, its folder, a wake-up descriptor and an idle connection. */
#define DESCRIPTORS_PER_DOWNLOAD 5
#define OTHER_DESCRIPTORS 64

/* Threads are needed for the engine, its workers and GLib, and a few for name lookups and TLS. */
#define THREADS (20 + 2 * (int) weir_worker_count_cores ())

static guint max_downloads = WEIR_MAX_JOBS;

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

  /* With these signals ignored, write() returns an error, which ends one download or one run
   * cleanly instead of the process. */
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);

  /* GLib's own pools would wait for ever for a thread that cannot be made. */
  if (getrlimit (RLIMIT_NPROC, &limit) != 0 || limit.rlim_cur >= (rlim_t) THREADS)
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
