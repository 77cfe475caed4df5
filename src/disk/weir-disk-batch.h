#pragma once

#include "weir-mailbox.h"
#include "weir-target-file.h"

G_BEGIN_DECLS

/* The threads that touch part files. The writer takes all the orders that are waiting as one batch,
 * so that many small files share the queue's commits. Those that only write and hash need no queue,
 * and run on all cores. Each call ends with @done, at home. */
typedef struct _WeirDisk WeirDisk;

/* It borrows both. */
WeirDisk *weir_disk_new (WeirNameRegistry *registry, WeirMailbox *home);

/* No work may be under way. */
void weir_disk_free (WeirDisk *disk);

void weir_disk_order (WeirDisk *disk,
                      WeirTargetFile *target,
                      const WeirDiskOrder *order,
                      WeirCall done,
                      gpointer user_data);

/* These have threads of their own, where a large file holds up no writes. */
typedef enum
{
  WEIR_DISK_PROVE,
  WEIR_DISK_VERIFY,
  WEIR_DISK_FLUSH,
} WeirDiskTask;

void weir_disk_run (
    WeirDisk *disk, WeirTargetFile *target, WeirDiskTask task, WeirCall done, gpointer user_data);

/* Whether a checksum could show that @file is in the folder already. */
gboolean weir_disk_may_adopt (WeirDisk *disk, const WeirFile *file);

/* A file cannot be written while it waits for its flush, so it should not ask until this is FALSE.
 */
gboolean weir_disk_is_flushing (WeirDisk *disk);

G_END_DECLS
