#pragma once

#include "weir-host-watch.h"

G_BEGIN_DECLS

/* One list's share of the slots. The limit in all and each host's limit hold for all lists
 * together, and a slot that several want goes to the one with the fewest. A paused list keeps its
 * connections, but not its slots. */
typedef struct _WeirTurns WeirTurns;

/* It borrows all three, and joins the other lists' turns in @all. */
WeirTurns *weir_turns_new (GPtrArray *all, WeirHostWatch *watch, WeirThrottle *throttle);
void weir_turns_free (WeirTurns *self);

/* In place of pausing the throttle. Call it at each tick too. */
void weir_turns_set_admitting (WeirTurns *self, gboolean admitting);

/* Holds the attempts, or lets each go on as soon as it has a slot again. */
void weir_turns_set_paused (WeirTurns *self, gboolean paused);

/* If not, the host is offered again when it may. */
gboolean weir_turns_may_start (WeirTurns *self, WeirHost *host);

void weir_turns_note_start (WeirTurns *self);

/* @job is NULL unless the item was an attempt. */
void weir_turns_note_end (WeirTurns *self, WeirJob *job);

/* Over all lists, at the host of this @name or with NULL at any. */
typedef struct
{
  guint running;
  guint wanted; /* How many more files would start, if there were no pieces. */
} WeirLoad;

WeirLoad weir_turns_get_load (WeirTurns *self, const char *name);

/* Whether @host takes no request just now, by what any list has heard. */
gboolean weir_turns_is_resting (WeirTurns *self, const WeirHost *host);

G_END_DECLS
