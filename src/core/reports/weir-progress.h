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
  WEIR_PHASE_RESTING, /* The row is between attempts. It holds no slot and counts as waiting. */
} WeirPhase;

/* A row that is running or between attempts. */
typedef struct
{
  guint id;
  WeirPhase phase;
  gint64 received;
  gint64 length; /* The file's length is -1 if it is not known. */
  double speed;  /* The speed is in bytes a second. */
  char *reason;  /* (owned) (nullable) A resting row says here what went wrong. */
  gint64 until;  /* A rest ends at this wall-clock time in microseconds, or 0 if no time is set. */
  guint connections;
  /* For a file that comes in pieces, each bit says that one 64th of it is there. Otherwise the
   * map is 0. */
  guint64 map;
} WeirActivity;

typedef struct
{
  char *name; /* (owned) The name comes from weir_url_dup_authority(). */
  guint running;
  guint limit; /* The limit is 0 if the host has none of its own. */
  double speed;
  guint errors;
  char *limit_reason; /* (owned) (nullable) This text explains the limit. */
  char *rest_reason; /* (owned) (nullable) This text says why the host and its waiting rows rest. */
  /* The rest ends at this wall-clock time in microseconds, or 0 if no time is set. */
  gint64 rest_until;
} WeirHostStatus;

/* A host that is waited for, or that has asked one file to wait. */
typedef struct
{
  char *host;      /* (owned) */
  char *reason;    /* (owned) */
  gint64 until;    /* The next request starts at this wall-clock time in microseconds. */
  gint64 gives_up; /* Weir gives up on the host at this wall-clock time, or 0 if no time is set. */
} WeirWait;

/* A WeirProgress is a snapshot of the engine. It is reference-counted, and is never changed once
 * it has been published. */
typedef struct
{
  WeirRunState state;
  /* (owned) (nullable) This text says why the run paused by itself, and what to do. */
  char *trouble;
  gboolean offline; /* Some host waits for the network to come back. */
  guint total;      /* The total is the sum of running, waiting, done and failed. */
  guint running;
  guint waiting;
  guint done;
  guint failed;
  guint interrupted;      /* The next Start takes up this many of the failed rows. */
  guint expired;          /* This many of the failed rows need a fresh link. */
  guint limit;            /* The limit is either fixed, or the number that Auto has chosen. */
  guint64 bytes;          /* This run has received this many bytes. */
  double speed;           /* The speed is in bytes a second. */
  gint64 time_left;       /* The time is in seconds, or -1 if it is not known. */
  guint imports;          /* This many imports are under way or waiting. */
  guint imported;         /* The current import has read this many URLs. */
  double import_fraction; /* The fraction is -1 if it is not known. */
  /* Holds a WeirActivity for each running row, then for up to 1,000 resting rows. */
  GArray *activities; /* (owned) */
  GArray *hosts; /* (owned) Holds up to 500 WeirHostStatus, with busy and resting hosts first. */
  GArray *waits; /* (owned) Holds a WeirWait for each of up to 100 hosts. */
  /* The two sites are set only while a header is unbound, as weir-header.h explains. The run
   * gives the header to the first site if there is no second, and otherwise starts nothing until
   * it names its hosts. */
  char *first_site;         /* (owned) (nullable) */
  char *second_site;        /* (owned) (nullable) */
  gboolean sites_are_final; /* A run is under way, and the lists that it waited for are read. */

  WeirPurpose purpose;
  gboolean is_importing; /* A list is being read, as opposed to a maintenance task. */
  /* The figures of the current import are those of reading the saved files. */
  gboolean is_verifying;
  gboolean is_moving; /* The figures are those of moving the files to the list's folder. */
  WeirSizes sizes;    /* Bytes that running rows have received count as saved here. */
} WeirProgress;

typedef enum
{
  WEIR_ENDING_FINISHED,
  WEIR_ENDING_CANCELLED,
  WEIR_ENDING_FAIL_FAST,
} WeirEnding;

/* A summary says how one run went. */
typedef struct
{
  WeirEnding ending;
  guint completed;
  guint skipped;
  guint verified; /* This many completed or skipped files matched the user's checksum. */
  guint checked;  /* This many completed files matched a checksum from the user or the server. */
  guint failed;   /* Files that timed out count as failed. */
  guint cancelled;
  guint placeholders; /* This many completed files were redirected to another file. */
  guint conflicts;    /* This many of the failed files are in conflict. */
  guint rejected;     /* This many of the failures, such as a 400, are beyond any rerun. */
  guint renamed;      /* This many completed files got a numbered name, because theirs was taken. */
  guint stale; /* This many skipped files have a newer version, which only an update fetches. */
  gboolean
      is_complete; /* Every listing was whole, and every file is right or edited by its user. */
  guint64 bytes;
  gint64 elapsed; /* The time is in microseconds. */
  WeirPurpose purpose;
  gboolean has_findings; /* The run has measured or updated, and was not stopped. */
  WeirFindings findings;
} WeirSummary;

WeirProgress *weir_progress_new (void);
WeirProgress *weir_progress_ref (WeirProgress *progress);
void weir_progress_unref (WeirProgress *progress);
/* Returns a number from 0 to 1. It counts bytes if all sizes are known, and otherwise files. */
double weir_progress_get_fraction (const WeirProgress *progress);

/* Returns a text such as "412 of 1,000 · 3 failed · 24.0 MB/s · 2 min left". */
char *weir_progress_describe (const WeirProgress *progress);

/* Returns a text such as "Waiting for data.example.org until 14:05:10: 429 Too Many Requests". */
char *weir_wait_describe (const WeirWait *wait);

/* Returns a text such as "997 completed, 3 failed". */
char *weir_summary_describe (const WeirSummary *summary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirProgress, weir_progress_unref)

G_END_DECLS
