#pragma once

#include <curl/curl.h>
#include <glib.h>

G_BEGIN_DECLS

/* A WeirFtpEnd says how a command has ended. */
typedef struct
{
  CURLcode code;
  const char *detail; /* (unowned) This is libcurl's message. */
  /* (unowned) This is the server's last line if that began with 4 or 5. Otherwise it is empty. */
  const char *refusal;
  const char *closing; /* (unowned) The server has said these lines since the transfer began. */
  gboolean needs_pasv; /* EPSV was answered, but only PASV led to a transfer. */
  gboolean has_served; /* This login has been let in before. */
} WeirFtpEnd;

/* Returns whether the server might accept the same command over TLS. */
gboolean weir_ftp_failure_may_want_tls (const WeirFtpEnd *end);

/* Returns the failure as a WEIR_ERROR. @status is set to the HTTP status that means the same, or to
 * 0 if the server has not answered. */
GError *weir_ftp_failure_explain (const WeirFtpEnd *end, guint *status);

G_END_DECLS
