#include "config.h"

#include "weir-row-look.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-text.h"

static void
describe (WeirRowLook *look, const char *icon, const char *tone, const char *state, const char *why)
{
  g_autofree char *reason = why != NULL ? weir_text_printable (why) : NULL;

  look->icon = icon;
  look->tone = tone;
  /* Translators: a download's state and the reason for it, as in "Failed: 404 Not Found". */
  look->status = reason != NULL ? g_strdup_printf (_ ("%s: %s"), state, reason) : g_strdup (state);
  look->brief = g_strdup (look->status);
}

static char *
describe_size (gint64 received, gint64 length)
{
  g_autofree char *part = g_format_size (received);
  g_autofree char *whole = NULL;

  if (length < 0)
    return g_steal_pointer (&part);
  whole = g_format_size (length);
  /* Translators: two sizes, as in "3.1 MB of 5.0 MB". */
  return g_strdup_printf (_ ("%s of %s"), part, whole);
}

static void
append_size (WeirRowLook *look, gint64 received, gint64 length)
{
  g_autofree char *state = look->status;
  g_autofree char *size = describe_size (received, length);

  look->status = g_strconcat (state, " · ", size, NULL);
}

static void
describe_rest (WeirRowLook *look, const char *reason, gint64 until)
{
  g_autofree char *clock = until > 0 ? weir_text_time_of_day (until) : NULL;
  /* Translators: %s is a time of day. */
  g_autofree char *state = clock != NULL ? g_strdup_printf (_ ("Waiting until %s"), clock) : NULL;

  describe (look, "document-open-recent-symbolic", "warning", state != NULL ? state : _ ("Waiting"),
            reason);
}

static void
describe_transfer (WeirRowLook *look, const WeirActivity *activity, WeirRunState run)
{
  look->icon = "folder-download-symbolic";
  look->tone = "accent";
  look->bar = activity->length < 0 && activity->phase == WEIR_PHASE_RECEIVING ? WEIR_BAR_PULSE
                                                                              : WEIR_BAR_FRACTION;
  if (activity->length > 0)
    look->fraction = CLAMP ((double) activity->received / activity->length, 0, 1);

  look->map = activity->map;

  if (activity->phase == WEIR_PHASE_CONNECTING)
    look->status = g_strdup (_ ("Connecting…"));
  else if (activity->phase == WEIR_PHASE_VERIFYING)
    look->status = g_strdup (_ ("Verifying…"));
  else
    look->status = describe_size (activity->received, activity->length);

  look->brief = activity->phase != WEIR_PHASE_RECEIVING ? g_strdup (look->status) : NULL;
  if (activity->phase != WEIR_PHASE_CONNECTING)
    look->size = g_format_size (activity->length >= 0 ? activity->length : activity->received);
  if (run == WEIR_RUN_RUNNING && activity->phase == WEIR_PHASE_RECEIVING && activity->speed >= 1 &&
      activity->length > activity->received)
    {
      g_autofree char *duration = weir_text_duration ((gint64) MIN (
          (double) (activity->length - activity->received) / activity->speed + 1, G_MAXINT));

      look->time_left = g_strdup_printf (_ ("%s left"), duration);
    }

  if (run == WEIR_RUN_PAUSED)
    {
      look->icon = "media-playback-pause-symbolic";
      look->speed = g_strdup (_ ("Paused"));
    }
  else if (activity->phase == WEIR_PHASE_RECEIVING)
    look->speed = weir_text_speed (activity->speed);
}

static void
describe_unfinished (WeirRowLook *look, const WeirFile *file, const WeirRowContext *context)
{
  const WeirActivity *activity = context->activity;

  if (activity != NULL && activity->phase != WEIR_PHASE_RESTING && file->expected.listing != NULL)
    describe (look, "folder-symbolic", "accent", _ ("Listing"), NULL);
  else if (activity != NULL && activity->phase != WEIR_PHASE_RESTING)
    describe_transfer (look, activity, context->run);
  else if (activity != NULL)
    describe_rest (look, activity->reason, activity->until);
  else if (file->state != WEIR_STATE_PAUSED && context->host != NULL &&
           context->host->rest_reason != NULL)
    describe_rest (look, context->host->rest_reason, context->host->rest_until);
  else
    {
      if (file->state == WEIR_STATE_PAUSED)
        describe (look, "media-playback-pause-symbolic", "quiet", _ ("Paused"), NULL);
      else if (file->flags & WEIR_FILE_NEXT)
        describe (look, "go-top-symbolic", "accent", _ ("Next"), NULL);
      else if (weir_file_awaits_mending (file))
        describe (look, "dialog-warning-symbolic", "warning",
                  file->flags & WEIR_FILE_SUPERSEDES ? C_ ("file", "Damaged")
                                                     : C_ ("file", "Missing"),
                  NULL);
      else
        describe (look, "document-open-recent-symbolic", "quiet", _ ("Waiting"), NULL);
      if (weir_partial_get_size (&file->partial) > 0)
        append_size (look, weir_partial_get_size (&file->partial), file->partial.length);
      else if (file->expected.size > 0)
        append_size (look, file->expected.size, -1);
    }
}

static void
append_remark (WeirRowLook *look, const char *remark)
{
  g_autofree char *status = look->status;
  g_autofree char *brief = look->brief;

  look->status = g_strconcat (status, " · ", remark, NULL);
  look->brief = g_strconcat (brief, " · ", remark, NULL);
}

static void
append_check (WeirRowLook *look, const WeirFile *file)
{
  /* The checksum was that of the file before its user edited it. */
  if (file->saved.checksum != NULL && !(file->flags & WEIR_FILE_EDITED))
    {
      /* Translators: %s is "MD5" or the like. */
      g_autofree char *match =
          g_strdup_printf (_ ("%s matches"), weir_checksum_get_name (file->saved.checksum));

      append_remark (look, match);
    }
  if (file->flags & WEIR_FILE_GONE)
    append_remark (look, _ ("gone from the server"));
  else if (file->flags & WEIR_FILE_UNCHECKED)
    append_remark (look, _ ("not checked"));
}

static void
describe_conflict (WeirRowLook *look, const WeirFile *file)
{
  describe (look, "dialog-warning-symbolic", "warning", C_ ("file", "Conflict"), file->reason);
}

static void
describe_saved (WeirRowLook *look, const WeirFile *file)
{
  /* A download that is in conflict counts as failed only once it is durable. */
  if (file->flags & WEIR_FILE_CONFLICT)
    describe_conflict (look, file);
  else if (file->flags & WEIR_FILE_EDITED)
    describe (look, "document-edit-symbolic", "quiet", C_ ("file", "Edited here"), NULL);
  else
    {
      describe (look, "object-select-symbolic",
                file->flags & WEIR_FILE_UNCHECKED ? "quiet" : "success", _ ("Completed"), NULL);
      append_size (look, file->saved.size, -1);
    }
}

void
weir_row_look_init (WeirRowLook *look, const WeirFile *file, const WeirRowContext *context)
{
  *look = (WeirRowLook){ 0 };
  switch (file->state)
    {
    case WEIR_STATE_WAITING:
    case WEIR_STATE_TAKEN:
    case WEIR_STATE_PASSED_OVER:
    case WEIR_STATE_PAUSED:
      describe_unfinished (look, file, context);
      break;
    case WEIR_STATE_COMMITTING:
    case WEIR_STATE_DONE:
      describe_saved (look, file);
      append_check (look, file);
      break;
    case WEIR_STATE_SKIPPED:
      describe (look, "object-select-symbolic", "quiet", _ ("Skipped"), file->reason);
      break;
    case WEIR_STATE_TIMED_OUT:
      describe (look, "dialog-warning-symbolic", "error", _ ("Timed out"), file->reason);
      break;
    case WEIR_STATE_CANCELLED:
    case WEIR_STATE_INTERRUPTED:
      describe (look, "media-playback-stop-symbolic", "quiet", _ ("Cancelled"), NULL);
      break;
    case WEIR_STATE_FAILED:
    case WEIR_STATE_EXPIRED:
    default:
      if (file->cause == WEIR_CAUSE_CONFLICT)
        describe_conflict (look, file);
      else
        describe (look, "dialog-warning-symbolic", "error", C_ ("state", "Failed"), file->reason);
    }
  if (look->size == NULL && weir_file_get_size (file) >= 0)
    look->size = g_format_size (weir_file_get_size (file));
}

void
weir_row_look_clear (WeirRowLook *look)
{
  g_clear_pointer (&look->status, g_free);
  g_clear_pointer (&look->brief, g_free);
  g_clear_pointer (&look->size, g_free);
  g_clear_pointer (&look->speed, g_free);
  g_clear_pointer (&look->time_left, g_free);
}

gboolean
weir_row_look_equal (const WeirRowLook *look, const WeirRowLook *other)
{
  return g_strcmp0 (look->status, other->status) == 0 &&
         g_strcmp0 (look->speed, other->speed) == 0 &&
         g_strcmp0 (look->time_left, other->time_left) == 0 && look->fraction == other->fraction;
}
