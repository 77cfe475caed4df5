#pragma once

#include "weir-host.h"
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
void weir_feeder_free (WeirFeeder *feeder);

/* Asks the queue for what is missing, with so many hosts untried if it can. 0 stops it. */
void weir_feeder_set_demand (WeirFeeder *feeder, guint slots);

/* Rows may be waiting where there were none. */
void weir_feeder_look_again (WeirFeeder *feeder);

void weir_feeder_note_start (WeirFeeder *feeder, WeirHost *host);
void weir_feeder_note_change (WeirFeeder *feeder, WeirHost *host);
void weir_feeder_note_release (WeirFeeder *feeder, WeirHost *host);

/* Calls @call once the rows that are on their way from the queue have arrived. */
void weir_feeder_call_after_visit (WeirFeeder *feeder, WeirCall call, gpointer data);
gboolean weir_feeder_is_visiting (WeirFeeder *feeder);

/* Whether no row is in memory and none waits in the queue. */
gboolean weir_feeder_is_dry (WeirFeeder *feeder);

/* Once no row is in memory and no visit is under way. */
void weir_feeder_forget_hosts (WeirFeeder *feeder);

typedef enum
{
  WEIR_HOSTS_TRIED = 1 << 0,
  WEIR_HOSTS_UNTRIED = 1 << 1,
  WEIR_HOSTS_FINISHED = 1 << 2, /* A bounded number are remembered. */
  WEIR_HOSTS_BUSY = WEIR_HOSTS_TRIED | WEIR_HOSTS_UNTRIED,
  WEIR_HOSTS_ALL = WEIR_HOSTS_BUSY | WEIR_HOSTS_FINISHED,
} WeirHosts;

/* Borrowed WeirHosts, in the order in which they joined. */
GPtrArray *weir_feeder_list_hosts (WeirFeeder *feeder, WeirHosts which, guint max);

G_END_DECLS
