#pragma once

#include <curl/curl.h>
#include <glib.h>

G_BEGIN_DECLS

/* How a command has ended. */
typedef struct
{
  CURLcode code;
  const char *detail;  /* libcurl's words. */
  const char *refusal; /* The server's last line, if that began with 4 or 5; else empty. */
  gboolean has_served; /* This login has been let in before. */
} WeirFtpEnd;

/* Whether the same might be let through over TLS. */
gboolean weir_ftp_failure_may_want_tls (const WeirFtpEnd *end);

/* A WEIR_ERROR. @status is set to the HTTP status that means the same, or 0 if the server has not
 * answered. */
GError *weir_ftp_failure_explain (const WeirFtpEnd *end, guint *status);

G_END_DECLS
