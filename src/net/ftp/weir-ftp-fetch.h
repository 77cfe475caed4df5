#pragma once

#include "weir-ftp-connection.h"
#include "weir-ftp-pipe.h"

G_BEGIN_DECLS

/* A WeirFtpManner holds what has been learnt about a server, for one login. */
typedef struct
{
  WeirFtpSecurity security;
  guint list_command;
  gboolean skips_epsv;
  gboolean has_served;
} WeirFtpManner;

/* A WeirFtpFetch is one link that is being fetched, on a thread. */
typedef struct
{
  WeirFtpConnection *connection; /* (unowned) */
  WeirFtpPipe *pipe;             /* (unowned) */
  WeirRequest request;
  WeirFtpCommand command; /* The caller fills in the server and the login. */
  WeirFtpManner manner;

  /* The remaining members are private, and start as zero. */
  gboolean replied;
  gint64 began;             /* The first bytes came at this monotonic time. */
  gboolean has_listed_size; /* The whole file came, and had the size that was listed. */
  GByteArray *held; /* (unowned) (nullable) The body goes here, and not yet into the pipe. */
  gint64 size;
  gint64 time;
} WeirFtpFetch;

/* Logs in and fetches nothing. A failure is reported as in weir_ftp_fetch_run(). */
GError *weir_ftp_fetch_log_in (WeirFtpFetch *self, guint *status);

/* Blocks until the body has gone into the pipe. After a failure, @status is set as in
 * weir_ftp_failure_explain(). */
GError *weir_ftp_fetch_run (WeirFtpFetch *self, guint *status);

G_END_DECLS
