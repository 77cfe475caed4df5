#pragma once

#include "weir-findings.h"
#include "weir-options.h"

G_BEGIN_DECLS

typedef enum
{
  WEIR_RUN_IDLE,
  WEIR_RUN_RUNNING,
  WEIR_RUN_PAUSED,
  WEIR_RUN_STOPPING,
} WeirRunState;

typedef enum
{
  WEIR_PHASE_CONNECTING,
  WEIR_PHASE_RECEIVING,
  WEIR_PHASE_VERIFYING,
  WEIR_PHASE_RESTING, /* Between attempts. It holds no slot and counts as waiting. */
} WeirPhase;

/* A row that is running or between attempts. */
typedef struct
{
  guint id;
  WeirPhase phase;
  gint64 received;
  gint64 length; /* Or -1. */
  double speed;  /* Bytes a second. */
  char *reason;  /* When resting: what went wrong. */
  gint64 until;  /* When resting: wall-clock microseconds, or 0 if no time is set. */
  guint connections;
  guint64 map; /* If it comes in pieces, a bit for each 64th of the file that is there; else 0. */
} WeirActivity;

typedef struct
{
  char *name; /* As from weir_url_dup_authority(). */
  guint running;
  guint limit; /* 0 when it has none of its own. */
  double speed;
  guint errors;
  char *limit_reason; /* Why the limit is what it is; nullable. */
  char *rest_reason;  /* NULL unless resting. Its waiting rows wait for this too. */
  gint64 rest_until;  /* Wall-clock microseconds, or 0 if no time is set. */
} WeirHostStatus;

/* A host that is waited for, or that has asked one file to wait. */
typedef struct
{
  char *host;
  char *reason;
  gint64 until;    /* The next request, in wall-clock microseconds. */
  gint64 gives_up; /* Likewise, or 0. */
} WeirWait;

/* The engine at one moment. Reference-counted and never changed once published. */
typedef struct
{
  WeirRunState state;
  char *trouble;    /* Why the run paused by itself, and what to do; nullable. */
  gboolean offline; /* Some host waits for the network to come back. */
  guint total;      /* The sum of the next four. */
  guint running;
  guint waiting;
  guint done;
  guint failed;
  guint interrupted;      /* Of the failed ones, those that the next Start takes up. */
  guint expired;          /* Of the failed ones, those that need a fresh link. */
  guint limit;            /* The fixed limit, or the number that Auto has chosen. */
  guint64 bytes;          /* Received in this run. */
  double speed;           /* Bytes a second. */
  gint64 time_left;       /* Seconds, or -1. */
  guint imports;          /* Under way or in line. */
  guint imported;         /* URLs that the current import has read. */
  double import_fraction; /* Or -1. */
  GArray *activities;     /* WeirActivity: all that run, then up to 1,000 that rest. */
  GArray *hosts;          /* WeirHostStatus: up to 500, busy and resting ones first. */
  GArray *waits;          /* WeirWait: one for each host, up to 100. */
  /* Set only while a header is unbound, as weir-header.h explains. The run gives the header to the
   * first site if there is no second, and otherwise starts nothing until it names its hosts. */
  char *first_site;
  char *second_site;
  gboolean sites_are_final; /* A run is under way, and the lists that it waited for are read. */

  WeirPurpose purpose;
  gboolean is_importing; /* A list is being read, as opposed to a maintenance task. */
  gboolean
      is_verifying; /* The figures of the current import are those of reading the saved files. */
  WeirSizes sizes;  /* With what running rows have received as saved. */
} WeirProgress;

typedef enum
{
  WEIR_ENDING_FINISHED,
  WEIR_ENDING_CANCELLED,
  WEIR_ENDING_FAIL_FAST,
} WeirEnding;

/* How one run went. */
typedef struct
{
  WeirEnding ending;
  guint completed;
  guint skipped;
  guint verified; /* Of those two, how many matched a checksum. */
  guint checked;  /* Of the completed ones, how many matched any, be it the server's. */
  guint failed;   /* Timed-out ones too. */
  guint cancelled;
  guint placeholders; /* Of the completed ones, those that were redirected to another file. */
  guint64 bytes;
  gint64 elapsed; /* Microseconds. */
  WeirPurpose purpose;
  gboolean has_findings; /* The run has measured or updated, and was not stopped. */
  WeirFindings findings;
} WeirSummary;

WeirProgress *weir_progress_new (void);
WeirProgress *weir_progress_ref (WeirProgress *progress);
void weir_progress_unref (WeirProgress *progress);
/* From 0 to 1: by bytes if all sizes are known, else by files. */
double weir_progress_get_fraction (const WeirProgress *progress);

/* "412 of 1,000 · 3 failed · 24.0 MB/s · 2 min left". */
char *weir_progress_describe (const WeirProgress *progress);

/* "Waiting for data.example.org until 14:05:10: 429 Too Many Requests". */
char *weir_wait_describe (const WeirWait *wait);

/* "997 completed, 3 failed". */
char *weir_summary_describe (const WeirSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirProgress, weir_progress_unref)

G_END_DECLS
