#pragma once

#include "weir-scheduler.h"

G_BEGIN_DECLS

/* The feeder keeps a few rows of a few hosts in memory, just ahead of the throttle. It owns the
 * list's WeirHostQueues.
 *
 * The queue stores the list as host runs, which are groups of rows for one host. In one visit to
 * the queue, a worker takes a batch of rows for each host that is running out, and looks for
 * further host runs. The feeder looks for further hosts whenever too few are still untried, so a
 * full or resting host never hides another. */
typedef struct _WeirFeeder WeirFeeder;

/* The function takes over a @file that has been taken from the queue. A @sample must go first in
 * line. */
typedef void (*WeirFeedFunc) (WeirHostQueue *queue,
                              WeirFile *file,
                              gboolean sample,
                              gpointer owner);

WeirFeeder *
weir_feeder_new (WeirListTools *tools, WeirShare *share, WeirFeedFunc feed, gpointer owner);
void weir_feeder_free (WeirFeeder *self);

/* Makes the feeder read ahead for this number of @slots. With 0 the feeder reads nothing. */
void weir_feeder_set_demand (WeirFeeder *self, guint slots);
/* Call this when rows may be waiting in the queue where there were none. */
void weir_feeder_look_again (WeirFeeder *self);
/* With @only_next, the feeder takes only rows that are marked as Download Next. */
void weir_feeder_set_only_next (WeirFeeder *self, gboolean only_next);

/* Returns the queue for the host of this name, or NULL if that host is not remembered. */
WeirHostQueue *weir_feeder_find_host (WeirFeeder *self, const char *name);
/* Returns the queue for a host that is about to get a job, and makes that queue if need be. */
WeirHostQueue *weir_feeder_ensure_host (WeirFeeder *self, const char *name);
/* Takes over a row that someone else has taken from the queue. */
void weir_feeder_adopt (WeirFeeder *self, WeirFile *file);

/* Call this when a request has started at the host. */
void weir_feeder_note_start (WeirFeeder *self, WeirHostQueue *queue);
/* Call this when the lines of @queue have changed. */
void weir_feeder_note_change (WeirFeeder *self, WeirHostQueue *queue);
/* Call this when one of the host's rows has left memory. */
void weir_feeder_note_release (WeirFeeder *self, WeirHostQueue *queue);

/* Returns how many rows have been left to another Weir since the last call. */
guint weir_feeder_take_passed_over (WeirFeeder *self);
/* Returns whether rows are on their way from the queue. */
gboolean weir_feeder_is_visiting (WeirFeeder *self);
/* Returns whether no row is in memory and none waits in the queue. */
gboolean weir_feeder_is_dry (WeirFeeder *self);
/* Call this at the end of a run, once no row is in memory or on its way. */
void weir_feeder_forget_hosts (WeirFeeder *self);

typedef enum
{
  WEIR_HOSTS_TRIED = 1 << 0,
  WEIR_HOSTS_UNTRIED = 1 << 1,
  WEIR_HOSTS_FINISHED = 1 << 2, /* Only the latest thousand finished hosts are remembered. */
  WEIR_HOSTS_BUSY = WEIR_HOSTS_TRIED | WEIR_HOSTS_UNTRIED,
  WEIR_HOSTS_ALL = WEIR_HOSTS_BUSY | WEIR_HOSTS_FINISHED,
} WeirHosts;

/* Returns up to @max unowned WeirHostQueues, in the order in which the hosts were met. */
GPtrArray *weir_feeder_list_hosts (WeirFeeder *self, WeirHosts which, guint max);

G_END_DECLS
