#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A state says where a row stands. These numbers are stored in queues, and their order means
 * nothing. */
typedef enum
{
  WEIR_STATE_WAITING = 0,
  /* The engine holds the row, which is about to run, running or between attempts. */
  WEIR_STATE_TAKEN = 1,
  WEIR_STATE_COMMITTING = 2, /* The file is whole, but not yet known to be durable. */
  WEIR_STATE_DONE = 3,
  WEIR_STATE_SKIPPED = 4,
  WEIR_STATE_FAILED = 5,
  WEIR_STATE_TIMED_OUT = 6,
  WEIR_STATE_CANCELLED = 7,    /* The user cancelled this very row. */
  WEIR_STATE_INTERRUPTED = 8,  /* The row's run was cancelled. The next run takes the row up. */
  WEIR_STATE_EXPIRED = 9,      /* The row has failed until it gets a fresh link. */
  WEIR_STATE_PASSED_OVER = 10, /* A run that saves nothing left the row waiting for the next run. */
  WEIR_STATE_PAUSED = 11,      /* The user holds this very row back. */
  WEIR_STATE_UNLISTED,         /* The row is not in the list. This state is never stored. */
} WeirState;

#define WEIR_N_STORED_STATES WEIR_STATE_UNLISTED

/* Groups are the states as the user filters them. */
typedef enum
{
  WEIR_GROUP_WAITING, /* This group includes running rows, which WeirProgress tells apart. */
  WEIR_GROUP_DONE,    /* The file was saved, or was already there. */
  WEIR_GROUP_FAILED,  /* The row failed, timed out or was cancelled. A retry brings it back. */
  WEIR_GROUP_GONE,    /* The row is not in the list. */
} WeirGroup;

WeirGroup weir_state_get_group (WeirState state);

/* Returns whether this queue has saved the file. */
gboolean weir_state_is_saved (WeirState state);

/* Returns whether the engine has the row in memory, and will write it again. */
gboolean weir_state_is_unsettled (WeirState state);

/* Returns whether the download went wrong, as opposed to being stopped. */
gboolean weir_state_is_failure (WeirState state);

G_END_DECLS
