#include "weir-worker.h"

/* These hash faster than any link or disk delivers. */
#define MOST_CORES 16

struct _WeirWorker
{
  GThreadPool *pool; /* Owned; NULL until there is work. */
  guint n_threads;
  WeirMailbox *home; /* Borrowed. */
};

typedef struct
{
  WeirCall work;
  WeirCall done;
  gpointer data;
} Piece;

static void
run_piece (gpointer data, gpointer home)
{
  g_autofree Piece *piece = data;

  if (piece->work != NULL)
    piece->work (piece->data);
  if (piece->done != NULL)
    weir_mailbox_post (home, piece->done, piece->data);
  weir_mailbox_expect (home, -1);
}

static WeirWorker *
new_worker (WeirMailbox *home, guint n_threads)
{
  WeirWorker worker = { NULL, n_threads, home };

  return g_memdup2 (&worker, sizeof worker);
}

static GThreadPool *
new_pool (WeirWorker *worker)
{
  g_autoptr (GError) error = NULL;
  GThreadPool *pool =
      g_thread_pool_new (run_piece, worker->home, (int) worker->n_threads, TRUE, &error);

  /* weir_engine_prepare_process() has seen that there is room. To go on would be to hang. */
  if (error != NULL)
    g_error ("%s", error->message);
  return pool;
}

WeirWorker *
weir_worker_new (WeirMailbox *home)
{
  return new_worker (home, 1);
}

guint
weir_worker_count_cores (void)
{
  return CLAMP (g_get_num_processors (), 2, MOST_CORES);
}

WeirWorker *
weir_worker_new_on_all_cores (WeirMailbox *home)
{
  return new_worker (home, weir_worker_count_cores ());
}

void
weir_worker_free (WeirWorker *worker)
{
  if (worker->pool != NULL)
    g_thread_pool_free (worker->pool, FALSE, TRUE);
  g_free (worker);
}

void
weir_worker_push (WeirWorker *worker, WeirCall work, WeirCall done, gpointer data)
{
  Piece piece = { work, done, data };

  if (g_once_init_enter (&worker->pool))
    g_once_init_leave (&worker->pool, new_pool (worker));
  weir_mailbox_expect (worker->home, 1);
  g_thread_pool_push (worker->pool, g_memdup2 (&piece, sizeof piece), NULL);
}
