#include "config.h"

#include "weir-http-failure.h"

#include <glib/gi18n-lib.h>
#include <libsoup/soup.h>

#include "weir-error.h"

#define STATUS_TOO_EARLY 425
#define STATUS_TOO_MANY_REQUESTS 429

typedef struct
{
  GQuark (*domain) (void);
  int code;
  WeirError kind;
  const char *words; /* (unowned) */
} Cause;

static const Cause connect_causes[] = {
  { g_resolver_error_quark, G_RESOLVER_ERROR_NOT_FOUND, WEIR_ERROR_NO_HOST, N_ ("no such host") },
  { g_resolver_error_quark, G_RESOLVER_ERROR_TEMPORARY_FAILURE, WEIR_ERROR_UNREACHABLE,
    N_ ("the host's name could not be looked up; check the network") },
  { g_io_error_quark, G_IO_ERROR_CONNECTION_REFUSED, WEIR_ERROR_UNREACHABLE,
    N_ ("connection refused") },
  { g_io_error_quark, G_IO_ERROR_HOST_UNREACHABLE, WEIR_ERROR_UNREACHABLE,
    N_ ("no route to the host") },
  { g_io_error_quark, G_IO_ERROR_NETWORK_UNREACHABLE, WEIR_ERROR_UNREACHABLE,
    N_ ("the network is unreachable") },
  { g_io_error_quark, G_IO_ERROR_TIMED_OUT, WEIR_ERROR_UNREACHABLE,
    N_ ("the host did not answer") },
  { g_io_error_quark, G_IO_ERROR_CONNECTION_CLOSED, WEIR_ERROR_UNREACHABLE,
    N_ ("the connection was dropped while it was being set up") },
  { g_io_error_quark, G_IO_ERROR_TOO_MANY_OPEN_FILES, WEIR_ERROR_TEMPORARY,
    N_ ("too many open files; download fewer at once") },
  { g_io_error_quark, G_IO_ERROR_PROXY_AUTH_FAILED, WEIR_ERROR_FAILED,
    N_ ("the proxy turned down the login") },
  { g_io_error_quark, G_IO_ERROR_PROXY_NEED_AUTH, WEIR_ERROR_FAILED,
    N_ ("the proxy needs a login") },
  /* GnuTLS reports a drop during the handshake like this too, so it is worth
     another try. */
  { g_tls_error_quark, G_TLS_ERROR_NOT_TLS, WEIR_ERROR_UNREACHABLE,
    N_ ("no secure connection could be made; the server may not offer https on this port") },
};

static const Cause transit_causes[] = {
  { soup_session_error_quark, SOUP_SESSION_ERROR_PARSING, WEIR_ERROR_TEMPORARY,
    N_ ("the reply was cut short or is not HTTP") },
  { soup_session_error_quark, SOUP_SESSION_ERROR_ENCODING, WEIR_ERROR_FAILED,
    N_ ("the reply has an invalid Content-Length or Transfer-Encoding") },
  { g_io_error_quark, G_IO_ERROR_PARTIAL_INPUT, WEIR_ERROR_TEMPORARY,
    N_ ("the connection closed without a usable reply") },
  { g_io_error_quark, G_IO_ERROR_CONNECTION_CLOSED, WEIR_ERROR_TEMPORARY,
    N_ ("the connection was dropped") },
  { g_tls_error_quark, G_TLS_ERROR_CERTIFICATE_REQUIRED, WEIR_ERROR_FAILED,
    N_ ("the server wants a client certificate, which is not supported") },
};

/* The flaw that is most worth knowing comes first. Trusting a CA does not mend the flaws listed
 * above that one. */
static const struct
{
  GTlsCertificateFlags flaw;
  const char *words; /* (unowned) */
} certificate_flaws[] = {
  { G_TLS_CERTIFICATE_REVOKED, N_ ("certificate revoked") },
  { G_TLS_CERTIFICATE_EXPIRED, N_ ("certificate expired") },
  { G_TLS_CERTIFICATE_NOT_ACTIVATED,
    N_ ("certificate not valid yet; check this computer's clock") },
  { G_TLS_CERTIFICATE_BAD_IDENTITY, N_ ("certificate is for another host name") },
  { G_TLS_CERTIFICATE_UNKNOWN_CA,
    N_ ("certificate not trusted; if you know who issued it, give their CA certificate") },
  { G_TLS_CERTIFICATE_INSECURE, N_ ("certificate uses an insecure algorithm") },
};

/* libsoup has no phrase for these statuses, or an outdated phrase. */
static const struct
{
  guint status;
  const char *phrase; /* (unowned) */
} phrases[] = {
  { 413, "Content Too Large" },
  { 414, "URI Too Long" },
  { 416, "Range Not Satisfiable" },
  { 421, "Misdirected Request" },
  { 425, "Too Early" },
  { 426, "Upgrade Required" },
  { 428, "Precondition Required" },
  { 429, "Too Many Requests" },
  { 431, "Request Header Fields Too Large" },
  { 451, "Unavailable For Legal Reasons" },
  { 508, "Loop Detected" },
  { 509, "Bandwidth Limit Exceeded" },
  { 511, "Network Authentication Required" },
};

static GError *
look_up (const Cause *causes, gsize n_causes, const GError *cause)
{
  for (gsize i = 0; i < n_causes; i++)
    if (g_error_matches (cause, causes[i].domain (), causes[i].code))
      return g_error_new_literal (WEIR_ERROR, causes[i].kind, _ (causes[i].words));
  return NULL;
}

static const char *
describe_flaws (GTlsCertificateFlags flaws)
{
  for (gsize i = 0; i < G_N_ELEMENTS (certificate_flaws); i++)
    if (flaws & certificate_flaws[i].flaw)
      return _ (certificate_flaws[i].words);
  return _ ("certificate not valid");
}

GError *
weir_http_failure_to_connect (const GError *cause, GTlsCertificateFlags flaws)
{
  GError *known;

  if (flaws != 0 || g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE))
    return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_CERTIFICATE, describe_flaws (flaws));

  known = look_up (connect_causes, G_N_ELEMENTS (connect_causes), cause);
  if (known != NULL)
    return known;
  return g_error_new (WEIR_ERROR, WEIR_ERROR_UNREACHABLE,
                      cause->domain == G_TLS_ERROR ? _ ("no secure connection could be made (%s)")
                                                   : _ ("could not connect (%s)"),
                      cause->message);
}

GError *
weir_http_failure_in_transit (const GError *cause)
{
  GError *known = look_up (transit_causes, G_N_ELEMENTS (transit_causes), cause);

  if (known != NULL)
    return known;
  return g_error_new (WEIR_ERROR, WEIR_ERROR_TEMPORARY, _ ("the connection failed (%s)"),
                      cause->message);
}

static WeirError
classify (guint status)
{
  switch (status)
    {
    case SOUP_STATUS_UNAUTHORIZED:
      return WEIR_ERROR_LOGIN;
    case SOUP_STATUS_FORBIDDEN:
      return WEIR_ERROR_FORBIDDEN;
    case STATUS_TOO_MANY_REQUESTS:
    case SOUP_STATUS_SERVICE_UNAVAILABLE:
      return WEIR_ERROR_REFUSED;
    case SOUP_STATUS_REQUEST_TIMEOUT:
    case SOUP_STATUS_MISDIRECTED_REQUEST:
    case STATUS_TOO_EARLY:
      return WEIR_ERROR_TEMPORARY;
    default:
      return SOUP_STATUS_IS_SERVER_ERROR (status) ? WEIR_ERROR_TEMPORARY : WEIR_ERROR_FAILED;
    }
}

gboolean
weir_http_failure_is_refusal (guint status)
{
  return classify (status) == WEIR_ERROR_REFUSED;
}

GError *
weir_http_failure_for_status (guint status)
{
  const char *phrase = soup_status_get_phrase (status);

  for (gsize i = 0; i < G_N_ELEMENTS (phrases); i++)
    if (phrases[i].status == status)
      phrase = phrases[i].phrase;
  return g_error_new (WEIR_ERROR, classify (status), "%u %s", status, phrase);
}

GError *
weir_http_failure_for_tunnel (guint status)
{
  g_autoptr (GError) answer = weir_http_failure_for_status (status);
  gboolean lasting = answer->code != WEIR_ERROR_TEMPORARY && answer->code != WEIR_ERROR_REFUSED;

  return g_error_new (WEIR_ERROR, lasting ? WEIR_ERROR_FAILED : WEIR_ERROR_UNREACHABLE,
                      _ ("the proxy answered %s"), answer->message);
}
