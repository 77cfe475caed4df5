#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_JOBS_AUTO 0
#define WEIR_DEFAULT_JOBS 6
#define WEIR_MAX_JOBS 256
#define WEIR_AUTO_PER_HOST 32

/* What to do when a name is taken by a file that this queue did not write. */
typedef enum
{
  WEIR_EXISTING_RENAME,
  WEIR_EXISTING_SKIP,
  WEIR_EXISTING_REPLACE,
} WeirExisting;

/* What a run is for. */
typedef enum
{
  WEIR_PURPOSE_DOWNLOAD,
  WEIR_PURPOSE_UPDATE,  /* Saved files that have changed are fetched too. */
  WEIR_PURPOSE_COMPARE, /* It finds what an update would fetch, and saves nothing. */
  WEIR_PURPOSE_MEASURE, /* It asks for the sizes that are not known, and saves nothing. */
} WeirPurpose;

gboolean weir_purpose_saves (WeirPurpose purpose);
gboolean weir_purpose_seeks_changes (WeirPurpose purpose);

/* How to download. Every pointer is owned. Times are in microseconds; 0 or NULL means none. */
typedef struct
{
  char *folder; /* Absolute. */
  guint jobs;   /* 1 to WEIR_MAX_JOBS, or WEIR_JOBS_AUTO. */
  guint per_host;
  guint split; /* The most connections for one file. */
  gint64 wait;
  guint64 limit_rate; /* Bytes a second. */

  gint64 timeout;
  gint64 max_time;
  guint retries;
  gint64 patience; /* With a host that has served, and then fails or refuses. */
  gboolean fail_fast;

  WeirExisting existing;
  gboolean keep_paths;
  gboolean keep_anyway; /* Whatever the server sends, even if it is not the file. */

  char *ca_file;
  char *netrc_file; /* NULL means $NETRC or ~/.netrc, if there is one. */
  char *cookie_file;
  char *user_agent;
  GStrv headers;     /* See weir-header.h. */
  gboolean no_proxy; /* For the demo, whose server no proxy can reach. */

  char *limits_file; /* Where Auto remembers what it has found. */

  GStrv reserved_paths; /* The command's own inputs and outputs, which no download may take. */

  gboolean queue_follows_folder; /* It is named after it, and is looked for if that has moved. */

  guint shard; /* From 1, out of n_shards. */
  guint n_shards;

  WeirPurpose purpose; /* It holds until the run ends, whatever later options say. */
} WeirOptions;

/* The defaults, with no folder. */
WeirOptions *weir_options_new (void);
WeirOptions *weir_options_copy (const WeirOptions *options);
void weir_options_free (WeirOptions *options);

/* The user's file for .limits_file, which both programs share. */
char *weir_options_dup_limits_file (void);

/* ".part", or one of its own for each shard, so that shards cannot touch each other's. */
char *weir_options_dup_part_suffix (const WeirOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOptions, weir_options_free)

G_END_DECLS
