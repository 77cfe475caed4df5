#pragma once

#include "weir-ftp-connection.h"
#include "weir-ftp-pipe.h"

G_BEGIN_DECLS

/* What has been learnt about a server, for one login. */
typedef struct
{
  WeirFtpSecurity security;
  guint list_command;
  gboolean has_served;
} WeirFtpManner;

/* One link being fetched, on a thread. Every pointer is borrowed. */
typedef struct
{
  WeirFtpConnection *connection;
  WeirFtpPipe *pipe;
  WeirRequest request;
  WeirFtpCommand command; /* With the server and the login filled in. */
  WeirFtpManner manner;

  /* Its own, and zero at first. */
  gboolean replied;
  gint64 size;
  gint64 time;
} WeirFtpFetch;

/* Only that. It fails as the next does. */
GError *weir_ftp_fetch_log_in (WeirFtpFetch *self, guint *status);

/* Blocks until the body has gone into the pipe. After a failure, @status is as from
 * weir_ftp_failure_explain(). */
GError *weir_ftp_fetch_run (WeirFtpFetch *self, guint *status);

G_END_DECLS
