#include "weir-ftp-connection.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

#define LONGEST_LINE 300
#define IMPLICIT_PORT 990
#define USUAL_PORT 21

/* A firewall often stays silent on the port for implicit TLS, while the usual port may still be
 * open. */
#define IMPLICIT_CONNECT_SECONDS 10L

/* A connection is asked for three times within this wait, so a lost packet or two do not count. */
#define EPSV_WAIT (4 * G_TIME_SPAN_SECOND)
#define LONGEST_CLOSING 4096

struct _WeirFtpConnection
{
  CURL *curl;                    /* (owned) */
  const WeirFtpCommand *command; /* (unowned) (nullable) */
  char detail[CURL_ERROR_SIZE];
  char refusal[LONGEST_LINE];
  gint64 size;
  GString *closing;   /* (owned) */
  gboolean has_begun; /* The server has begun the command's transfer. */
  gint64 epsv_time;   /* EPSV was answered at this time and nothing has been since, or else 0. */
  gboolean has_epsv;  /* The server has answered EPSV during the command. */
  gboolean has_pasv;

  GMutex lock;
  GArray *sockets; /* (owned) */
};

static int
on_socket (void *data, curl_socket_t fd, curlsocktype purpose)
{
  WeirFtpConnection *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_array_append_val (self->sockets, fd);
  return CURL_SOCKOPT_OK;
}

static int
close_socket (void *data, curl_socket_t fd)
{
  WeirFtpConnection *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = self->sockets->len; i > 0; i--)
    if (g_array_index (self->sockets, curl_socket_t, i - 1) == fd)
      g_array_remove_index_fast (self->sockets, i - 1);
  return close (fd);
}

/* Shuts the sockets down, because libcurl waits up to a minute for some replies without calling
 * back. */
void
weir_ftp_connection_cut (WeirFtpConnection *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->sockets->len; i++)
    shutdown (g_array_index (self->sockets, curl_socket_t, i), SHUT_RDWR);
}

/* libcurl turns to PASV when the port of EPSV refuses it, but waits for minutes when a firewall
 * drops the packets. Shutting the socket down makes the silence a refusal. IPv6 has no PASV. */
static void
give_up_epsv (WeirFtpConnection *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->sockets->len; i++)
    {
      curl_socket_t fd = g_array_index (self->sockets, curl_socket_t, i);
      struct sockaddr address = { 0 };

      if (getsockname (fd, &address, &(socklen_t){ sizeof address }) == 0 &&
          address.sa_family == AF_INET &&
          getpeername (fd, &address, &(socklen_t){ sizeof address }) != 0 && errno == ENOTCONN)
        shutdown (fd, SHUT_RDWR);
    }
  self->epsv_time = 0;
}

static void
follow_transfer (WeirFtpConnection *self, const char *line)
{
  self->has_epsv |= g_str_has_prefix (line, "229 ");
  self->has_pasv |= g_str_has_prefix (line, "227 ");
  self->epsv_time = g_str_has_prefix (line, "229 ") ? g_get_monotonic_time () : 0;

  if (g_str_has_prefix (line, "150 ") || g_str_has_prefix (line, "125 "))
    self->has_begun = TRUE;
  else if (self->has_begun)
    g_string_append_printf (self->closing, "%.*s\n", LONGEST_LINE, line);
  if (self->closing->len > LONGEST_CLOSING)
    g_string_erase (self->closing, 0, (gssize) strcspn (self->closing->str, "\n") + 1);
}

static size_t
on_line (char *line, size_t one, size_t length, void *data)
{
  WeirFtpConnection *self = data;
  g_autofree char *text = g_strchomp (g_strndup (line, length));

  follow_transfer (self, text);

  /* MDTM and SIZE are both answered with 213, but no file is large enough to have as many digits as
   * a date. */
  if (g_str_has_prefix (text, "213 ") &&
      strspn (text + 4, G_CSET_DIGITS) < strlen ("20200101120000"))
    self->size = g_ascii_strtoll (text + 4, NULL, 10);
  if (strspn (text, G_CSET_DIGITS) != 3 || g_str_has_prefix (text, "221"))
    return length;

  /* In a reply of several lines, the first line says the most. */
  if (text[0] != '4' && text[0] != '5')
    self->refusal[0] = '\0';
  else if (strncmp (self->refusal, text, 3) != 0 || self->refusal[3] != '-')
    g_strlcpy (self->refusal, text, sizeof self->refusal);
  return length;
}

static size_t
on_data (char *bytes, size_t one, size_t length, void *data)
{
  const WeirFtpCommand *command = ((WeirFtpConnection *) data)->command;

  return command->write == NULL || command->write (bytes, length, command->user_data) ? length : 0;
}

static int
on_progress (void *data, curl_off_t total, curl_off_t done, curl_off_t to_send, curl_off_t sent)
{
  WeirFtpConnection *self = data;

  if (self->epsv_time != 0 && g_get_monotonic_time () - self->epsv_time > EPSV_WAIT)
    give_up_epsv (self);
  return self->command == NULL || self->command->is_cancelled (self->command->user_data);
}

WeirFtpConnection *
weir_ftp_connection_new (void)
{
  WeirFtpConnection *self = g_new0 (WeirFtpConnection, 1);
  static gsize prepared;
  CURL *curl;

  if (g_once_init_enter (&prepared))
    {
      curl_global_init (CURL_GLOBAL_DEFAULT);
      g_once_init_leave (&prepared, TRUE);
    }

  g_mutex_init (&self->lock);
  self->sockets = g_array_new (FALSE, FALSE, sizeof (curl_socket_t));
  self->closing = g_string_new (NULL);
  self->curl = curl = curl_easy_init ();
  curl_easy_setopt (curl, CURLOPT_PROTOCOLS_STR, "ftp,ftps");
  curl_easy_setopt (curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt (curl, CURLOPT_QUICK_EXIT, 1L);
  curl_easy_setopt (curl, CURLOPT_MAXCONNECTS, 1L);
  curl_easy_setopt (curl, CURLOPT_TCP_KEEPALIVE, 1L);
  curl_easy_setopt (curl, CURLOPT_HTTPPROXYTUNNEL, 1L);
  curl_easy_setopt (curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt (curl, CURLOPT_FTPSSLAUTH, (long) CURLFTPAUTH_TLS);
  curl_easy_setopt (curl, CURLOPT_BUFFERSIZE, 128L << 10);
  curl_easy_setopt (curl, CURLOPT_ERRORBUFFER, self->detail);
  curl_easy_setopt (curl, CURLOPT_SOCKOPTFUNCTION, on_socket);
  curl_easy_setopt (curl, CURLOPT_SOCKOPTDATA, self);
  curl_easy_setopt (curl, CURLOPT_CLOSESOCKETFUNCTION, close_socket);
  curl_easy_setopt (curl, CURLOPT_CLOSESOCKETDATA, self);
  curl_easy_setopt (curl, CURLOPT_HEADERFUNCTION, on_line);
  curl_easy_setopt (curl, CURLOPT_HEADERDATA, self);
  curl_easy_setopt (curl, CURLOPT_WRITEFUNCTION, on_data);
  curl_easy_setopt (curl, CURLOPT_WRITEDATA, self);
  curl_easy_setopt (curl, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl_easy_setopt (curl, CURLOPT_XFERINFODATA, self);
  curl_easy_setopt (curl, CURLOPT_NOPROGRESS, 0L);
  return self;
}

void
weir_ftp_connection_free (WeirFtpConnection *self)
{
  weir_ftp_connection_cut (self);
  curl_easy_cleanup (self->curl);
  g_array_unref (self->sockets);
  g_string_free (self->closing, TRUE);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Escapes "?" because FTP has no query, and ";" because ";type=a" would have line ends changed. */
static char *
dup_url (const WeirFtpCommand *command)
{
  const WeirUrl *url = command->url;
  gboolean implicit = command->security == WEIR_FTP_TLS_IMPLICIT;
  gboolean ipv6 = strchr (url->host, ':') != NULL;
  int port = !implicit && url->port == IMPLICIT_PORT ? USUAL_PORT : url->port;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s://%s%s%s:%d%s%s%s", implicit ? "ftps" : "ftp", ipv6 ? "[" : "",
                   url->host, ipv6 ? "]" : "", port, url->path, url->query != NULL ? "?" : "",
                   url->query != NULL ? url->query : "");
  g_string_replace (text, "?", "%3F", 0);
  g_string_replace (text, ";", "%3B", 0);
  return g_string_free (text, FALSE);
}

WeirFtpEnd
weir_ftp_connection_run (WeirFtpConnection *self, const WeirFtpCommand *command)
{
  static const long levels[] = { CURLUSESSL_NONE, CURLUSESSL_TRY, CURLUSESSL_ALL, CURLUSESSL_ALL };
  g_autofree char *url = dup_url (command);
  CURL *curl = self->curl;
  CURLcode code;

  curl_easy_setopt (curl, CURLOPT_URL, url);
  curl_easy_setopt (curl, CURLOPT_USERNAME, command->user);
  curl_easy_setopt (curl, CURLOPT_PASSWORD, command->user != NULL ? command->password : NULL);
  curl_easy_setopt (curl, CURLOPT_USE_SSL, levels[command->security]);
  curl_easy_setopt (curl, CURLOPT_CONNECTTIMEOUT,
                    command->security == WEIR_FTP_TLS_IMPLICIT ? IMPLICIT_CONNECT_SECONDS : 0L);
  curl_easy_setopt (curl, CURLOPT_FTP_USE_EPSV, (long) !command->skips_epsv);
  curl_easy_setopt (curl, CURLOPT_CUSTOMREQUEST, command->list_command);
  /* A file is named by its path. A folder is entered, since LIST would take its name for a pattern,
   * and would list nothing without complaint if it were missing. */
  curl_easy_setopt (
      curl, CURLOPT_FTP_FILEMETHOD,
      (long) (g_str_has_suffix (url, "/") ? CURLFTPMETHOD_SINGLECWD : CURLFTPMETHOD_NOCWD));
  curl_easy_setopt (curl, CURLOPT_FILETIME, (long) !command->skips_time);
  curl_easy_setopt (curl, CURLOPT_IGNORE_CONTENT_LENGTH, (long) command->skips_size);
  curl_easy_setopt (curl, CURLOPT_NOBODY, (long) (command->write == NULL));
  curl_easy_setopt (curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t) command->offset);
  if (command->ca_file != NULL)
    {
      curl_easy_setopt (curl, CURLOPT_CAINFO, command->ca_file);
      curl_easy_setopt (curl, CURLOPT_CAPATH, NULL);
    }

  self->command = command;
  self->refusal[0] = '\0';
  self->size = -1;
  self->epsv_time = 0;
  self->has_begun = self->has_epsv = self->has_pasv = FALSE;
  g_string_truncate (self->closing, 0);
  code = curl_easy_perform (curl);
  self->command = NULL;
  return (WeirFtpEnd){ .code = code,
                       .detail = self->detail[0] != '\0' ? self->detail : curl_easy_strerror (code),
                       .refusal = self->refusal,
                       .closing = self->closing->str,
                       .needs_pasv = self->has_epsv && self->has_pasv && self->has_begun };
}

gint64
weir_ftp_connection_get_size (WeirFtpConnection *self)
{
  return self->size;
}

gint64
weir_ftp_connection_get_time (WeirFtpConnection *self)
{
  curl_off_t time = -1;

  curl_easy_getinfo (self->curl, CURLINFO_FILETIME_T, &time);
  return time;
}
