#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_JOBS_AUTO 0
#define WEIR_DEFAULT_JOBS 6
#define WEIR_MAX_JOBS 256
#define WEIR_AUTO_PER_HOST 32

/* WeirExisting says what to do when a name is taken by a file that this queue did not write. */
typedef enum
{
  WEIR_EXISTING_RENAME,
  WEIR_EXISTING_SKIP,
  WEIR_EXISTING_REPLACE,
} WeirExisting;

/* The purpose says what a run is for. */
typedef enum
{
  WEIR_PURPOSE_DOWNLOAD,
  WEIR_PURPOSE_UPDATE,  /* Saved files that have changed are fetched too. */
  WEIR_PURPOSE_COMPARE, /* The run finds what an update would fetch, and saves nothing. */
  WEIR_PURPOSE_MEASURE, /* The run asks for the sizes that are not known, and saves nothing. */
  WEIR_PURPOSE_STATUS,  /* The queue is opened only to find the folder's status. */
} WeirPurpose;

gboolean weir_purpose_saves (WeirPurpose purpose);
gboolean weir_purpose_seeks_changes (WeirPurpose purpose);

/* These values say whether Weir writes a record into the folder. It always reads one that is there.
 */
typedef enum
{
  WEIR_RECORD_READ_ONLY,
  WEIR_RECORD_IF_PRESENT,
  WEIR_RECORD_ALWAYS,
} WeirRecordUse;

/* The options say how to download. Times are in microseconds, and 0 or NULL means none. */
typedef struct
{
  char *folder; /* (owned) (nullable) The folder's path is absolute. */
  guint jobs;   /* The limit is from 1 to WEIR_MAX_JOBS, or WEIR_JOBS_AUTO. */
  guint per_host;
  guint split; /* One file may use at most this many connections. */
  gint64 wait;
  guint64 limit_rate; /* The rate is in bytes a second. */

  gint64 timeout;
  gint64 max_time;
  guint retries;
  gint64 patience; /* Weir waits this long for a host that has served, and then fails or refuses. */
  gboolean fail_fast;

  WeirExisting existing;
  gboolean keep_paths;
  /* (owned) (nullable) What an update replaces or removes is moved to this absolute path. */
  char *backup_folder;
  gboolean remove_gone; /* An update removes unedited files that a whole listing no longer has. */
  gboolean keep_anyway; /* Whatever the server sends is kept, even if it is not the file. */

  char *ca_file;     /* (owned) (nullable) */
  char *netrc_file;  /* (owned) (nullable) NULL means $NETRC or ~/.netrc, if there is one. */
  char *cookie_file; /* (owned) (nullable) */
  char *user_agent;  /* (owned) (nullable) */
  GStrv headers;     /* (owned) (nullable) weir-header.h describes the form of these headers. */
  gboolean no_proxy; /* The demo sets this, because no proxy can reach its server. */

  char *aws_profile;       /* (owned) (nullable) Requests to S3 are signed with this profile. */
  gboolean requester_pays; /* The user accepts the bill for a bucket that charges its readers. */

  /* (owned) (nullable) Auto remembers the limits that it has found in this file. */
  char *limits_file;

  /* No download may take these paths, which are the command's own inputs and outputs. */
  GStrv reserved_paths; /* (owned) (nullable) */

  gboolean has_list; /* A command was given a list of links, which the record cannot replace. */
  WeirRecordUse record;

  guint shard; /* Shards count from 1 to n_shards. */
  guint n_shards;

  WeirPurpose purpose; /* A run keeps its purpose until it ends, whatever later options say. */
} WeirOptions;

/* Returns the defaults, with no folder. */
WeirOptions *weir_options_new (void);
WeirOptions *weir_options_copy (const WeirOptions *options);
void weir_options_free (WeirOptions *options);

/* Returns the rule for a taken name. An update must compare a source's file with the server's
 * before it can count it, so it skips only once both turn out to differ. */
WeirExisting weir_options_get_existing (const WeirOptions *options, gboolean is_of_source);

/* Returns the usual path for .limits_file, which both programs share. */
char *weir_options_dup_limits_file (void);

/* Returns ".part", or a separate suffix for each shard, so that shards cannot touch each other's
 * part files. */
char *weir_options_dup_part_suffix (const WeirOptions *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirOptions, weir_options_free)

G_END_DECLS
