#include "weir-json-output.h"

#include "weir-source-facts.h"
#include "weir-url.h"

#include <json-glib/json-glib.h>

static void
set_text (JsonObject *object, const char *name, const char *text)
{
  g_autofree char *valid = text != NULL ? g_utf8_make_valid (text, -1) : NULL;

  if (valid != NULL)
    json_object_set_string_member (object, name, valid);
}

static JsonObject *
begin (const char *name, gint64 time)
{
  g_autoptr (GDateTime) second = g_date_time_new_from_unix_local (time / G_USEC_PER_SEC);
  g_autofree char *format =
      g_strdup_printf ("%%FT%%T.%03d%%:z", (int) (time % G_USEC_PER_SEC / 1000));
  g_autofree char *stamp = second != NULL ? g_date_time_format (second, format) : NULL;
  JsonObject *object = json_object_new ();

  set_text (object, "time", stamp);
  set_text (object, "event", name);
  return object;
}

static void
append (GString *line, JsonObject *object)
{
  g_autoptr (JsonNode) node = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (node, FALSE);

  g_string_append (line, text);
}

void
weir_json_output_append_event (GString *line, const WeirEvent *event)
{
  g_autoptr (JsonObject) object = begin (weir_event_kind_get_name (event->kind), event->time);

  set_text (object, "url", event->url);
  set_text (object, "path", event->path);
  if (event->bytes >= 0)
    json_object_set_int_member (object, "bytes", event->bytes);

  switch (event->kind)
    {
    case WEIR_EVENT_JOBS:
      json_object_set_int_member (object, "jobs", event->jobs);
      set_text (object, "host", event->host);
      set_text (object, "note", event->reason);
      break;
    case WEIR_EVENT_COMPLETED:
    case WEIR_EVENT_SKIPPED:
    case WEIR_EVENT_LISTED:
    case WEIR_EVENT_GONE:
    case WEIR_EVENT_RENAMED:
    case WEIR_EVENT_REMOVED:
    case WEIR_EVENT_EDITED:
    case WEIR_EVENT_UNFINISHED:
      set_text (object, "note", event->reason);
      set_text (object, "checked", event->checked);
      break;
    default:
      set_text (object, "error", event->reason);
      set_text (object, "cause", weir_cause_get_name (event->cause));
      if (event->cause != WEIR_CAUSE_NONE)
        json_object_set_boolean_member (object, "temporary",
                                        weir_cause_is_temporary (event->cause));
      break;
    }
  append (line, object);
}

static void
set_changes (JsonObject *object, const WeirChanges *changes)
{
  for (WeirFileOutcome outcome = 0; outcome < WEIR_N_FILE_OUTCOMES; outcome++)
    json_object_set_int_member (
        object,
        outcome == WEIR_FILE_OUTCOME_CONFLICT ? "conflicts" : weir_file_outcome_get_name (outcome),
        changes->of[outcome]);
  if (changes->removed > 0)
    json_object_set_int_member (object, "removed", changes->removed);
}

void
weir_json_output_append_summary (GString *line,
                                 const WeirSummary *summary,
                                 const WeirProgress *progress)
{
  const WeirFindings *findings = summary->has_findings ? &summary->findings : NULL;
  g_autoptr (JsonObject) object = begin ("summary", g_get_real_time ());

  json_object_set_int_member (object, "completed", summary->completed);
  json_object_set_int_member (object, "skipped", summary->skipped);
  json_object_set_int_member (object, "failed", summary->failed);
  json_object_set_int_member (object, "cancelled", summary->cancelled);
  json_object_set_int_member (object, "waiting", progress->waiting);
  json_object_set_int_member (object, "bytes", (gint64) summary->bytes);
  set_text (object, "error", progress->trouble);
  if (summary->placeholders > 0)
    json_object_set_int_member (object, "placeholders", summary->placeholders);
  if (findings != NULL && summary->purpose == WEIR_PURPOSE_MEASURE)
    {
      json_object_set_int_member (object, "size", (gint64) findings->sizes.bytes);
      json_object_set_int_member (object, "files", (gint64) findings->sizes.files);
      json_object_set_int_member (object, "unsized", (gint64) findings->sizes.unsized);
      json_object_set_int_member (object, "free", (gint64) findings->sizes.free_space);
    }
  else if (findings != NULL)
    set_changes (object, &findings->changes);
  if (summary->renamed > 0)
    json_object_set_int_member (object, "renamed", summary->renamed);
  json_object_set_boolean_member (object, "complete", summary->is_complete);
  json_object_set_int_member (object, "checksummed", summary->checked);
  append (line, object);
}

void
weir_json_output_append_audit (GString *line, const WeirAudit *audit)
{
  g_autoptr (JsonObject) object = begin ("summary", g_get_real_time ());

  json_object_set_int_member (object, "intact", audit->intact);
  json_object_set_int_member (object, "damaged", audit->damaged);
  json_object_set_int_member (object, "missing", audit->missing);
  json_object_set_int_member (object, "unchecked", audit->unknown);
  append (line, object);
}

static void
append_source (GString *text, const WeirSourceFacts *source)
{
  g_autoptr (JsonObject) object = begin ("source", g_get_real_time ());
  g_autofree char *bare = weir_url_strip_login (source->address);
  g_autofree char *address = weir_url_mask_secrets (bare);

  set_text (object, "url", address);
  set_text (object, "path", source->top);
  append (text, object);
  g_string_append_c (text, '\n');
}

static void
append_run (GString *text, const WeirPastRun *run)
{
  g_autoptr (JsonObject) object = begin ("run", run->started);

  json_object_set_boolean_member (object, "ended", run->ended != 0);
  json_object_set_int_member (object, "completed", run->completed);
  json_object_set_int_member (object, "failed", run->failed);
  if (run->is_update)
    set_changes (object, &run->changes);
  json_object_set_boolean_member (object, "complete", run->is_complete);
  append (text, object);
  g_string_append_c (text, '\n');
}

void
weir_json_output_append_status (GString *text, const WeirFolderStatus *status)
{
  g_autoptr (JsonObject) object = begin ("summary", g_get_real_time ());

  for (guint i = 0; i < status->sources->len; i++)
    append_source (text, status->sources->pdata[i]);
  for (guint i = status->runs->len; i > 0; i--)
    append_run (text, &g_array_index (status->runs, WeirPastRun, i - 1));

  json_object_set_int_member (object, "files", status->files);
  json_object_set_int_member (object, "size", (gint64) status->bytes);
  json_object_set_int_member (object, "edited", status->edited);
  json_object_set_int_member (object, "missing", status->missing);
  json_object_set_int_member (object, "conflicts", status->conflicts);
  json_object_set_int_member (object, "unfinished", status->unfinished);
  json_object_set_boolean_member (object, "complete", weir_folder_status_is_complete (status));
  append (text, object);
  g_string_append_c (text, '\n');
}
