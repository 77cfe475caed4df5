#pragma once

#include "weir-host-state.h"
#include "weir-host.h"
#include "weir-list-tools.h"
#include "weir-split-policy.h"
#include "weir-throttle.h"

G_BEGIN_DECLS

/* One list's rows for one host, as far as they are in memory, during one run. It is the unit that
 * the throttle gives slots to. Each group of members has one module that writes it. */
typedef struct
{
  WeirListTools *tools; /* (unowned) */
  WeirHost *host;       /* (unowned) */
  WeirHostState *state; /* (owned) */
  WeirThrottleKey *key; /* (owned) */
  gint64 told_rest;     /* The end of the latest rest that the tuner has heard of. */

  /* weir-jobs.c: the lines in which unowned WeirJobs wait. */
  GQueue fresh;       /* They have not been tried. */
  GQueue due;         /* They are back for another attempt. */
  GQueue held;        /* Their failure is held back until the host has been checked. */
  guint n_jobs;       /* Those three lines, and the jobs that run or rest. */
  guint n_lent;       /* This host's rows that wait at a mirror's host. */
  guint n_lent_fresh; /* Of those, the ones that have not been tried. */
  guint n_samples;    /* Rows from all over the list, at the head of the fresh line. */
  gboolean listing_went_last;

  /* weir-scheduler.c */
  struct _WeirShare *share; /* (unowned) */
  guint n_running;
  guint n_suspended; /* Of the running ones, those that a pause has stopped. */
  guint n_pieces;    /* Of the running ones, those that fetch a piece of another's file. */

  /* weir-feeder.c */
  guint stage; /* A WeirHosts value. */
  GList link;
  GArray *host_runs; /* (owned) The numbers of the queue's lanes that may have more rows for this
                        host. */
  guint batch;
  gboolean is_hungry;

  /* The dispatcher */
  WeirFile *known_file; /* (owned) (nullable) The link that the host has served last. */
  gboolean head_failed; /* HEAD has failed to tell a size. */
  guint best_mirror;    /* The link that rows start at, once those before it were found down. */
  WeirSpeedAverage speed;

  WeirSplitCap piece_cap; /* weir-splitter.c: no piece starts while so many requests run. */
  gboolean wait_is_shown; /* weir-snapshot.c */
} WeirHostQueue;

WeirHostQueue *weir_host_queue_new (WeirListTools *tools,
                                    WeirHostTable *table,
                                    const char *name,
                                    WeirThrottleGroup *group);
void weir_host_queue_free (WeirHostQueue *self);

WeirHostStanding weir_host_queue_get_standing (const WeirHostQueue *self);
/* When the host next takes a request, by what any list has heard from it. */
gint64 weir_host_queue_get_opening (const WeirHostQueue *self);

/* Call this after an event in the queue's state. Returns whether a rest has begun or grown. */
gboolean weir_host_queue_apply_state (WeirHostQueue *self);
/* Gives the throttle the limit and the opening time of each queue of @host. */
void weir_host_queues_update (WeirHost *host);

G_END_DECLS
