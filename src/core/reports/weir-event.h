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
  WEIR_EVENT_JOBS,    /* A host's limit changed. */
  WEIR_EVENT_FOUND,   /* A dry run has come upon a file: its path is relative, and its reason is its
                         checksum. */
  WEIR_EVENT_LISTED,  /* A page of a source has been read. */
  WEIR_EVENT_GONE,    /* From the server. */
  WEIR_EVENT_DAMAGED, /* On the disk, as is the next. */
  WEIR_EVENT_MISSING,
} WeirEventKind;

/* Something that happened. Every string is owned and nullable. */
typedef struct
{
  WeirEventKind kind;
  gint64 time;         /* Wall clock, in microseconds. */
  char *url;           /* Fit to show. */
  char *path;          /* Where the file is. */
  gint64 bytes;        /* Or -1. */
  char *reason;        /* Fit to show. */
  const char *checked; /* Static: as from weir_check_get_name(). */
  WeirCause cause;
  char *listed_path;  /* As the source has it. */
  char *title;        /* Of the source, fit to show. */
  gboolean is_source; /* What was saved is the page of a folder or a record. */
  char *host;
  guint jobs_before;
  guint jobs;
} WeirEvent;

/* Stamps the event now, and makes @url and @reason safe to show. Either may be NULL. */
WeirEvent *weir_event_new (WeirEventKind kind, const char *url, const char *reason);

/* The same about a saved @file, with its path. */
WeirEvent *weir_event_new_about (WeirEventKind kind, const WeirFile *file, const char *reason);

/* For a file that a dry run would fetch. */
WeirEvent *weir_event_new_for_found (const WeirFile *file);

/* How @file has ended. */
WeirEvent *weir_event_new_for_file (const WeirFile *file);
WeirEventKind weir_event_kind_for_state (WeirState state);

void weir_event_free (WeirEvent *event);

/* The name in JSON and reports: "completed", "timed-out" and so on. */
const char *weir_event_kind_get_name (WeirEventKind kind);
/* Appends "14:03:07.512 - Completed URL". Scripts read these words, so they stay English. */
void weir_event_append_line (const WeirEvent *event, GString *line);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirEvent, weir_event_free)

G_END_DECLS
