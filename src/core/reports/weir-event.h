#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

typedef enum
{
  WEIR_EVENT_DOWNLOADING,
  WEIR_EVENT_COMPLETED,
  WEIR_EVENT_RETRYING,
  WEIR_EVENT_FAILED,
  WEIR_EVENT_TIMED_OUT,
  WEIR_EVENT_CANCELLED,
  WEIR_EVENT_SKIPPED,
  WEIR_EVENT_JOBS, /* A host's limit changed. */
  /* A dry run has found a file. The event's path is relative, and its reason holds the checksum. */
  WEIR_EVENT_FOUND,
  WEIR_EVENT_LISTED,  /* A listing request has been completed. */
  WEIR_EVENT_GONE,    /* The file is no longer on the server. */
  WEIR_EVENT_DAMAGED, /* The saved file is damaged. */
  WEIR_EVENT_MISSING,
  WEIR_EVENT_RENAMED, /* The file that has just been completed got a numbered name. */
  WEIR_EVENT_REMOVED, /* The file has gone from the server, and Weir has removed it too. */
  /* The status of a folder has these three kinds, and WEIR_EVENT_MISSING. */
  WEIR_EVENT_EDITED,
  WEIR_EVENT_CONFLICT,
  WEIR_EVENT_UNFINISHED,
} WeirEventKind;

/* An event is one line of the log. */
typedef struct
{
  WeirEventKind kind;
  gint64 time;         /* The time is in wall-clock microseconds. */
  char *url;           /* (owned) (nullable) The URL is safe to show. */
  char *path;          /* (owned) (nullable) The file is saved at this path. */
  gint64 bytes;        /* The file's size is -1 if it does not apply. */
  char *reason;        /* (owned) (nullable) The reason is safe to show. */
  const char *checked; /* (unowned) (nullable) This name comes from weir_check_get_name(). */
  WeirCause cause;
  char *listed_path;  /* (owned) (nullable) The source lists the file under this path. */
  char *title;        /* (owned) (nullable) The source's title is safe to show. */
  gboolean is_source; /* The saved file is the web page of a folder or a record. */
  char *host;         /* (owned) (nullable) */
  guint jobs_before;
  guint jobs;
} WeirEvent;

/* Stamps the event now, and makes @url and @reason safe to show. Either may be NULL. */
WeirEvent *weir_event_new (WeirEventKind kind, const char *url, const char *reason);

/* Returns a new event about a saved @file, with the file's path. */
WeirEvent *weir_event_new_about (WeirEventKind kind, const WeirFile *file, const char *reason);

/* Returns the event for a file that a dry run would fetch. */
WeirEvent *weir_event_new_for_found (const WeirFile *file);

/* Returns the event that says how @file has ended. */
WeirEvent *weir_event_new_for_file (const WeirFile *file);
WeirEventKind weir_event_kind_for_state (WeirState state);

void weir_event_free (WeirEvent *event);

/* Returns the name of @kind in JSON and reports, such as "completed" or "timed-out". */
const char *weir_event_kind_get_name (WeirEventKind kind);
/* Appends "14:03:07.512 - Completed URL". Scripts read these words, so they stay English. */
void weir_event_append_line (const WeirEvent *event, GString *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirEvent, weir_event_free)

G_END_DECLS
