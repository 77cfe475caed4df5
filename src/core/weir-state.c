#include "weir-state.h"

WeirGroup
weir_state_get_group (WeirState state)
{
  if (state == WEIR_STATE_WAITING || state == WEIR_STATE_TAKEN || state == WEIR_STATE_PASSED_OVER ||
      state == WEIR_STATE_PAUSED)
    return WEIR_GROUP_WAITING;
  if (weir_state_is_saved (state) || state == WEIR_STATE_SKIPPED)
    return WEIR_GROUP_DONE;
  return state == WEIR_STATE_UNLISTED ? WEIR_GROUP_GONE : WEIR_GROUP_FAILED;
}

gboolean
weir_state_is_saved (WeirState state)
{
  return state == WEIR_STATE_COMMITTING || state == WEIR_STATE_DONE;
}

gboolean
weir_state_is_unsettled (WeirState state)
{
  return state == WEIR_STATE_TAKEN || state == WEIR_STATE_COMMITTING;
}

gboolean
weir_state_is_failure (WeirState state)
{
  return state == WEIR_STATE_FAILED || state == WEIR_STATE_TIMED_OUT || state == WEIR_STATE_EXPIRED;
}
