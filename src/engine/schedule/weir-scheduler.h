#pragma once

#include "weir-attempt.h"
#include "weir-host-queue.h"

G_BEGIN_DECLS

/* The scheduler gives out the slots of all lists. It has the one throttle, the table of hosts and
 * the speed limit.
 *
 * Each list has a fair share. A free slot goes to the list with the fewest running, and within that
 * list to the host with the fewest running. The limit in all and each host's limit hold for all
 * lists together.
 *
 * A paused list keeps its connections but gives up its slots: its attempts are suspended. When the
 * list is resumed, each of them goes on as soon as a slot is free, before anything new starts. */
typedef struct _WeirScheduler WeirScheduler;
typedef struct _WeirShare WeirShare;

/* A WeirSlot is one slot in use. It holds either a job's attempt or a piece of a file. */
typedef struct
{
  WeirHostQueue *queue;         /* (unowned) */
  struct _WeirJob *job;         /* (unowned) (nullable) */
  struct _WeirPieceSlot *piece; /* (unowned) (nullable) */
  WeirAttempt *attempt;         /* (unowned) (nullable) */
  WeirThrottleItem *item;       /* (unowned) */
  gboolean is_suspended;
  GList link;
} WeirSlot;

/* The scheduler calls a list through these functions. */
typedef struct
{
  /* Puts a job or a piece from the slot's host queue into @slot, or returns FALSE if there is
   * none. */
  gboolean (*fill) (WeirSlot *slot, gpointer owner);
  void (*start) (WeirSlot *slot, GTask *task, gpointer owner); /* Takes over @task. */
  void (*end) (WeirSlot *slot, gpointer owner);
} WeirShareFuncs;

/* The scheduler runs on the caller's thread-default main context. After freeing the scheduler,
 * iterate that context until nothing is pending. */
WeirScheduler *weir_scheduler_new (WeirClock *clock);
void weir_scheduler_free (WeirScheduler *self);
WeirRateLimiter *weir_scheduler_get_limiter (WeirScheduler *self);
WeirLimitMemory *weir_scheduler_get_memory (WeirScheduler *self);

/* A share is one list's part of the scheduler. A new share admits nothing. */
WeirShare *weir_share_new (WeirScheduler *scheduler,
                           WeirListTools *tools,
                           const WeirShareFuncs *funcs,
                           gpointer owner);
void weir_share_free (WeirShare *share);
WeirHostQueue *weir_share_new_queue (WeirShare *share, const char *host);

/* Takes the limit in all and the speed limit from the list's options. All lists must have the
 * same values for these. */
void weir_share_apply_options (WeirShare *share);
/* Sets whether anything new may start. Call this again when the run's state has changed. */
void weir_share_set_admitting (WeirShare *share, gboolean is_admitting);
void weir_share_cancel_all (WeirShare *share);
guint weir_share_count_running (WeirShare *share);

/* A WeirLoad counts the slots of all lists, either at one host or at all hosts. */
typedef struct
{
  guint limit;
  guint running;
  guint wanted; /* How many more files would start if there were no pieces. */
} WeirLoad;

/* The result has a .wanted of 0 unless @with_wanted, because counting it looks at every host. */
WeirLoad weir_share_get_total_load (WeirShare *share, gboolean with_wanted);
WeirLoad weir_scheduler_get_host_load (const WeirHost *host);

G_END_DECLS
