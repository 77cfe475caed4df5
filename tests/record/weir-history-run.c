/* This file makes one run of the command or the window, in a child process.
 *
 * The linker sends the engine's writes, renames, removals and SQL statements through this file.
 * Each uses up some of the run's life, and the call that uses the last of it raises SIGKILL. The
 * engine has several threads, so one seed may not always kill at the very same call. */

#include <signal.h>
#include <sqlite3.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weir-history.h"

#define DISK_WORK 8
#define MOST_REAL_SECONDS 120

static int life;

static void
spend (int work)
{
  int left = g_atomic_int_get (&life) > 0 ? g_atomic_int_add (&life, -work) : 0;

  if (left > 0 && left <= work)
    kill (getpid (), SIGKILL);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define WRAP(type, name, work, parameters, arguments)                                              \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters                                                                    \
  {                                                                                                \
    type result;                                                                                   \
    spend (work);                                                                                  \
    result = __real_##name arguments;                                                              \
    spend (work);                                                                                  \
    return result;                                                                                 \
  }

/* clang-format off */
WRAP (int, futimens, DISK_WORK, (int fd, const void *times), (fd, times))
WRAP (ssize_t, pwrite64, DISK_WORK, (int fd, const void *data, size_t n, gint64 at), (fd, data, n, at))
WRAP (int, renameat, 4 * DISK_WORK, (int a, const char *from, int b, const char *to), (a, from, b, to))
WRAP (int, renameat2, 4 * DISK_WORK, (int a, const char *from, int b, const char *to, guint flags),
      (a, from, b, to, flags))
WRAP (int, sqlite3_step, 1, (sqlite3_stmt *statement), (statement))
WRAP (int, unlinkat, 4 * DISK_WORK, (int dir, const char *name, int flags), (dir, name, flags))
WRAP (ssize_t, write, DISK_WORK, (int fd, const void *data, size_t n), (fd, data, n))
/* clang-format on */
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static WeirOptions *
make_options (const WeirHistory *self, const WeirRunPlan *plan)
{
  WeirOptions *options = weir_options_new ();

  options->folder = g_strdup (self->folder);
  options->record = WEIR_RECORD_ALWAYS;
  options->jobs = 3;
  options->retries = 1;
  options->patience = 0;
  options->existing = plan->existing;
  options->remove_gone = plan->removes_gone;
  options->backup_folder = plan->keeps_backups ? g_strdup (self->backups) : NULL;
  options->purpose =
      plan->updates && !plan->in_window ? WEIR_PURPOSE_UPDATE : WEIR_PURPOSE_DOWNLOAD;
  return options;
}

static void
finish (WeirRunnerRig *rig)
{
  for (int seconds = 0; seconds < 3600 && !rig->finished; seconds++)
    weir_runner_rig_pass (rig, SECOND);
  g_assert_true (rig->finished);
  rig->finished = FALSE;
}

static void
run (const WeirHistory *self, const WeirRunPlan *plan, WeirSummary *summary)
{
  WeirRunnerRig rig = { .server = weir_history_make_server (self, plan),
                        .options = make_options (self, plan) };
  g_autofree char *address = weir_history_dup_address (self);
  WeirImport by_address = { .urls = (const char *[]){ address, NULL }, .recursive = TRUE };

  weir_runner_rig_open (&rig, plan->in_window ? WEIR_ENGINE_INTERACTIVE : WEIR_ENGINE_BATCH,
                        self->queues[plan->in_window]);
  /* A user who is told that Weir knows nothing of the folder gives the address. */
  if (plan->given == WEIR_GIVEN_ADDRESS ||
      (plan->given == WEIR_GIVEN_FOLDER &&
       weir_runner_rig_import (&rig, &(WeirImport){ .from_folder = TRUE }, FALSE) == 0))
    weir_runner_rig_import (&rig, &by_address, FALSE);

  if (!plan->in_window)
    weir_runner_start (rig.runner);
  else if (plan->updates)
    weir_runner_start_for (rig.runner,
                           plan->checks_first ? WEIR_PURPOSE_COMPARE : WEIR_PURPOSE_UPDATE);
  else
    weir_runner_start_all (rig.runner);
  finish (&rig);
  if (rig.summary.purpose == WEIR_PURPOSE_COMPARE && !plan->declines)
    {
      weir_runner_fetch_found (rig.runner);
      finish (&rig);
    }
  *summary = rig.summary;
  weir_runner_rig_close (&rig);
  weir_options_free (rig.options);
}

gboolean
weir_history_run (const WeirHistory *self, const WeirRunPlan *plan, WeirRunResult *result)
{
  WeirSummary *summary =
      mmap (NULL, sizeof *summary, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child;
  int status;

  g_assert_true (summary != MAP_FAILED);
  child = fork ();
  g_assert_cmpint (child, >=, 0);
  if (child == 0)
    {
      alarm (MOST_REAL_SECONDS);
      life = plan->life;
      run (self, plan, summary);
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  *result = (WeirRunResult){ .was_killed = WIFSIGNALED (status) && WTERMSIG (status) == SIGKILL,
                             .summary = *summary };
  munmap (summary, sizeof *summary);
  return status == 0 || (result->was_killed && plan->life > 0);
}
