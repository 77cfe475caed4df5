#include "weir-file-outcome.h"

WeirFileOutcome
weir_file_outcome_decide (gboolean is_recorded, WeirOnServer server, WeirOnDisk disk)
{
  if (server == WEIR_ON_SERVER_UNKNOWN)
    return WEIR_FILE_OUTCOME_UNCHECKED;
  if (server == WEIR_ON_SERVER_NOTHING)
    return WEIR_FILE_OUTCOME_GONE;
  if (disk == WEIR_ON_DISK_NOTHING)
    return is_recorded ? WEIR_FILE_OUTCOME_MISSING : WEIR_FILE_OUTCOME_NEW;
  if (disk == WEIR_ON_DISK_OTHER)
    return is_recorded && server == WEIR_ON_SERVER_SAME ? WEIR_FILE_OUTCOME_EDITED
                                                        : WEIR_FILE_OUTCOME_CONFLICT;
  return is_recorded && server == WEIR_ON_SERVER_OTHER ? WEIR_FILE_OUTCOME_CHANGED
                                                       : WEIR_FILE_OUTCOME_UNCHANGED;
}

static WeirOnServer
get_on_server (const WeirFile *file)
{
  gboolean is_settled = weir_state_get_group (file->state) == WEIR_GROUP_DONE ||
                        file->state == WEIR_STATE_PASSED_OVER || file->cause == WEIR_CAUSE_CONFLICT;

  if (file->flags & WEIR_FILE_GONE)
    return WEIR_ON_SERVER_NOTHING;
  if (!is_settled || (file->flags & WEIR_FILE_UNCHECKED))
    return WEIR_ON_SERVER_UNKNOWN;
  return file->flags & (WEIR_FILE_CHANGED | WEIR_FILE_CONFLICT) ? WEIR_ON_SERVER_OTHER
                                                                : WEIR_ON_SERVER_SAME;
}

WeirFileOutcome
weir_file_get_outcome (const WeirFile *file)
{
  WeirOnDisk disk = WEIR_ON_DISK_SAME;

  /* The user has asked for a file that was there already to be left alone. */
  if (file->state == WEIR_STATE_SKIPPED && !(file->flags & (WEIR_FILE_GONE | WEIR_FILE_UNCHECKED)))
    return file->saved.checksum != NULL || (file->flags & WEIR_FILE_ADOPTED)
               ? WEIR_FILE_OUTCOME_UNCHANGED
               : WEIR_FILE_OUTCOME_EDITED;

  if (file->flags & (WEIR_FILE_EDITED | WEIR_FILE_CONFLICT))
    disk = WEIR_ON_DISK_OTHER;
  else if ((file->flags & WEIR_FILE_WAS_MISSING) ||
           (file->flags & (WEIR_FILE_NEW | WEIR_FILE_ADOPTED)) == WEIR_FILE_NEW)
    disk = WEIR_ON_DISK_NOTHING;
  return weir_file_outcome_decide (!(file->flags & WEIR_FILE_NEW), get_on_server (file), disk);
}

const char *
weir_file_outcome_get_name (WeirFileOutcome outcome)
{
  static const char *const names[] = { "new",    "changed",  "gone",    "unchanged",
                                       "edited", "conflict", "missing", "unchecked" };

  return names[outcome];
}
