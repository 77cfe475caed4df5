#include "weir-worker.h"

/* This many cores hash faster than any link or disk delivers. */
#define MOST_CORES 16

struct _WeirWorker
{
  WeirMailbox *home; /* (unowned) */
  guint most_threads;

  GMutex lock;
  GCond thread_left;
  GQueue tasks; /* Holds Task, and owns each. */
  guint n_threads;
};

typedef struct
{
  WeirMailbox *home; /* (unowned) */
  WeirCall work;
  WeirCall done;
  gpointer data; /* (unowned) */
} Task;

static void
report_done (gpointer data)
{
  g_autofree Task *task = data;

  weir_mailbox_expect (task->home, -1);
  if (task->done != NULL)
    task->done (task->data);
}

static void
run_tasks (gpointer data, gpointer unused)
{
  WeirWorker *worker = data;
  Task *task;

  g_mutex_lock (&worker->lock);
  while ((task = g_queue_pop_head (&worker->tasks)) != NULL)
    {
      g_mutex_unlock (&worker->lock);
      if (task->work != NULL)
        task->work (task->data);
      weir_mailbox_post (worker->home, report_done, task);
      g_mutex_lock (&worker->lock);
    }
  worker->n_threads--;
  g_cond_signal (&worker->thread_left);
  g_mutex_unlock (&worker->lock);
}

WeirWorker *
weir_worker_new (WeirMailbox *home)
{
  WeirWorker *worker = g_new0 (WeirWorker, 1);

  worker->home = home;
  worker->most_threads = 1;
  g_mutex_init (&worker->lock);
  g_cond_init (&worker->thread_left);
  return worker;
}

guint
weir_worker_count_cores (void)
{
  return CLAMP (g_get_num_processors (), 2, MOST_CORES);
}

WeirWorker *
weir_worker_new_on_all_cores (WeirMailbox *home)
{
  WeirWorker *worker = weir_worker_new (home);

  worker->most_threads = weir_worker_count_cores ();
  return worker;
}

void
weir_worker_free (WeirWorker *worker)
{
  g_mutex_lock (&worker->lock);
  while (worker->n_threads > 0)
    g_cond_wait (&worker->thread_left, &worker->lock);
  g_mutex_unlock (&worker->lock);
  g_mutex_clear (&worker->lock);
  g_cond_clear (&worker->thread_left);
  g_free (worker);
}

void
weir_worker_push (WeirWorker *worker, WeirCall work, WeirCall done, gpointer data)
{
  static GThreadPool *pool;
  Task task = { .home = worker->home, .work = work, .done = done, .data = data };
  g_autoptr (GError) error = NULL;
  gboolean needs_thread;

  if (g_once_init_enter (&pool))
    g_once_init_leave (&pool, g_thread_pool_new (run_tasks, NULL, -1, FALSE, NULL));
  weir_mailbox_expect (worker->home, 1);

  g_mutex_lock (&worker->lock);
  g_queue_push_tail (&worker->tasks, g_memdup2 (&task, sizeof task));
  needs_thread = worker->n_threads < worker->most_threads;
  worker->n_threads += needs_thread;
  g_mutex_unlock (&worker->lock);

  /* If the system refuses a thread, the task waits for one that the pool has. With none at all it
   * would wait for ever. */
  if (needs_thread && !g_thread_pool_push (pool, worker, &error) &&
      g_thread_pool_get_num_threads (pool) == 0)
    g_error ("%s", error->message);
}
