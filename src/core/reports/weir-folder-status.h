#pragma once

#include "weir-findings.h"

G_BEGIN_DECLS

/* A WeirPastRun is what a folder's record says of one run. Times are wall-clock microseconds. */
typedef struct
{
  gint64 started;
  gint64 ended; /* The time is 0 if the run is under way, or was killed. */
  gboolean is_update;
  gboolean has_list;    /* The run was given links that no source lists. */
  gboolean is_complete; /* As in WeirSummary. */
  gboolean was_stopped; /* The run was cancelled, or stopped at its first failure. */
  gboolean in_window;
  guint64 bytes; /* The run has received this many bytes. */
  guint completed;
  guint failed;
  WeirChanges changes;
} WeirPastRun;

/* The status says what a folder follows and how it stands, as far as that shows without the
 * network. */
typedef struct
{
  GPtrArray *sources; /* (owned) WeirSourceFacts */
  GArray *runs;       /* (owned) WeirPastRun, the latest first. */
  guint files;        /* This many files are on record. */
  guint from_lists;   /* This many of them came from no source. */
  guint64 bytes;
  guint edited;
  guint missing;
  guint conflicts;
  guint unfinished; /* These files have not been saved, or await a newer version. */
} WeirFolderStatus;

void weir_folder_status_free (WeirFolderStatus *self);
/* Returns whether the last run was complete, and nothing has been missing or in conflict since. */
gboolean weir_folder_status_is_complete (const WeirFolderStatus *self);
/* Returns lines for the user, each of which ends in a line break. They are safe to show. */
char *weir_folder_status_describe (const WeirFolderStatus *self);

G_END_DECLS
