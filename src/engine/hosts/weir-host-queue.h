#pragma once

#include "weir-host-state.h"
#include "weir-host.h"
#include "weir-list-tools.h"
#include "weir-split-policy.h"
#include "weir-throttle.h"

G_BEGIN_DECLS

/* A host queue holds one list's rows for one host, as far as they are in memory, during one run.
 * It is the unit that the throttle gives slots to. Each group of members has one module that
 * writes it. */
typedef struct
{
  WeirListTools *tools; /* (unowned) */
  WeirHost *host;       /* (unowned) */
  WeirHostState *state; /* (owned) */
  WeirThrottleKey *key; /* (owned) */
  gint64 told_rest;     /* The end of the latest rest that the tuner has heard of. */

  /* weir-jobs.c writes these members. Unowned WeirJobs wait in the four lines. */
  GQueue fresh;             /* Jobs that have not been tried. */
  GQueue listings;          /* Listing requests that have not been tried, the next one first. */
  GQueue due;               /* Jobs that are back for another attempt. */
  GQueue held;              /* Jobs whose failure is held until the host has been checked. */
  guint n_jobs;             /* The jobs in the four lines, and those that run or rest. */
  guint n_listings;         /* The listing requests among this host's rows, in any line. */
  guint n_at_mirrors;       /* This host's rows that wait at a mirror's host. */
  guint n_fresh_at_mirrors; /* The untried rows that wait at a mirror's host. */
  guint n_samples;          /* Rows from all over the list, at the head of the fresh line. */
  gboolean listing_went_last;

  /* weir-scheduler.c writes these members. */
  struct _WeirShare *share; /* (unowned) */
  guint n_running;
  guint n_suspended; /* The running slots that a pause has suspended. */
  guint n_pieces;    /* The running slots that are piece slots. */

  /* weir-feeder.c writes these members. */
  guint stage; /* A WeirHosts value. */
  GList link;
  /* (owned) The numbers of the host runs that may have more rows for this host. */
  GArray *host_runs;
  guint batch;
  gboolean is_hungry;
  gboolean has_more_listings; /* Listing requests probably wait in the first host run. */
  gboolean has_no_files;      /* No file waits there, until more rows are announced. */
  guint last_file;            /* The search for files has passed the rows up to this id. */

  /* The dispatcher writes these members, unless another module is named. */
  WeirFile *known_file; /* (owned) (nullable) The link that the host has served last. */
  gboolean head_failed; /* HEAD has failed to tell a size. */
  guint best_mirror;    /* The link that rows try first, because the links before it were down. */
  WeirSpeedAverage speed;

  WeirSplitCap piece_cap; /* weir-splitter.c starts no piece while this many requests run. */
  gboolean wait_is_shown; /* weir-snapshot.c has told the user of the host's wait. */
} WeirHostQueue;

WeirHostQueue *weir_host_queue_new (WeirListTools *tools,
                                    WeirHostTable *table,
                                    const char *name,
                                    WeirThrottleGroup *group);
void weir_host_queue_free (WeirHostQueue *self);

WeirHostStanding weir_host_queue_get_standing (const WeirHostQueue *self);
/* Returns when the host next takes a request, judging by what any list has heard from it. */
gint64 weir_host_queue_get_opening (const WeirHostQueue *self);

/* Call this after an event in the queue's state. Returns whether a rest has begun or grown. */
gboolean weir_host_queue_apply_state (WeirHostQueue *self);
/* Gives the throttle the limit and the opening time of each queue of @host. */
void weir_host_queues_update (WeirHost *host);

G_END_DECLS
