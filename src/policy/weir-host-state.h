#pragma once

#include "weir-cause.h"
#include "weir-host-health.h"
#include "weir-options.h"
#include "weir-pacing.h"
#include "weir-patience.h"

G_BEGIN_DECLS

/* What one list has learnt about one host, and so whether and what that host may be asked. It does
 * no I/O, and gets the time and random numbers as arguments.
 *
 * A host is in one of four states.
 *
 *   trusted    Files are requested as fast as the limits allow.
 *   checked    Requests have failed. Their failures are held back, and one request at a time finds
 *              out whether the files or the host are at fault. The first of these asks for the
 *              known file, which is one that the host has served before.
 *   down       The host is at fault. It rests, and is asked again at growing intervals until it
 *              serves or the user's patience runs out.
 *   given up   All of its remaining files fail at once.
 *
 * In any state the host may also rest for a while: because it asked for that, because its allowance
 * of requests is used up, or because there is no network.
 *
 * The caller reports each event. Where an event decides what becomes of the held failures, the call
 * returns a verdict, which the caller carries out. weir-patience.h, weir-host-health.h and
 * weir-pacing.h hold the rules that this module combines. */
typedef struct _WeirHostState WeirHostState;

/* The facts are what the caller knows at the moment of an event. */
typedef struct
{
  const WeirOptions *options; /* (unowned) */
  gint64 now;
  double chance; /* This is a random number from 0 up to 1. */
  /* (unowned) (nullable) This is any pointer that identifies the request concerned. */
  gconstpointer request;
  gboolean is_sample; /* The request is for an untried file, picked from all over the list. */
  gboolean is_offline;
  guint n_running;
  guint n_waiting;
  gboolean has_untried; /* Some of the waiting files have not been tried at all. */
  gboolean has_ready;   /* One of the waiting files could be requested now. */
  guint n_held;         /* This many of the waiting files have a held failure. */
  gint64 oldest_held;   /* The oldest held failure happened at this time. */
  gboolean has_unasked; /* A held failure was a 403, and its file has not been requested again. */
} WeirHostFacts;

/* The standing is a snapshot of the host's state. Its strings last until the next event. */
typedef struct
{
  gint64 opens;            /* No request starts before this time. */
  gint64 opens_for_others; /* Other lists must not start a request before this time either. */
  gint64 rest_until;
  const char *rest_reason; /* (unowned) (nullable) */
  guint allowance;         /* This many requests may be under way. */

  gboolean is_trusted;
  gboolean is_checking; /* A host check is under way. */
  /* Only files from all over the list can show whether the host is at fault. */
  gboolean is_in_doubt;
  gboolean has_served;
  gboolean bans; /* The host has used 403 to slow Weir down. */
  gboolean is_offline;
  gboolean is_down;
  gint64 down_since;
  guint rounds_down;

  const char *given_up; /* (unowned) (nullable) This text says why the host was given up on. */
  WeirCause cause;      /* The last failure had this cause. */
  /* (unowned) (nullable) Some of the host's rows wait for a login to this origin. */
  const char *login_origin;
  guint n_errors;
} WeirHostStanding;

WeirHostState *weir_host_state_new (const char *name);
void weir_host_state_free (WeirHostState *self);

WeirHostStanding weir_host_state_get (const WeirHostState *self, gint64 now);

/* ---- Requests ---- */

/* Returns what a free slot should request. */
WeirAsk weir_host_state_choose (WeirHostState *self, const WeirHostFacts *facts);
void weir_host_state_note_start (WeirHostState *self, const WeirHostFacts *facts);
void weir_host_state_note_allowance (WeirHostState *self,
                                     WeirAllowance allowance,
                                     gint64 started,
                                     gint64 answered);
/* Call this when a request has ended without an error. */
void weir_host_state_note_answer (WeirHostState *self);
/* Call this when the request that began at @started has begun to get its file, or has got it
 * @whole. */
WeirVerdict weir_host_state_note_served (WeirHostState *self,
                                         const WeirHostFacts *facts,
                                         gint64 started,
                                         gboolean whole);
WeirVerdict weir_host_state_note_failure (WeirHostState *self,
                                          const WeirHostFacts *facts,
                                          const WeirHostFault *fault);
/* Call this last for every request, however it has ended. */
WeirVerdict weir_host_state_note_end (WeirHostState *self, const WeirHostFacts *facts);

/* ---- Checks ---- */

gboolean weir_host_state_is_check (const WeirHostState *self, gconstpointer request);
/* Call this when a host check has ended. The error in @fault is nullable. */
WeirVerdict weir_host_state_note_check (WeirHostState *self,
                                        const WeirHostFacts *facts,
                                        const WeirHostFault *fault);
/* Returns whether a file's last failure should be held back until the host has been checked. */
gboolean
weir_host_state_holds_back (WeirHostState *self, const WeirHostFacts *facts, const GError *error);

/* ---- Events from elsewhere ---- */

/* A rest is only ever made longer. */
void weir_host_state_rest (WeirHostState *self, gint64 now, gint64 span, const char *reason);
void weir_host_state_set_offline (WeirHostState *self, gboolean is_offline, gint64 now);
/* Records that a request needs a login to @origin. NULL means that the user has answered the
 * login prompt. */
void weir_host_state_set_login_needed (WeirHostState *self, const char *origin);
void weir_host_state_change_wait (WeirHostState *self, gint64 before, gint64 after);
/* Nothing could be asked for a while, as in a pause, so the patience begins afresh. */
void weir_host_state_restart_patience (WeirHostState *self, gint64 now);
/* Call this when the list has fresh links, since what looked like a ban may have been the old
 * links expiring. */
void weir_host_state_forget_ban (WeirHostState *self);
/* Gives a host that was given up on another chance. */
void weir_host_state_forgive (WeirHostState *self);

G_END_DECLS
