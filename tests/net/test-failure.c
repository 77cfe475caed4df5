#include "weir-error.h"
#include "weir-http-failure.h"

static void
assert_failure (GError *taken, WeirError kind, const char *words)
{
  g_autoptr (GError) error = taken;

  g_assert_error (error, WEIR_ERROR, (int) kind);
  g_assert_cmpstr (error->message, ==, words);
}

static GError *
fail_to_connect (GQuark domain, int code, GTlsCertificateFlags flaws)
{
  g_autoptr (GError) cause = g_error_new_literal (domain, code, "Detail");

  return weir_http_failure_to_connect (cause, flaws);
}

static void
test_statuses (void)
{
  assert_failure (weir_http_failure_for_status (204), WEIR_ERROR_FAILED, "204 No Content");
  assert_failure (weir_http_failure_for_status (401), WEIR_ERROR_LOGIN, "401 Unauthorized");
  assert_failure (weir_http_failure_for_status (404), WEIR_ERROR_FAILED, "404 Not Found");
  assert_failure (weir_http_failure_for_status (408), WEIR_ERROR_TEMPORARY, "408 Request Timeout");
  assert_failure (weir_http_failure_for_status (429), WEIR_ERROR_REFUSED, "429 Too Many Requests");
  assert_failure (weir_http_failure_for_status (502), WEIR_ERROR_TEMPORARY, "502 Bad Gateway");
  assert_failure (weir_http_failure_for_status (503), WEIR_ERROR_REFUSED,
                  "503 Service Unavailable");
  assert_failure (weir_http_failure_for_status (599), WEIR_ERROR_TEMPORARY, "599 Unknown Error");
}

static void
test_tunnels (void)
{
  assert_failure (weir_http_failure_for_tunnel (401), WEIR_ERROR_FAILED,
                  "the proxy answered 401 Unauthorized");
  assert_failure (weir_http_failure_for_tunnel (503), WEIR_ERROR_UNREACHABLE,
                  "the proxy answered 503 Service Unavailable");
}

static void
test_connecting (void)
{
  assert_failure (fail_to_connect (G_IO_ERROR, G_IO_ERROR_HOST_UNREACHABLE, 0),
                  WEIR_ERROR_UNREACHABLE, "no route to the host");
  assert_failure (fail_to_connect (G_IO_ERROR, G_IO_ERROR_FAILED, 0), WEIR_ERROR_UNREACHABLE,
                  "could not connect (Detail)");
  assert_failure (fail_to_connect (G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE, 0),
                  WEIR_ERROR_CERTIFICATE, "certificate not valid");
  assert_failure (fail_to_connect (G_TLS_ERROR, G_TLS_ERROR_BAD_CERTIFICATE,
                                   G_TLS_CERTIFICATE_UNKNOWN_CA | G_TLS_CERTIFICATE_EXPIRED),
                  WEIR_ERROR_CERTIFICATE, "certificate expired");
}

static void
test_in_transit (void)
{
  g_autoptr (GError) reset = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED, "X");
  g_autoptr (GError) other = g_error_new_literal (G_TLS_ERROR, G_TLS_ERROR_MISC, "Detail");

  assert_failure (weir_http_failure_in_transit (reset), WEIR_ERROR_TEMPORARY,
                  "the connection was dropped");
  assert_failure (weir_http_failure_in_transit (other), WEIR_ERROR_TEMPORARY,
                  "the connection failed (Detail)");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/failure/statuses", test_statuses);
  g_test_add_func ("/failure/tunnels", test_tunnels);
  g_test_add_func ("/failure/connecting", test_connecting);
  g_test_add_func ("/failure/in-transit", test_in_transit);
  return g_test_run ();
}
