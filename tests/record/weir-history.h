#pragma once

#include "weir-runner-rig.h"

G_BEGIN_DECLS

/* A history is a seeded series of things that happen to one server and one folder. */

#define WEIR_HISTORY_N_PATHS 8
#define WEIR_HISTORY_USERS (-1)

extern const char *const weir_history_paths[WEIR_HISTORY_N_PATHS];

typedef enum
{
  WEIR_SERVER_INDEX_WITH_TAGS,
  WEIR_SERVER_INDEX_WITH_DATES,
  WEIR_SERVER_BUCKET,
  WEIR_SERVER_INDEX_WITH_ROWS, /* This kind and the next list each file's size and local minute. */
  WEIR_SERVER_FTP,
  WEIR_N_SERVER_KINDS,
} WeirServerKind;

/* No two contents of a history have the same text. */
typedef struct
{
  guint number; /* A later content has a higher number. */
  int path;     /* The server had it at this path, unless that is WEIR_HISTORY_USERS. */
  char *text;   /* (owned) */
} WeirContent;

typedef struct
{
  const WeirContent *content; /* (unowned) (nullable) */
  gint64 time;
  gboolean has_existed;
} WeirServedFile;

typedef enum
{
  WEIR_GIVEN_ADDRESS,
  WEIR_GIVEN_FOLDER,
  WEIR_GIVEN_NOTHING, /* The window goes on with the list that it has. */
} WeirGiven;

typedef struct
{
  gboolean in_window;
  WeirGiven given;
  gboolean updates;
  gboolean checks_first; /* The window fetches only what a check has found. */
  gboolean declines;     /* The user does not have that fetched. */
  WeirExisting existing;
  gboolean removes_gone;
  gboolean keeps_backups;
  gboolean is_slow;
  guint32 faults; /* This seeds the server's faults. With 0 there are none. */
  int life;       /* The run is killed after this much work. With 0 it is not. */
} WeirRunPlan;

typedef struct
{
  gboolean was_killed;
  WeirSummary summary;
} WeirRunResult;

typedef struct
{
  GRand *random;
  GString *story;
  GPtrArray *contents; /* (owned) WeirContent */
  gint64 now;

  WeirServerKind kind;
  guint host;         /* This many times the server has moved. */
  gint64 zone;        /* The server's zone is this many seconds ahead of UTC. */
  gint64 summer_ends; /* From this time on it is an hour less, unless this is 0. */
  WeirServedFile served[WEIR_HISTORY_N_PATHS];

  char *root; /* (owned) This holds the folder, the backups and the queues. */
  char *folder;
  char *backups;
  char *queues[2];           /* (owned) These are the command's and the window's. */
  gboolean window_has_list;  /* The window's list has the server's current address. */
  gboolean may_be_strangers; /* Weir may have no evidence left that it saved some file. */
} WeirHistory;

/* ---- The server ---- */

char *weir_history_dup_address (const WeirHistory *self);
/* Returns a server for one run. It lasts as long as the process. */
WeirFakeServer weir_history_make_server (const WeirHistory *self, const WeirRunPlan *plan);

/* ---- The folder ---- */

/* Maps the relative path of each file below @folder to its WeirContent, or to NULL if the history
 * has no such content. The record is left out. */
GHashTable *weir_history_read_folder (const WeirHistory *self, const char *folder);
/* Returns the keys of such a table in order. */
GPtrArray *weir_history_sort_names (GHashTable *files);
void weir_history_write_file (const char *path, const char *bytes, gssize size, gint64 time);
/* With @keeps_times unset, each file gets a new time. */
void
weir_history_copy_tree (WeirHistory *self, const char *from, const char *to, gboolean keeps_times);
void weir_history_remove_tree (const char *path);

/* Returns a time that is later than all before, and too far from them to be taken for one. */
static inline gint64
weir_history_tick (WeirHistory *self)
{
  return self->now += 100;
}

/* A part file may also have been set aside. */
static inline gboolean
weir_history_is_part (const char *name)
{
  return g_strrstr (name, ".part") != NULL;
}

/* ---- Runs ---- */

/* Makes the run in a process of its own. Returns FALSE if that crashes or hangs. */
gboolean weir_history_run (const WeirHistory *self, const WeirRunPlan *plan, WeirRunResult *result);

/* Returns what is wrong after a run, or NULL. @before is the folder as the run found it. */
char *weir_history_check (const WeirHistory *self,
                          const WeirRunPlan *plan,
                          const WeirRunResult *result,
                          GHashTable *before);

G_END_DECLS
