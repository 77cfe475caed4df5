#pragma once

#include "weir-clock.h"
#include "weir-disk-batch.h"
#include "weir-lister.h"
#include "weir-pieces.h"
#include "weir-progress.h"
#include "weir-rate-limiter.h"
#include "weir-transport.h"
#include "weir-worker.h"

G_BEGIN_DECLS

/* What transfers work with. Every pointer is borrowed. */
typedef struct
{
  WeirTransport *transport;
  WeirDisk *disk;
  WeirRateLimiter *limiter;
  WeirWorker *checker; /* For weir_content_check(). */
  WeirClock *clock;
  const char *part_suffix;
  WeirLister *lister;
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
  gboolean may_head;   /* Its host has not yet failed to tell a size that way. */
} WeirAttemptPlan;

typedef struct
{
  WeirPhase phase;
  gint64 position;    /* How far into the file it has got, with what was resumed. */
  gint64 length;      /* Or -1. */
  gboolean listening; /* It waits for the server, and not for the disk, the limit or the user. */
  gint64 helped;      /* The bytes that other slots have brought. */
} WeirTransferStatus;

/* A file that is being received and can be asked for in pieces. Every pointer is borrowed. */
typedef struct
{
  WeirPieces *pieces;
  const char *validator; /* Nullable if it has a checksum. */
  gint64 length;
  gboolean has_checksum;
  gboolean allows_gaps;
} WeirSplittable;

/* Called when the status has changed, with the number of bytes that have come in its slot since. */
typedef void (*WeirTransferFunc) (gsize bytes, gpointer user_data);

/* It borrows the tools, and what the request points to. */
typedef struct
{
  const WeirTransferTools *tools;
  WeirAttemptPlan request;
  WeirTransferFunc func;
  gpointer user_data;
} WeirTransferCall;

/* What can be done in a slot. */
typedef struct
{
  gpointer (*create) (const WeirTransferCall *call);

  /* Takes over @task, which gets NULL on success. */
  void (*run) (gpointer self, GTask *task);

  /* Nullable. Call about every 100 ms, so that what has been written is recorded in time. */
  void (*tick) (gpointer self);

  /* Nullable. Stops reading, and keeps the connection. */
  void (*set_held) (gpointer self, gboolean held);

  const WeirTransferStatus *(*get_status) (gpointer self);

  /* Once the task has returned: frees the transfer, and gives what came out. */
  WeirResult (*finish) (gpointer self);

  /* Nullable. Its pieces are NULL while no further piece can be asked for. */
  WeirSplittable (*get_splittable) (gpointer self);
} WeirTransferKind;

/* One attempt at one file, from the request to the final name. */
extern const WeirTransferKind weir_file_transfer;

G_END_DECLS
