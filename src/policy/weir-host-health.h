#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Whether a host should rest, or be given up on. docs/downloads.md has the rules. */

/* Failures since the host last served anything. It starts as all zeroes. */
typedef struct
{
  gint64 since;
  guint urls;
  guint samples; /* URLs from all over the list, tried since it came into doubt. */
  guint rounds;  /* Of rest. */
  gint64 round_began;
} WeirHostHealth;

/* A request that has failed. */
typedef struct
{
  const GError *error;
  gint64 retry_after;        /* Or -1. */
  gint64 started;            /* The attempt. */
  gint64 earlier_failure;    /* When the same file last failed, or 0. */
  guint retries;             /* That the user allows. */
  guint status;              /* Of the reply, or 0. */
  gboolean made_headway;     /* The attempt got further into its file than any before. */
  gboolean may_be_the_hosts; /* Nothing came that would show the host to be in order. */
} WeirHostFault;

typedef struct
{
  gboolean give_up;
  gint64 rest; /* Or -1. */
} WeirHostCure;

/* Also brings @health up to date. @chance is from 0 up to 1. */
WeirHostCure weir_host_health_note_fault (WeirHostHealth *health,
                                          const WeirHostFault *fault,
                                          gint64 now,
                                          double chance);

/* Whether enough has failed in a row to ask if the host itself is at fault. */
gboolean weir_host_health_is_in_doubt (const WeirHostHealth *health);

/* Whether many URLs have failed in a row, and from all over its list. */
gboolean weir_host_health_fails_all_over (const WeirHostHealth *health);

G_END_DECLS
