#include "weir-event.h"

#include "weir-file-notes.h"
#include "weir-text.h"
#include "weir-url.h"

static const struct
{
  const char *name;
  const char *word;
} kinds[] = {
  [WEIR_EVENT_DOWNLOADING] = { "downloading", "Downloading" },
  [WEIR_EVENT_COMPLETED] = { "completed", "Completed" },
  [WEIR_EVENT_RETRYING] = { "retrying", "Retrying" },
  [WEIR_EVENT_FAILED] = { "failed", "Failed" },
  [WEIR_EVENT_TIMED_OUT] = { "timed-out", "Timed out" },
  [WEIR_EVENT_CANCELLED] = { "cancelled", "Cancelled" },
  [WEIR_EVENT_SKIPPED] = { "skipped", "Skipped" },
  [WEIR_EVENT_JOBS] = { "jobs", NULL },
  [WEIR_EVENT_FOUND] = { "found", "Found" },
  [WEIR_EVENT_LISTED] = { "listed", "Listed" },
  [WEIR_EVENT_GONE] = { "gone", "Gone" },
  [WEIR_EVENT_DAMAGED] = { "damaged", "Damaged" },
  [WEIR_EVENT_MISSING] = { "missing", "Missing" },
  [WEIR_EVENT_RENAMED] = { "renamed", "Renamed" },
  [WEIR_EVENT_REMOVED] = { "removed", "Removed" },
  [WEIR_EVENT_EDITED] = { "edited", "Edited" },
  [WEIR_EVENT_CONFLICT] = { "conflict", "Conflict" },
  [WEIR_EVENT_UNFINISHED] = { "unfinished", "Unfinished" },
};

WeirEvent *
weir_event_new (WeirEventKind kind, const char *url, const char *reason)
{
  WeirEvent *event = g_new0 (WeirEvent, 1);

  event->kind = kind;
  event->time = g_get_real_time ();
  event->url = url != NULL ? weir_url_redact (url) : NULL;
  event->reason = reason != NULL ? weir_text_printable (reason) : NULL;
  event->bytes = -1;
  return event;
}

WeirEvent *
weir_event_new_about (WeirEventKind kind, const WeirFile *file, const char *reason)
{
  WeirEvent *event = weir_event_new (kind, file->links.url, reason);

  event->path = weir_file_dup_path (file);
  return event;
}

WeirEvent *
weir_event_new_for_found (const WeirFile *file)
{
  WeirEvent *event = weir_event_new (WEIR_EVENT_FOUND, file->links.url, file->expected.checksum);

  event->path = g_strdup (file->name != NULL ? file->name : file->expected.name);
  return event;
}

WeirEventKind
weir_event_kind_for_state (WeirState state)
{
  if (weir_state_get_group (state) == WEIR_GROUP_DONE)
    return weir_state_is_saved (state) ? WEIR_EVENT_COMPLETED : WEIR_EVENT_SKIPPED;
  if (weir_state_is_failure (state))
    return state == WEIR_STATE_TIMED_OUT ? WEIR_EVENT_TIMED_OUT : WEIR_EVENT_FAILED;
  return WEIR_EVENT_CANCELLED;
}

WeirEvent *
weir_event_new_for_file (const WeirFile *file)
{
  WeirEvent *event =
      weir_event_new (weir_event_kind_for_state (file->state), file->links.url, file->reason);

  event->cause = file->cause;
  if (weir_state_is_saved (file->state) &&
      (file->flags & (WEIR_FILE_NOT_FETCHED | WEIR_FILE_EDITED)))
    {
      event->kind = WEIR_EVENT_SKIPPED;
      event->reason = weir_file_dup_notes (file);
    }
  if (weir_state_get_group (file->state) == WEIR_GROUP_DONE)
    {
      event->path = weir_file_dup_path (file);
      event->checked = weir_check_get_name (weir_file_get_check (file));
    }
  if (event->kind == WEIR_EVENT_COMPLETED)
    {
      event->bytes = file->saved.size;
      event->reason = weir_file_dup_notes (file);
    }
  return event;
}

void
weir_event_free (WeirEvent *event)
{
  g_free (event->url);
  g_free (event->path);
  g_free (event->reason);
  g_free (event->host);
  g_free (event->title);
  g_free (event->listed_path);
  g_free (event);
}

const char *
weir_event_kind_get_name (WeirEventKind kind)
{
  return kinds[kind].name;
}

void
weir_event_append_line (const WeirEvent *event, GString *line)
{
  weir_text_append_time (line, event->time);
  if (event->kind == WEIR_EVENT_JOBS)
    {
      g_string_append_printf (line, "%s: %u → %u at once (%s)", event->host, event->jobs_before,
                              event->jobs, event->reason);
      return;
    }

  g_string_append (line, kinds[event->kind].word);
  g_string_append_c (line, ' ');
  g_string_append (line, event->url);
  if (event->reason != NULL && event->kind != WEIR_EVENT_COMPLETED)
    g_string_append_printf (line, ": %s", event->reason);
}
