#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Where a file stands. These numbers are stored in queues, and their order means nothing. */
typedef enum
{
  WEIR_STATE_WAITING = 0,
  WEIR_STATE_TAKEN = 1,      /* In the engine's hands: about to run, running or between attempts. */
  WEIR_STATE_COMMITTING = 2, /* Whole, but not yet known to be durable. */
  WEIR_STATE_DONE = 3,
  WEIR_STATE_SKIPPED = 4,
  WEIR_STATE_FAILED = 5,
  WEIR_STATE_TIMED_OUT = 6,
  WEIR_STATE_CANCELLED = 7,    /* The user cancelled this very row. */
  WEIR_STATE_INTERRUPTED = 8,  /* Its run was cancelled. The next one takes it up. */
  WEIR_STATE_EXPIRED = 9,      /* Failed, until it gets a fresh link. */
  WEIR_STATE_PASSED_OVER = 10, /* By a run that saves nothing. It waits for the next. */
  WEIR_STATE_PAUSED = 11,      /* The user holds this very row back. */
  WEIR_STATE_UNLISTED,         /* Never stored: the row is not in the list. */
} WeirState;

#define WEIR_N_STORED_STATES WEIR_STATE_UNLISTED

/* The states as the user filters them. */
typedef enum
{
  WEIR_GROUP_WAITING, /* Running rows too: WeirProgress tells them apart. */
  WEIR_GROUP_DONE,    /* Saved, or already there. */
  WEIR_GROUP_FAILED,  /* Failed, timed out or cancelled: what a retry brings back. */
  WEIR_GROUP_GONE,    /* Not in the list. */
} WeirGroup;

WeirGroup weir_state_get_group (WeirState state);

/* Whether this queue has saved the file. */
gboolean weir_state_is_saved (WeirState state);

/* Whether the engine has the row in memory, and will write it again. */
gboolean weir_state_is_unsettled (WeirState state);

/* Whether it went wrong, as opposed to being stopped. */
gboolean weir_state_is_failure (WeirState state);

G_END_DECLS
