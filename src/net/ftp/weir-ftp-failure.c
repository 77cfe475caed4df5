#include "config.h"

#include "weir-ftp-failure.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"

static gboolean
says (const WeirFtpEnd *end, const char *pattern)
{
  return g_regex_match_simple (pattern, end->refusal, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* ProFTPD answers one user too many with the same 530 as a wrong password. */
static gboolean
is_too_many (const WeirFtpEnd *end)
{
  return says (
             end,
             "^(421|530).*(too many|maximum|limit|try (again )?later|more than|already connected)") ||
         (end->has_served && says (end, "^530"));
}

gboolean
weir_ftp_failure_may_want_tls (const WeirFtpEnd *end)
{
  return !is_too_many (end) &&
         (end->code == CURLE_LOGIN_DENIED || says (end, "^(52[12]|534)|TLS|SSL|encrypt|secure"));
}

static WeirError
classify_refusal (const WeirFtpEnd *end, guint *status)
{
  if (is_too_many (end))
    *status = 429;
  else if (end->refusal[0] == '4')
    *status = 500;
  else if (end->code == CURLE_LOGIN_DENIED)
    *status = 401;
  else if (!says (end, "^55"))
    *status = 400;
  else
    *status = says (end, "denied|permi") ? 403 : 404;

  if (*status == 429 || *status == 500)
    return *status == 429 ? WEIR_ERROR_REFUSED : WEIR_ERROR_TEMPORARY;
  return *status == 401 ? WEIR_ERROR_LOGIN : WEIR_ERROR_FAILED;
}

GError *
weir_ftp_failure_explain (const WeirFtpEnd *end, guint *status)
{
  *status = 0;
  switch (end->code)
    {
    case CURLE_COULDNT_RESOLVE_HOST:
      return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_NO_HOST, end->detail);
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_COULDNT_CONNECT:
      return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_UNREACHABLE, end->detail);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_CERTIFICATE,
                          _ ("the server’s certificate is not trusted: %s"), end->detail);
    case CURLE_URL_MALFORMAT:
    case CURLE_USE_SSL_FAILED:
      return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED, end->detail);
    default:
      if (end->refusal[0] == '\0')
        return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY, end->detail);
      return g_error_new_literal (WEIR_ERROR, classify_refusal (end, status), end->refusal);
    }
}
