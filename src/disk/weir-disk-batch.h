#pragma once

#include "weir-mailbox.h"
#include "weir-target-file.h"

G_BEGIN_DECLS

/* A WeirDisk has the threads that touch part files.
 *
 * The writer takes all the orders that are waiting as one batch, so that many small files share
 * the queue's transactions. An order that only writes and hashes needs no queue, so such orders
 * run on all cores.
 *
 * When an order or a task is finished, its @done is called on the thread of the @home mailbox. */
typedef struct _WeirDisk WeirDisk;

/* The disk borrows @registry and @home. */
WeirDisk *weir_disk_new (WeirNameRegistry *registry, WeirMailbox *home);

/* No work may be under way. */
void weir_disk_free (WeirDisk *disk);

void weir_disk_order (WeirDisk *disk,
                      WeirTargetFile *target,
                      const WeirDiskOrder *order,
                      WeirCall done,
                      gpointer user_data);

/* These tasks have threads of their own, so that a large file holds up no writes. */
typedef enum
{
  WEIR_DISK_PROVE,
  WEIR_DISK_VERIFY,
  WEIR_DISK_FLUSH,
} WeirDiskTask;

void weir_disk_run (
    WeirDisk *disk, WeirTargetFile *target, WeirDiskTask task, WeirCall done, gpointer user_data);

/* Returns whether a checksum could show that @file is in the folder already. */
gboolean weir_disk_may_adopt (WeirDisk *disk, const WeirFile *file);

/* Returns whether a flush is under way. A file cannot be written while it waits for its flush,
 * so it should not ask for one until this returns FALSE. */
gboolean weir_disk_is_flushing (WeirDisk *disk);

G_END_DECLS
