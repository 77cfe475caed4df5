#include "config.h"

#include "weir-progress.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

static void
clear_activity (gpointer data)
{
  WeirActivity *activity = data;

  g_free (activity->reason);
}

static void
clear_host (gpointer data)
{
  WeirHostStatus *host = data;

  g_free (host->name);
  g_free (host->limit_reason);
  g_free (host->rest_reason);
}

static void
clear_wait (gpointer data)
{
  WeirWait *wait = data;

  g_free (wait->host);
  g_free (wait->reason);
}

static void
clear_progress (gpointer data)
{
  WeirProgress *progress = data;

  g_free (progress->trouble);
  g_free (progress->first_site);
  g_free (progress->second_site);
  g_array_unref (progress->activities);
  g_array_unref (progress->hosts);
  g_array_unref (progress->waits);
}

WeirProgress *
weir_progress_new (void)
{
  WeirProgress *progress = g_atomic_rc_box_new0 (WeirProgress);

  progress->time_left = -1;
  progress->import_fraction = -1;
  progress->sizes.free_space = -1;
  progress->activities = g_array_new (FALSE, FALSE, sizeof (WeirActivity));
  progress->hosts = g_array_new (FALSE, FALSE, sizeof (WeirHostStatus));
  progress->waits = g_array_new (FALSE, FALSE, sizeof (WeirWait));
  g_array_set_clear_func (progress->waits, clear_wait);
  g_array_set_clear_func (progress->activities, clear_activity);
  g_array_set_clear_func (progress->hosts, clear_host);
  return progress;
}

WeirProgress *
weir_progress_ref (WeirProgress *progress)
{
  return g_atomic_rc_box_acquire (progress);
}

void
weir_progress_unref (WeirProgress *progress)
{
  g_atomic_rc_box_release_full (progress, clear_progress);
}

/* Running rows count by how far they are, or the bar would stand still for a few large files. */
double
weir_progress_get_fraction (const WeirProgress *progress)
{
  const WeirSizes *sizes = &progress->sizes;
  double finished = progress->done + progress->failed - progress->interrupted;

  if (sizes->unsized == 0 && sizes->bytes > 0 && finished < progress->total)
    return (double) sizes->saved_bytes / (double) (sizes->saved_bytes + sizes->bytes);

  for (guint i = 0; i < progress->activities->len; i++)
    {
      const WeirActivity *activity = &g_array_index (progress->activities, WeirActivity, i);

      if (activity->length > 0)
        finished += MIN (1, (double) activity->received / activity->length);
    }
  return MIN (1, finished / MAX (progress->total, 1));
}

char *
weir_progress_describe (const WeirProgress *progress)
{
  GString *text = g_string_new (NULL);

  /* Translators: so many downloads are done, out of so many. */
  g_string_append_printf (text, _ ("%'u of %'u"), progress->done, progress->total);
  if (progress->sizes.bytes > 0 && progress->state != WEIR_RUN_IDLE)
    {
      g_autofree char *saved = g_format_size (progress->sizes.saved_bytes);
      g_autofree char *whole =
          weir_sizes_format (&progress->sizes, progress->sizes.saved_bytes + progress->sizes.bytes);

      g_string_append_printf (g_string_append (text, " · "), _ ("%s of %s"), saved, whole);
    }
  else if (progress->sizes.bytes > 0 && progress->waiting > 0)
    {
      g_autofree char *sizes = weir_sizes_describe (&progress->sizes);

      g_string_append_printf (text, " · %s", sizes);
    }
  weir_text_append_count (text, " · ", ngettext ("%'u failed", "%'u failed", progress->failed),
                          progress->failed);
  if (progress->waits->len > 0 && progress->running == 0)
    {
      const WeirWait *wait = &g_array_index (progress->waits, WeirWait, 0);
      g_autofree char *duration =
          weir_text_duration (MAX (wait->until - g_get_real_time (), 0) / G_USEC_PER_SEC + 1);

      /* Translators: a host name, a time such as "2 min", and a reason. */
      g_string_append_printf (g_string_append (text, " · "), _ ("Waiting for %s, %s (%s)"),
                              wait->host, duration, wait->reason);
    }
  else if (progress->state == WEIR_RUN_RUNNING)
    {
      g_autofree char *speed = weir_text_speed (progress->speed);

      g_string_append_printf (text, " · %s", speed);
    }
  if (progress->state == WEIR_RUN_RUNNING && progress->time_left >= 0)
    {
      g_autofree char *duration = weir_text_duration (MAX (progress->time_left, 1));

      g_string_append_printf (g_string_append (text, " · "),
                              progress->sizes.bytes > 0 && progress->sizes.unsized == 0
                                  ? _ ("%s left")
                                  : _ ("about %s left"),
                              duration);
    }
  return g_string_free (text, FALSE);
}

char *
weir_wait_describe (const WeirWait *wait)
{
  g_autofree char *until = weir_text_time_of_day (wait->until);
  g_autofree char *gives_up = wait->gives_up != 0 ? weir_text_time_of_day (wait->gives_up) : NULL;

  if (gives_up == NULL)
    /* Translators: a host name, a time of day, and a reason. */
    return g_strdup_printf (_ ("Waiting for %s until %s: %s"), wait->host, until, wait->reason);

  /* Translators: a host name, a reason, and two times of day. */
  return g_strdup_printf (_ ("Waiting for %s: %s. Asking again at %s, and on until %s."),
                          wait->host, wait->reason, until, gives_up);
}

char *
weir_summary_describe (const WeirSummary *summary)
{
  GString *text = g_string_new (NULL);

  g_string_append_printf (text, ngettext ("%'u completed", "%'u completed", summary->completed),
                          summary->completed);
  weir_text_append_count (
      text, " ",
      ngettext ("(%'u may be a placeholder)", "(%'u may be placeholders)", summary->placeholders),
      summary->placeholders);
  weir_text_append_count (
      text, " ",
      ngettext ("(%'u under a numbered name)", "(%'u under numbered names)", summary->renamed),
      summary->renamed);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u already there", "%'u already there", summary->skipped),
                          summary->skipped);
  weir_text_append_count (text, ", ", ngettext ("%'u failed", "%'u failed", summary->failed),
                          summary->failed);
  weir_text_append_count (text, ", ",
                          ngettext ("%'u cancelled", "%'u cancelled", summary->cancelled),
                          summary->cancelled);
  return g_string_free (text, FALSE);
}
