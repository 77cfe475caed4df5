#pragma once

#include "weir-host-queue.h"
#include "weir-mailbox.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Keeps a few rows of a few hosts in memory, just ahead of the throttle. It looks for further
 * hosts whenever too few are still untried, so a full or resting host never hides another. */
typedef struct _WeirFeeder WeirFeeder;

typedef struct
{
  /* The feeder owns it. */
  WeirHost *(*new_host) (const char *name, gpointer owner);

  /* A host that had finished has rows again. */
  void (*host_is_back) (WeirHost *host, gpointer owner);

  /* Takes over @file. A @sample goes first in line. */
  void (*add_file) (WeirHost *host, WeirFile *file, gboolean sample, gpointer owner);

  /* A visit to the queue is over. @error is nullable. */
  void (*visited) (const GError *error, gpointer owner);
} WeirFeederFuncs;

WeirFeeder *
weir_feeder_new (WeirStore *store, WeirMailbox *home, const WeirFeederFuncs *funcs, gpointer owner);
void weir_feeder_free (WeirFeeder *self);

/* Asks the queue for what is missing, with so many hosts untried if it can. 0 stops it. */
void weir_feeder_set_demand (WeirFeeder *self, guint slots);

/* Rows may be waiting where there were none. */
void weir_feeder_look_again (WeirFeeder *self);

/* It then looks for no rows but those that the user wants next. */
void weir_feeder_set_only_next (WeirFeeder *self, gboolean only_next);

/* The host of this name, if it is remembered; or NULL. */
WeirHost *weir_feeder_find_host (WeirFeeder *self, const char *name);

/* The same for a host that is about to get a job, and is made if need be. */
WeirHost *weir_feeder_ensure_host (WeirFeeder *self, const char *name);

/* Takes over a row that has been taken from the queue by someone else. */
void weir_feeder_adopt (WeirFeeder *self, WeirFile *file);

void weir_feeder_note_start (WeirFeeder *self, WeirHost *host);
void weir_feeder_note_change (WeirFeeder *self, WeirHost *host);
void weir_feeder_note_release (WeirFeeder *self, WeirHost *host);

/* Calls @call once the rows that are on their way from the queue have arrived. */
void weir_feeder_call_after_visit (WeirFeeder *self, WeirCall call, gpointer data);
gboolean weir_feeder_is_visiting (WeirFeeder *self);

/* Whether no row is in memory and none waits in the queue. */
gboolean weir_feeder_is_dry (WeirFeeder *self);

/* Once no row is in memory and no visit is under way. */
void weir_feeder_forget_hosts (WeirFeeder *self);

typedef enum
{
  WEIR_HOSTS_TRIED = 1 << 0,
  WEIR_HOSTS_UNTRIED = 1 << 1,
  WEIR_HOSTS_FINISHED = 1 << 2, /* A bounded number are remembered. */
  WEIR_HOSTS_BUSY = WEIR_HOSTS_TRIED | WEIR_HOSTS_UNTRIED,
  WEIR_HOSTS_ALL = WEIR_HOSTS_BUSY | WEIR_HOSTS_FINISHED,
} WeirHosts;

/* Borrowed WeirHosts, in the order in which they joined. */
GPtrArray *weir_feeder_list_hosts (WeirFeeder *self, WeirHosts which, guint max);

G_END_DECLS
