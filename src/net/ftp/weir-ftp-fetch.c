#include "config.h"

#include "weir-ftp-fetch.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-verbose.h"

/* A file of up to this listed size is held in memory until it is whole. */
#define SMALL_FILE (256 << 10)
#define LONG_TRANSFER G_TIME_SPAN_SECOND
/* Some servers give local times, so a file that is being written may seem half a day old. */
#define RECENT_SECONDS (G_TIME_SPAN_DAY / G_USEC_PER_SEC)

/* Plain LIST hides names that begin with a dot, and not every server knows the option. */
static const char *const list_commands[] = { "MLSD", "LIST -a", "LIST" };

static char *
dup_validator (gint64 size, gint64 time)
{
  return size >= 0 && time >= 0
             ? g_strdup_printf ("%" G_GINT64_FORMAT "@%" G_GINT64_FORMAT, size, time)
             : NULL;
}

static void
reply (WeirFtpFetch *self)
{
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;

  self->replied = TRUE;
  facts.now = g_get_real_time () / G_USEC_PER_SEC;
  facts.status = self->command.offset > 0 ? 206 : 200;
  facts.fit = self->command.offset > 0 ? WEIR_FIT_CONTINUES : WEIR_FIT_FROM_START;
  if (self->request.wants == WEIR_WANT_LISTING)
    facts.content_type = g_strdup (
        g_str_equal (self->command.list_command, "MLSD") ? WEIR_TYPE_OF_MLSD : "text/plain");
  else
    {
      facts.length = self->size =
          self->held != NULL ? self->held->len : weir_ftp_connection_get_size (self->connection);
      facts.time = self->time = self->command.skips_time
                                    ? self->request.listed_time
                                    : weir_ftp_connection_get_time (self->connection);
      facts.validator = dup_validator (self->size, self->time);
    }

  facts.is_unchanged =
      facts.validator != NULL && g_strcmp0 (facts.validator, self->request.validator) == 0;
  if (self->command.offset > 0 && !facts.is_unchanged)
    facts.fit = WEIR_FIT_NOWHERE;
  weir_ftp_pipe_reply (self->pipe, &facts);
}

static gboolean
write_body (const char *data, gsize size, gpointer user_data)
{
  WeirFtpFetch *self = user_data;

  if (self->began == 0)
    self->began = g_get_monotonic_time ();
  if (self->held != NULL)
    return g_byte_array_append (self->held, (const guint8 *) data, size)->len <=
           self->request.listed_size;
  if (!self->replied)
    reply (self);
  return weir_ftp_pipe_write (self->pipe, data, size);
}

static gboolean
is_cancelled (gpointer user_data)
{
  return weir_ftp_pipe_is_closed (((WeirFtpFetch *) user_data)->pipe);
}

/* People write "ftps" for both kinds of TLS, and an anonymous user starts without TLS. So a failure
 * may call for another try in another way. */
static WeirFtpSecurity
choose_next_security (WeirFtpSecurity tried, const WeirFtpEnd *end)
{
  if (tried == WEIR_FTP_TLS_IMPLICIT && !end->has_served &&
      (end->code == CURLE_COULDNT_CONNECT || end->code == CURLE_SSL_CONNECT_ERROR ||
       end->code == CURLE_OPERATION_TIMEDOUT) &&
      end->refusal[0] == '\0')
    return WEIR_FTP_TLS_EXPLICIT;
  return tried == WEIR_FTP_PLAIN && end->code != CURLE_OK && weir_ftp_failure_may_want_tls (end)
             ? WEIR_FTP_TLS_IF_OFFERED
             : tried;
}

static WeirFtpEnd
run (WeirFtpFetch *self, gboolean wants_body)
{
  WeirFtpCommand *command = &self->command;
  WeirFtpEnd end;

  command->write = wants_body ? write_body : NULL;
  command->is_cancelled = is_cancelled;
  command->user_data = self;
  command->skips_epsv = self->manner.skips_epsv;
  for (command->security = self->manner.security;;)
    {
      WeirFtpSecurity next;

      end = weir_ftp_connection_run (self->connection, command);
      end.has_served = self->manner.has_served;
      weir_verbose (self->request.url, "%s from byte %" G_GINT64_FORMAT "%s: %s %s",
                    command->list_command != NULL ? command->list_command
                    : wants_body                  ? "RETR"
                                                  : "SIZE",
                    command->offset, command->security != WEIR_FTP_PLAIN ? ", asking for TLS" : "",
                    end.code == CURLE_OK ? "done" : "failed", end.refusal);
      next = choose_next_security (command->security, &end);
      if (next == command->security || self->replied || is_cancelled (self))
        break;
      command->security = next;
    }

  if (end.needs_pasv)
    weir_verbose (self->request.url,
                  "the port of EPSV cannot be reached, so PASV is used from now on");
  self->manner.skips_epsv |= end.needs_pasv;
  if (end.code == CURLE_OK || self->replied)
    {
      self->manner.security = command->security;
      self->manner.has_served = TRUE;
    }
  return end;
}

/* Only the closing reply shows whether a listing is whole, so that reply follows the lines. The
 * lines of a listing that broke off still name files. */
static void
close_listing (WeirFtpFetch *self, const WeirFtpEnd *end)
{
  g_autofree char *closing = end->code == CURLE_OK || end->refusal[0] != '\0'
                                 ? g_strdup (end->closing)
                                 : g_strdup_printf ("426 %s\n", end->detail);

  write_body ("", 1, self);
  write_body (closing, strlen (closing), self);
}

static WeirFtpEnd
list_folder (WeirFtpFetch *self)
{
  for (guint i = self->manner.list_command;; i++)
    {
      WeirFtpEnd end;

      self->command.list_command = list_commands[i];
      end = run (self, TRUE);

      /* libcurl takes a folder that could not be read for an empty folder. */
      if (end.code == CURLE_OK && end.refusal[0] != '\0' &&
          strcasestr (end.refusal, "no files") == NULL)
        return (WeirFtpEnd){ .code = CURLE_FTP_COULDNT_RETR_FILE,
                             .detail = end.detail,
                             .refusal = end.refusal };
      if (end.code == CURLE_OK || self->replied)
        {
          self->manner.list_command = i;
          close_listing (self, &end);
          return (WeirFtpEnd){ .code = CURLE_OK };
        }
      if (end.code != CURLE_FTP_COULDNT_RETR_FILE || end.refusal[0] != '5' ||
          i + 1 == G_N_ELEMENTS (list_commands))
        return end;
    }
}

static gboolean
is_version (WeirFtpFetch *self, const char *validator)
{
  g_autofree char *found = dup_validator (weir_ftp_connection_get_size (self->connection),
                                          weir_ftp_connection_get_time (self->connection));

  return g_strcmp0 (found, validator) == 0;
}

/* The listing stands in for the server's answer to SIZE, and to MDTM if it gave an exact time.
 * Nothing is passed on unless exactly that many bytes come. Returns FALSE if the file must be
 * fetched in the usual way. */
static gboolean
fetch_small_file (WeirFtpFetch *self, WeirFtpEnd *end)
{
  g_autoptr (GByteArray) held = g_byte_array_new ();

  self->held = held;
  self->command.skips_size = TRUE;
  self->command.skips_time = self->request.listed_time > 0;
  *end = run (self, TRUE);
  if (end->code == CURLE_OK && held->len == self->request.listed_size)
    {
      reply (self);
      weir_ftp_pipe_write (self->pipe, (const char *) held->data, held->len);
      self->has_listed_size = TRUE;
    }
  self->held = NULL;
  self->command.skips_size = self->command.skips_time = FALSE;
  return self->replied || (end->code != CURLE_OK && (held->len == 0 || is_cancelled (self)));
}

static WeirFtpEnd
fetch_file (WeirFtpFetch *self)
{
  WeirFtpEnd end;

  if (self->request.wants == WEIR_WANT_FILE && self->request.offset == 0 &&
      self->request.listed_size > 0 && self->request.listed_size <= SMALL_FILE &&
      fetch_small_file (self, &end))
    return end;

  if (self->request.offset > 0)
    {
      end = run (self, FALSE);
      if (end.code == CURLE_OK && is_version (self, self->request.validator))
        self->command.offset = self->request.offset;
      else if (end.code != CURLE_OK && end.code != CURLE_FTP_COULDNT_USE_REST)
        return end;
    }

  end = run (self, self->request.wants == WEIR_WANT_FILE);
  if (end.code != CURLE_FTP_COULDNT_USE_REST || self->command.offset == 0)
    return end;

  self->command.offset = 0;
  return run (self, TRUE);
}

/* FTP cannot ask for one version of a file, so the size and the time are checked again wherever
 * the file may well have changed. libcurl stops reading at the size that SIZE gave, so only the
 * second look shows that such a file was still growing. */
static gboolean
needs_second_look (const WeirFtpFetch *self)
{
  gboolean is_recent = self->time > g_get_real_time () / G_USEC_PER_SEC - RECENT_SECONDS;

  return self->command.offset > 0 || (is_recent && !self->has_listed_size) ||
         (self->began != 0 && g_get_monotonic_time () - self->began >= LONG_TRANSFER);
}

GError *
weir_ftp_fetch_log_in (WeirFtpFetch *self, guint *status)
{
  const WeirUrl *url = self->command.url;
  WeirUrl top = *url;
  WeirFtpEnd end;

  top.path = (char *) "/";
  top.query = NULL;
  self->command.url = &top;
  end = run (self, FALSE);
  self->command.url = url;
  return end.code != CURLE_OK ? weir_ftp_failure_explain (&end, status) : NULL;
}

GError *
weir_ftp_fetch_run (WeirFtpFetch *self, guint *status)
{
  WeirFtpEnd end =
      self->request.wants == WEIR_WANT_LISTING ? list_folder (self) : fetch_file (self);
  g_autofree char *version = NULL;

  if (end.code != CURLE_OK)
    return weir_ftp_failure_explain (&end, status);
  if (!self->replied)
    reply (self);

  version = dup_validator (self->size, self->time);
  if (self->request.wants != WEIR_WANT_FILE || version == NULL || !needs_second_look (self))
    return NULL;

  self->command.offset = 0;
  end = run (self, FALSE);
  if (end.code != CURLE_OK && end.code != CURLE_FTP_COULDNT_USE_REST)
    return weir_ftp_failure_explain (&end, status);
  return is_version (self, version)
             ? NULL
             : g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                    _ ("the file changed on the server while it was fetched"));
}
