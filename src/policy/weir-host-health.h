#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These rules decide whether a host should rest, or be given up on. docs/downloads.md explains
 * them. */

/* The health counts the failures since the host last served anything. It starts as all zeroes. */
typedef struct
{
  gint64 since;
  guint urls;
  /* This many URLs from all over the list were tried since the host came into doubt. */
  guint samples;
  guint rounds; /* The host has rested this many times. */
  gint64 round_began;
} WeirHostHealth;

/* A fault describes a request that has failed. */
typedef struct
{
  const GError *error;       /* (unowned) (nullable) */
  gint64 retry_after;        /* The server asks for a wait of this many microseconds, or -1. */
  gint64 started;            /* The attempt started at this time. */
  gint64 earlier_failure;    /* The same file last failed at this time, or 0. */
  guint retries;             /* The user allows this many retries. */
  guint status;              /* The reply had this status, or 0 if there was no reply. */
  gboolean made_headway;     /* The attempt got further into its file than any before. */
  gboolean may_be_the_hosts; /* Nothing came that would show the host to be in order. */
} WeirHostFault;

typedef struct
{
  gboolean give_up;
  gint64 rest; /* The host should rest this long, or -1 for no rest. */
} WeirHostCure;

/* Records @fault in @health, and returns what to do about the host. @chance is a random number
 * from 0 up to 1. */
WeirHostCure weir_host_health_note_fault (WeirHostHealth *health,
                                          const WeirHostFault *fault,
                                          gint64 now,
                                          double chance);

/* Returns whether enough has failed in a row to ask if the host itself is at fault. */
gboolean weir_host_health_is_in_doubt (const WeirHostHealth *health);

/* Returns whether many URLs have failed in a row, and from all over the host's list. */
gboolean weir_host_health_fails_all_over (const WeirHostHealth *health);

G_END_DECLS
