#pragma once

#include "weir-clock.h"
#include "weir-limit-memory.h"
#include "weir-options.h"

G_BEGIN_DECLS

/* The table holds the hosts that any list is fetching from. */
typedef struct
{
  WeirClock *clock;        /* (unowned) */
  WeirLimitMemory *memory; /* (owned) */
  /* (owned) Maps a name to its WeirHost, which is freed with its last queue. */
  GHashTable *by_name;
} WeirHostTable;

/* A WeirHost decides how many requests one host gets at once from all lists together. What a
 * list has learnt with its own credentials, such as a ban, is in that list's WeirHostQueue
 * instead. */
typedef struct
{
  char *name;     /* (owned) Empty for URLs that cannot be fetched. */
  GSList *queues; /* (unowned) The WeirHostQueue of each list that uses the host. */
  guint n_active; /* Slots in use, without those of paused lists. */
  guint limit;
  char *limit_reason; /* (owned) (nullable) */

  /*< private >*/
  WeirHostTable *table;     /* (unowned) */
  WeirTuner *tuner;         /* (owned) */
  WeirAlarm *refusals_over; /* (owned) */
  guint refusal_status;
} WeirHost;

/* Adds @queue to the host of this @name, which is made if need be. */
WeirHost *
weir_host_join (WeirHostTable *table, const char *name, const WeirOptions *options, gpointer queue);
void weir_host_leave (WeirHost *self, gpointer queue);
void weir_host_configure (WeirHost *self, const WeirOptions *options);

/* Lets the tuner change the limit. Call this about every 100 ms while something runs. */
void weir_host_tune (WeirHost *self);
/* Tells the tuner that nothing will start before @until, so that it does not take the rest for a
 * slow server. */
void weir_host_note_rest (WeirHost *self, gint64 until);

/* The next three functions tell the tuner about one request. @status is the status of its reply,
 * or 0. */
WeirTunerTicket weir_host_note_start (WeirHost *self);
void weir_host_note_bytes (WeirHost *self, WeirTunerTicket *ticket, gsize bytes);
void
weir_host_note_end (WeirHost *self, WeirTunerTicket ticket, WeirTunerEnding ending, guint status);

G_END_DECLS
