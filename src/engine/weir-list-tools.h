#pragma once

#include "weir-disk-batch.h"
#include "weir-engine-mode.h"
#include "weir-publisher.h"
#include "weir-rate-limiter.h"
#include "weir-run-totals.h"
#include "weir-sites.h"
#include "weir-transport.h"
#include "weir-worker.h"

G_BEGIN_DECLS

/* A part of the engine reports one of these changes to the runner, which then looks at what can
 * happen next. */
typedef enum
{
  WEIR_CHANGE_PROGRESS,     /* Only the figures that the user sees have changed. */
  WEIR_CHANGE_WORK_ENDED,   /* Something has ended that the run may have been waiting for. */
  WEIR_CHANGE_ROWS_WAIT,    /* Rows have gone back to the queue, and wait there. */
  WEIR_CHANGE_LIST,         /* Rows have been added or edited. */
  WEIR_CHANGE_IMPORT_ENDED, /* The caller should be shown the list at once. */
  WEIR_CHANGE_LINKS,        /* Rows have got fresh links, so the copies in memory are stale. */
  WEIR_CHANGE_FOLDER_WORKS, /* The folder that paused the run can be written again. */
  WEIR_CHANGE_FAILED_FAST,  /* A row has failed, and the user wants the run to stop at that. */
} WeirChange;

/* The tools are what every part of one list's engine works with. The runner owns the struct, and
 * the parts borrow it. */
typedef struct _WeirListTools WeirListTools;
struct _WeirListTools
{
  /* Whoever makes the runner provides the following members, so that a test can provide fakes. */
  WeirEngineMode mode;
  WeirStore *store;         /* (unowned) */
  WeirRecord *record;       /* (unowned) */
  WeirTransport *transport; /* (unowned) */
  WeirClock *clock;         /* (unowned) */
  GRand *random;            /* (unowned) */
  WeirMailbox *home;        /* (unowned) Runs calls on the engine's thread. */
  WeirPublisher *publisher; /* (unowned) */
  WeirSites *sites;         /* (unowned) */
  gboolean lacked_folder;   /* The list's folder was gone when the queue was opened. */

  /* The runner makes the following members, and they do not change. */
  char *part_suffix;          /* (owned) */
  GCancellable *closing;      /* (owned) Cancelled when the engine begins to close. */
  WeirRateLimiter *limiter;   /* (unowned) All lists share the limiter. */
  WeirNameRegistry *registry; /* (owned) */
  WeirDisk *disk;             /* (owned) */
  WeirWorker *checker;        /* (owned) Looks at the first bytes of replies. */
  WeirWorker *lister;         /* (owned) Reads listings into the queue. */
  WeirWorker *row_reader;     /* (owned) Takes waiting rows from the queue. */
  void (*on_change) (WeirListTools *tools, WeirChange change);
  /* Pauses the run for a fault that every download would meet. The fault counts as mended once the
   * folder can take @bytes. */
  void (*on_trouble) (WeirListTools *tools, const char *message, gint64 bytes);
  /* Says why the list cannot be updated, or with NULL that it can. With @stops, the run ends. */
  void (*on_obstacle) (WeirListTools *tools, const char *message, gboolean stops);

  /* The following members change, so only the engine's thread may read them. */
  WeirOptions *options; /* (owned) */
  WeirRunState state;
  WeirRunTotals totals;
  guint n_imports;     /* Imports and maintenance tasks that are under way or in line. */
  gint64 online_since; /* WEIR_NEVER while the machine is offline. */

  /* This wall-clock time changes only between runs, so a run's own tasks may read it. */
  gint64 run_began_at;
  int is_announcing; /* Atomic. */
  int n_edits;       /* Atomic. This many edits of rows are under way or in line. */
  int is_limited;    /* Atomic. The run takes only the rows that the user wants next. */
  int has_listed;    /* Atomic. A listing has been read since checksums were last settled. */

  /* Only the lister uses this account of the space that the zips of one run need. */
  struct
  {
    gint64 run_began_at;
    guint64 room; /* This is the most free space that the run has seen. */
    guint64 promised;
  } zips;
};

static inline gint64
weir_list_tools_now (const WeirListTools *tools)
{
  return weir_clock_get_time (tools->clock);
}

/* Reports WEIR_CHANGE_LIST to the runner. Any thread may call this. */
void weir_list_tools_announce_rows (WeirListTools *tools);
/* Adds what an import or a listing has found to the run's totals. */
void weir_list_tools_count_report (WeirListTools *tools, const WeirImportReport *report);

G_END_DECLS
