#pragma once

#include "weir-progress.h"

G_BEGIN_DECLS

/* These functions decide when a list updates itself, and when its downloads must wait. They do no
 * I/O. A time is in seconds since 1970, and a minute is counted from local midnight. */

#define WEIR_SCHEDULE_SHORTEST 60
#define WEIR_SCHEDULE_HOURLY 3600
#define WEIR_SCHEDULE_DAILY (24 * WEIR_SCHEDULE_HOURLY)
#define WEIR_SCHEDULE_WEEKLY (7 * WEIR_SCHEDULE_DAILY)
#define WEIR_SCHEDULE_NO_TIME G_MAXINT64

/* A daily or weekly schedule follows the calendar. Any other counts from the last update. */
typedef struct
{
  int every;   /* The number of seconds between updates, or 0 for never. */
  int minute;  /* A daily or weekly update is due at this minute. */
  int weekday; /* A weekly update is due on this day. Monday is 1. */
} WeirSchedule;

typedef enum
{
  WEIR_DOING_NOTHING,
  WEIR_DOING_OTHER_WORK, /* The list is being read, checked or moved, or its user has paused it. */
  WEIR_DOING_DOWNLOADS,  /* The user has started these downloads. */
  WEIR_DOING_SCHEDULED_UPDATE,
} WeirDoing;

typedef struct
{
  WeirSchedule schedule;
  gint64 last; /* The last update ended at this time, or the schedule was set. */
  /* Downloads are kept between these two minutes. Equal minutes allow the whole day. */
  int hours_from;
  int hours_until;
  gboolean is_metered; /* The network is metered, and the user has not allowed its use. */
  WeirDoing doing;
} WeirScheduleFacts;

typedef enum
{
  WEIR_HOLD_NONE,
  WEIR_HOLD_HOURS,
  WEIR_HOLD_METERED,
} WeirHold;

typedef struct
{
  gboolean starts; /* An update must start now. */
  WeirHold hold;   /* Why the run must pause, or why the update that is due cannot start. */
  gint64 due;      /* The next update is due at this time, which may have passed. */
  gint64 wake;     /* The decision stands until this time, unless the facts change. */
} WeirScheduleDecision;

WeirScheduleDecision
weir_schedule_decide (const WeirScheduleFacts *facts, gint64 now, GTimeZone *zone);

/* Returns whether the user should hear of a scheduled update. Trouble or gone files that the update
 * @before had too are no news. @before is NULL if there was no such update. */
gboolean weir_schedule_has_news (const WeirSummary *summary, const WeirSummary *before);

G_END_DECLS
