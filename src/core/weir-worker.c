#include "weir-worker.h"

struct _WeirWorker
{
  GThreadPool *pool; /* Owned. */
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

WeirWorker *
weir_worker_new (WeirMailbox *home)
{
  WeirWorker *worker = g_new (WeirWorker, 1);
  g_autoptr (GError) error = NULL;

  worker->home = home;
  worker->pool = g_thread_pool_new (run_piece, home, 1, TRUE, &error);

  /* weir_engine_prepare_process() has seen that there is room. To go on would be to hang. */
  if (error != NULL)
    g_error ("%s", error->message);
  return worker;
}

void
weir_worker_free (WeirWorker *worker)
{
  g_thread_pool_free (worker->pool, FALSE, TRUE);
  g_free (worker);
}

void
weir_worker_push (WeirWorker *worker, WeirCall work, WeirCall done, gpointer data)
{
  Piece piece = { work, done, data };

  weir_mailbox_expect (worker->home, 1);
  g_thread_pool_push (worker->pool, g_memdup2 (&piece, sizeof piece), NULL);
}
