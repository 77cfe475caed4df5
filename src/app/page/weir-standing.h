#pragma once

#include "weir-progress.h"

G_BEGIN_DECLS

/* Finding the cause of failures reads the whole queue, which a longer list is spared. */
#define WEIR_STANDING_MAX_ROWS_TO_GROUP 100000

/* A standing says in a word how a list stands. The status line and the sidebar both show it. */
typedef enum
{
  WEIR_STANDING_EMPTY,
  WEIR_STANDING_READY,
  WEIR_STANDING_DOWNLOADING,
  WEIR_STANDING_MEASURING,
  WEIR_STANDING_CHECKING,
  WEIR_STANDING_WAITING,
  WEIR_STANDING_PAUSED,
  WEIR_STANDING_STOPPING,
  WEIR_STANDING_STOPPED,
  WEIR_STANDING_FAILED,
  WEIR_STANDING_FINISHED,
  WEIR_STANDING_UP_TO_DATE,
} WeirStanding;

/* @up_to_date_at is the list's key of that name. */
WeirStanding weir_standing_judge (const WeirProgress *progress, gint64 up_to_date_at);
const char *weir_standing_get_title (WeirStanding standing);

/* Returns the figures that go with the title, such as "412 of 1,095 · 24.0 MB/s · 38 min left". A
 * @brief text leaves out the bytes of a run. */
char *weir_standing_describe (const WeirProgress *progress, gboolean brief);

/* Returns a text such as "2 new, 13 unchanged". Unlike the command's line, it has no zeros. */
char *weir_standing_describe_changes (const WeirChanges *changes);
/* Returns a text such as "2 conflicts to settle · 1 failed". */
char *weir_standing_describe_conflicts (const WeirProgress *progress, guint conflicts);

/* Returns a text such as "31 Dec, 14:03" for a @time in seconds since 1970. */
char *weir_standing_format_time (gint64 time);

/* Returns the number of rows that have failed. Rows that Cancel has stopped are not among them. */
guint weir_standing_count_failures (const WeirProgress *progress);
gboolean weir_standing_can_start (const WeirProgress *progress);
/* Returns FALSE for a list at rest with waiting rows that are no files to fetch, such as listings.
 */
gboolean weir_standing_knows_total (const WeirProgress *progress);

/* Returns when a list of @total rows was last known to be up to date, or 0 if it is not. The answer
 * was @before until a run with this @summary ended at the time @now. Times are in seconds. */
gint64 weir_standing_date_run (const WeirSummary *summary, guint total, gint64 before, gint64 now);

G_END_DECLS
