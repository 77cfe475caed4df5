#include "config.h"

#include "weir-host-queue.h"

#include <glib/gi18n-lib.h>

#include "weir-url.h"

/* A list may well have a block of private files among public ones. */
#define MAX_LOGINS_NEEDED 1000

char *
weir_host_dup_name (const char *url)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);

  return parsed != NULL ? weir_url_dup_authority (parsed) : g_strdup ("");
}

WeirHost *
weir_host_new (const char *name,
               WeirThrottle *throttle,
               WeirClock *clock,
               WeirHostLimits *limits,
               const WeirOptions *options,
               WeirHostLimitFunc func,
               gpointer user_data)
{
  WeirHost *host = g_new0 (WeirHost, 1);

  host->name = g_strdup (name);
  host->key = weir_throttle_key_new (throttle, host);
  host->limit = weir_host_limit_new (limits, host->name, host->key, options, func, user_data);
  host->speed.since = weir_clock_get_time (clock);
  return host;
}

void
weir_host_free (WeirHost *host)
{
  weir_host_limit_free (host->limit);
  weir_throttle_key_free (host->key);
  g_free (host->name);
  g_free (host->rest_reason);
  g_free (host->login_origin);
  g_free (host->given_up);
  g_free (host->known_url);
  g_clear_error (&host->last_error);
  g_free (host);
}

gboolean
weir_host_is_in_doubt (const WeirHost *host)
{
  return host->given_up == NULL &&
         (weir_host_health_is_in_doubt (&host->health) || weir_patience_is_down (&host->patience));
}

static void
tell_throttle (WeirHost *host)
{
  weir_throttle_key_rest_until (host->key, weir_host_waits_for_login (host)
                                               ? WEIR_NEVER
                                               : MAX (host->rest_until, host->next_start));
}

void
weir_host_rest (WeirHost *host, gint64 until, const char *reason)
{
  if (until <= host->rest_until)
    return;

  host->rest_until = until;
  g_free (host->rest_reason);
  host->rest_reason = g_strdup (reason);
  tell_throttle (host);
  weir_host_limit_rest (host->limit, until);
}

void
weir_host_end_rest (WeirHost *host)
{
  host->rest_until = 0;
  tell_throttle (host);
}

void
weir_host_set_next_start (WeirHost *host, gint64 time)
{
  host->next_start = time;
  tell_throttle (host);
}

void
weir_host_note_login_needed (WeirHost *host, const char *origin)
{
  g_free (host->login_origin);
  host->login_origin = g_strdup (origin);
  host->n_logins_needed++;
  tell_throttle (host);
}

void
weir_host_note_login_answered (WeirHost *host)
{
  g_clear_pointer (&host->login_origin, g_free);
  host->n_logins_needed = 0;
  tell_throttle (host);
}

gboolean
weir_host_waits_for_login (const WeirHost *host)
{
  return host->n_logins_needed >= MAX_LOGINS_NEEDED;
}

void
weir_host_note_answer (WeirHost *host)
{
  host->health = (WeirHostHealth){ 0 };
  host->hopeless = FALSE;
  host->n_samples = 0;
  host->offline = FALSE;
  if (!weir_host_waits_for_login (host))
    host->n_logins_needed = 0;
}

gint64
weir_host_get_opening (const WeirHost *host, gint64 now)
{
  return host->given_up != NULL ? WEIR_NEVER : MAX (host->rest_until, now);
}

void
weir_host_note_error (WeirHost *host, const GError *error, guint status)
{
  g_clear_error (&host->last_error);
  host->last_error = g_error_copy (error);
  host->last_cause = weir_cause_find (error, status);
}

void
weir_host_give_up (WeirHost *host)
{
  /* Translators: the first %s is the last thing that went wrong, the second a host name. */
  host->given_up = g_strdup_printf (_ ("%s; gave up on %s"), host->last_error->message, host->name);
  weir_host_end_rest (host);
}

void
weir_host_forgive (WeirHost *host)
{
  host->health = (WeirHostHealth){ 0 };
  host->hopeless = FALSE;
  g_clear_pointer (&host->given_up, g_free);
}

void
weir_host_forget_ban (WeirHost *host)
{
  if (!weir_patience_is_down (&host->patience) || !host->patience.banned)
    return;

  /* The next question is a file's, and one that is served ends the wait. */
  host->patience.known_file_misleads = host->patience.known_file_works = TRUE;
  host->patience.phase = WEIR_HOST_DOWN;
  weir_host_end_rest (host);
}
