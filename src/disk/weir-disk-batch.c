#include "weir-disk-batch.h"

#include "weir-file-system.h"
#include "weir-worker.h"

/* Waking the writer and committing cost more than a small file's own writes. So the writer is woken
 * when this many orders wait, or else when the main loop has finished its turn. */
#define ORDERS_PER_WAKE 6

typedef struct
{
  WeirTargetFile *target; /* (unowned) */
  WeirCall done;
  gpointer user_data; /* (unowned) */
  WeirDisk *disk;     /* (unowned) */
  WeirDiskTask task;
} Work;

struct _WeirDisk
{
  WeirNameRegistry *registry; /* (unowned) */
  WeirMailbox *home;          /* (unowned) */
  WeirWorker *writer;         /* (owned) */
  WeirWorker *streamer;       /* (owned) */
  WeirWorker *reader;         /* (owned) */
  WeirWorker *flusher;        /* (owned) */
  guint n_flushes;
  guint n_gathered; /* This many orders have been given since the writer was last woken. */

  GMutex lock;
  GArray *waiting; /* (owned) Holds Work. The lock guards the array. */
};

static void run_batch (gpointer data);

static void
enqueue (WeirDisk *disk, const Work *work)
{
  g_mutex_lock (&disk->lock);
  g_array_append_vals (disk->waiting, work, 1);
  g_mutex_unlock (&disk->lock);
}

static void
wake_writer (gpointer data)
{
  WeirDisk *disk = data;

  if (disk->n_gathered > 0)
    weir_worker_push (disk->writer, run_batch, NULL, disk);
  disk->n_gathered = 0;
}

static void
gather (WeirDisk *disk, const Work *work)
{
  enqueue (disk, work);
  if (++disk->n_gathered == ORDERS_PER_WAKE)
    wake_writer (disk);
  else if (disk->n_gathered == 1)
    weir_mailbox_post (disk->home, wake_writer, disk);
}

/* One flush of each folder and one of the queue serve every target file that needs them. */
static gboolean
flush_stage (WeirDisk *disk, GPtrArray *targets, WeirStage stage, GError **error)
{
  g_autoptr (GHashTable) parts_by_folder = NULL;
  GHashTableIter folders;
  gpointer key;
  gpointer names;

  for (guint i = 0; i < targets->len; i++)
    {
      const char *folder = NULL;
      char *part_name = NULL;

      if (!weir_target_file_needs_flush (targets->pdata[i], stage, &folder, &part_name))
        continue;
      if (parts_by_folder == NULL)
        parts_by_folder = g_hash_table_new_full (g_str_hash, g_str_equal, NULL,
                                                 (GDestroyNotify) g_ptr_array_unref);
      if (folder != NULL && !g_hash_table_contains (parts_by_folder, folder))
        g_hash_table_insert (parts_by_folder, (gpointer) folder,
                             g_ptr_array_new_with_free_func (g_free));
      if (folder != NULL)
        g_ptr_array_add (g_hash_table_lookup (parts_by_folder, folder), part_name);
    }
  if (parts_by_folder == NULL)
    return TRUE;

  g_hash_table_iter_init (&folders, parts_by_folder);
  while (g_hash_table_iter_next (&folders, &key, &names))
    if (!weir_file_system_make_durable (key, names, error))
      return FALSE;
  return weir_store_flush (disk->registry->store, error);
}

static void
run_stage (WeirDisk *disk, GArray *batch, WeirStage stage)
{
  WeirNameRegistry *registry = disk->registry;
  g_autoptr (GPtrArray) due = g_ptr_array_sized_new (batch->len);
  g_autoptr (GError) error = NULL;
  gboolean in_transaction;

  for (guint i = 0; i < batch->len; i++)
    if (weir_target_file_needs_stage (g_array_index (batch, Work, i).target, stage))
      g_ptr_array_add (due, g_array_index (batch, Work, i).target);

  in_transaction = due->len > 0 && (stage == WEIR_STAGE_RESERVE || stage == WEIR_STAGE_ANNOUNCE);
  if (in_transaction)
    weir_store_begin (registry->store);
  for (guint i = 0; i < due->len; i++)
    weir_target_file_run_stage (due->pdata[i], stage, registry);

  if (in_transaction &&
      !(weir_store_commit (registry->store, &error) && flush_stage (disk, due, stage, &error)))
    for (guint i = 0; i < due->len; i++)
      weir_target_file_note_failed_commit (due->pdata[i], stage, error);
}

static void
come_home (gpointer data)
{
  g_autoptr (GArray) batch = data;

  for (guint i = 0; i < batch->len; i++)
    g_array_index (batch, Work, i).done (g_array_index (batch, Work, i).user_data);
}

static void
run_batch (gpointer data)
{
  WeirDisk *disk = data;
  GArray *batch;
  guint n_orders;

  g_mutex_lock (&disk->lock);
  batch = disk->waiting;
  disk->waiting = g_array_new (FALSE, FALSE, sizeof (Work));
  g_mutex_unlock (&disk->lock);

  n_orders = batch->len;
  for (WeirStage stage = 0; stage < WEIR_N_STAGES; stage++)
    run_stage (disk, batch, stage);

  for (guint i = 0; i < batch->len;)
    if (weir_target_file_is_unfinished (g_array_index (batch, Work, i).target))
      {
        enqueue (disk, &g_array_index (batch, Work, i));
        g_array_remove_index (batch, i);
      }
    else
      i++;
  if (batch->len < n_orders)
    weir_worker_push (disk->writer, run_batch, NULL, disk);
  weir_mailbox_post (disk->home, come_home, batch);
}

static void
on_task_done (gpointer data)
{
  g_autofree Work *work = data;

  work->disk->n_flushes -= work->task == WEIR_DISK_FLUSH;
  work->done (work->user_data);
}

static void
write_alone (gpointer data)
{
  weir_target_file_run_stage (((Work *) data)->target, WEIR_STAGE_WRITE, NULL);
}

void
weir_disk_order (WeirDisk *disk,
                 WeirTargetFile *target,
                 const WeirDiskOrder *order,
                 WeirCall done,
                 gpointer user_data)
{
  Work work = { .target = target, .done = done, .user_data = user_data, .disk = disk };

  weir_target_file_give_order (target, order);
  if (order->steps == WEIR_STEP_WRITE)
    weir_worker_push (disk->streamer, write_alone, on_task_done, g_memdup2 (&work, sizeof work));
  else
    gather (disk, &work);
}

static void
run_task (gpointer data)
{
  static void (*const funcs[]) (WeirTargetFile *, WeirNameRegistry *) = {
    [WEIR_DISK_PROVE] = weir_target_file_prove,
    [WEIR_DISK_VERIFY] = weir_target_file_verify,
    [WEIR_DISK_FLUSH] = weir_target_file_flush,
  };
  Work *work = data;

  funcs[work->task](work->target, work->disk->registry);
}

void
weir_disk_run (
    WeirDisk *disk, WeirTargetFile *target, WeirDiskTask task, WeirCall done, gpointer user_data)
{
  Work work = {
    .target = target, .done = done, .user_data = user_data, .disk = disk, .task = task
  };

  disk->n_flushes += task == WEIR_DISK_FLUSH;
  weir_worker_push (task == WEIR_DISK_FLUSH ? disk->flusher : disk->reader, run_task, on_task_done,
                    g_memdup2 (&work, sizeof work));
}

gboolean
weir_disk_may_adopt (WeirDisk *disk, const WeirFile *file)
{
  return file->expected.checksum != NULL || weir_store_has_sums (disk->registry->store);
}

gboolean
weir_disk_is_flushing (WeirDisk *disk)
{
  return disk->n_flushes > 0;
}

WeirDisk *
weir_disk_new (WeirNameRegistry *registry, WeirMailbox *home)
{
  WeirDisk *disk = g_new0 (WeirDisk, 1);

  disk->registry = registry;
  disk->home = home;
  disk->writer = weir_worker_new (home);
  disk->streamer = weir_worker_new_on_all_cores (home);
  disk->reader = weir_worker_new_on_all_cores (home);
  disk->flusher = weir_worker_new (home);
  disk->waiting = g_array_new (FALSE, FALSE, sizeof (Work));
  g_mutex_init (&disk->lock);
  return disk;
}

void
weir_disk_free (WeirDisk *disk)
{
  weir_worker_free (disk->writer);
  weir_worker_free (disk->streamer);
  weir_worker_free (disk->reader);
  weir_worker_free (disk->flusher);
  g_array_unref (disk->waiting);
  g_mutex_clear (&disk->lock);
  g_free (disk);
}
