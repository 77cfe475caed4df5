#pragma once

#include "weir-clock.h"
#include "weir-disk-batch.h"
#include "weir-progress.h"
#include "weir-rate-limiter.h"
#include "weir-transport.h"
#include "weir-worker.h"

G_BEGIN_DECLS

/* One attempt at one file, from the request to the final name. */
typedef struct _WeirTransfer WeirTransfer;

/* What transfers work with. Every pointer is borrowed. */
typedef struct
{
  WeirTransport *transport;
  WeirDisk *disk;
  WeirRateLimiter *limiter;
  WeirWorker *checker; /* For weir_content_check(). */
  WeirClock *clock;
  const char *part_suffix;
} WeirTransferTools;

/* What goes in. Nothing in it changes until the attempt is over. */
typedef struct
{
  const WeirFile *file;
  const char *url; /* The file's own, or a mirror. */
  const WeirOptions *options;
  guint n_running; /* With this one; they share a budget for buffers. */

  /* What earlier attempts have shown. */
  gboolean must_move; /* To the folder in the options, even if it has started. */
  gboolean other_reading;
  WeirRange unconfirmed;
  gboolean has_waited; /* As a server asked. */
} WeirRequest;

typedef struct
{
  WeirPhase phase;
  gint64 position;    /* How far into the file it has got, with what was resumed. */
  gint64 length;      /* Or -1. */
  gboolean listening; /* It waits for the server, and not for the disk, the limit or the user. */
} WeirTransferStatus;

/* Called when the status has changed, with the number of bytes that have come since. */
typedef void (*WeirTransferFunc) (gsize bytes, gpointer user_data);

/* It borrows @tools, and what @request points to. */
WeirTransfer *weir_transfer_new (const WeirTransferTools *tools,
                                 const WeirRequest *request,
                                 WeirTransferFunc func,
                                 gpointer user_data);

/* Takes over @task, which gets NULL once the file is under its final name. */
void weir_transfer_run (WeirTransfer *self, GTask *task);

/* Call about every 100 ms, so that what has been written is recorded and flushed in time. */
void weir_transfer_tick (WeirTransfer *self);

/* Stops reading, and keeps the connection. */
void weir_transfer_set_held (WeirTransfer *self, gboolean held);

const WeirTransferStatus *weir_transfer_get_status (WeirTransfer *self);

/* Once the task has returned: frees the transfer, and gives what came out. */
WeirResult weir_transfer_finish (WeirTransfer *self);

G_END_DECLS
