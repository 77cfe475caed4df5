/* What the command cannot reach or show. The rest is in the Python tests beside this file. */

#include "weir-http-transport.h"

#include <libsoup/soup.h>

#include "fake-network.h"
#include "weir-error.h"

#define RIGHT_LOGIN "Basic YW5uOnJpZ2h0"         /* ann:right */
#define OTHER_LOGIN "Basic YW5vbnltb3VzOm90aGVy" /* anonymous:other */

typedef struct
{
  SoupServer *server;
  int port;
  char *origin;
  GHashTable *sockets; /* Those that a request has come on. */
  guint logins_seen;
  char *key_seen;
  char *cookie_seen;

  WeirOptions *options;
  WeirTransport *transport;
  WeirOptions *applied;
  GCancellable *cancellable;
  GAsyncResult *result;
  GString *requests; /* A line for each request that the server got. */
} Fixture;

static void
copy_header (gpointer name, gpointer value, gpointer headers)
{
  soup_message_headers_replace (headers, name, value);
}

/* Guards /private, redirects /away, and answers with the headers that the query names. */
static void
on_request (SoupServer *server,
            SoupServerMessage *message,
            const char *path,
            GHashTable *query,
            gpointer user_data)
{
  Fixture *fixture = user_data;
  SoupMessageHeaders *headers = soup_server_message_get_request_headers (message);
  const char *login = soup_message_headers_get_one (headers, "Authorization");
  const char *depth = soup_message_headers_get_one (headers, "Depth");
  gboolean allowed = !g_str_has_suffix (path, "/private") ||
                     g_strcmp0 (login, strstr (path, "/B/") ? OTHER_LOGIN : RIGHT_LOGIN) == 0;

  g_hash_table_add (fixture->sockets, g_object_ref (soup_server_message_get_socket (message)));
  g_string_append_printf (fixture->requests, "%s %s body=%d depth=%s login=%s\n",
                          soup_server_message_get_method (message), path,
                          (int) soup_server_message_get_request_body (message)->length,
                          depth != NULL ? depth : "none", login != NULL ? login : "none");
  if (g_ascii_isdigit (path[1]))
    {
      soup_server_message_set_redirect (message, (guint) g_ascii_strtoull (path + 1, NULL, 10),
                                        "/end");
      soup_message_body_truncate (soup_server_message_get_response_body (message));
      return;
    }
  fixture->logins_seen += login != NULL;
  g_free (fixture->cookie_seen);
  fixture->cookie_seen = g_strdup (soup_message_headers_get_one (headers, "Cookie"));
  g_free (fixture->key_seen);
  fixture->key_seen = g_strdup (soup_message_headers_get_one (headers, "X-Key"));

  soup_server_message_set_status (message, allowed ? SOUP_STATUS_OK : SOUP_STATUS_UNAUTHORIZED,
                                  NULL);
  if (g_str_has_prefix (path, "/bucket/") && (login == NULL || strstr (login, "=right/") == NULL))
    {
      const char *text = login == NULL ? "<Code>AccessDenied<" : "<Code>InvalidAccessKeyId<";

      soup_server_message_set_status (message, SOUP_STATUS_FORBIDDEN, NULL);
      soup_server_message_set_response (message, "application/xml", SOUP_MEMORY_STATIC, text,
                                        strlen (text));
      copy_header ("X-Amz-Request-Id", "1", soup_server_message_get_response_headers (message));
    }
  if (g_str_equal (path, "/chunked"))
    {
      soup_message_headers_set_encoding (soup_server_message_get_response_headers (message),
                                         SOUP_ENCODING_CHUNKED);
      soup_message_body_complete (soup_server_message_get_response_body (message));
    }
  if (g_str_equal (path, "/away"))
    soup_server_message_set_redirect (message, SOUP_STATUS_FOUND, "http://flaky.test/");
  if (query != NULL)
    g_hash_table_foreach (query, copy_header, soup_server_message_get_response_headers (message));
}

static gboolean
try_to_configure (Fixture *fixture, GError **error)
{
  WeirTransportInterface *iface = WEIR_TRANSPORT_GET_IFACE (fixture->transport);

  iface->set_access (fixture->transport,
                     iface->load_access (NULL, fixture->options, fixture->applied, error));
  g_clear_pointer (&fixture->applied, weir_options_free);
  fixture->applied = weir_options_copy (fixture->options);
  return *error == NULL;
}

static void
rest (Fixture *fixture)
{
  WEIR_TRANSPORT_GET_IFACE (fixture->transport)->rest (fixture->transport);
  g_clear_pointer (&fixture->applied, weir_options_free);
}

static void
set_password (Fixture *fixture, const char *password)
{
  WEIR_TRANSPORT_GET_IFACE (fixture->transport)
      ->set_login (fixture->transport,
                   &(WeirSignIn){ .origin = fixture->origin, .user = "ann", .password = password });
}

static void
reply_free (WeirReplyFacts *facts)
{
  weir_reply_facts_clear (facts);
  g_free (facts);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirReplyFacts, reply_free)

static void
configure (Fixture *fixture)
{
  g_autoptr (GError) error = NULL;

  try_to_configure (fixture, &error);
  g_assert_no_error (error);
}

static void
set_up (Fixture *fixture, gconstpointer data)
{
  g_autoslist (GUri) uris = NULL;

  fixture->server = soup_server_new (NULL, NULL);
  soup_server_add_handler (fixture->server, NULL, on_request, fixture, NULL);
  g_assert_true (soup_server_listen_local (fixture->server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  uris = soup_server_get_uris (fixture->server);
  fixture->port = g_uri_get_port (uris->data);
  fixture->origin = g_strdup_printf ("http://127.0.0.1:%d", fixture->port);
  fixture->sockets = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);

  fixture->requests = g_string_new (NULL);
  fixture->options = weir_options_new ();
  fixture->transport = weir_http_transport_new ();
  fixture->cancellable = g_cancellable_new ();
  configure (fixture);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_object_unref (fixture->transport);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  soup_server_disconnect (fixture->server);
  g_object_unref (fixture->server);
  g_object_unref (fixture->cancellable);
  g_hash_table_unref (fixture->sockets);
  weir_options_free (fixture->options);
  g_clear_pointer (&fixture->applied, weir_options_free);
  g_string_free (fixture->requests, TRUE);
  g_free (fixture->origin);
  g_free (fixture->cookie_seen);
  g_free (fixture->key_seen);
}

static void
on_sent (GObject *transport, GAsyncResult *result, gpointer user_data)
{
  ((Fixture *) user_data)->result = g_object_ref (result);
}

static void
start (Fixture *fixture, const char *host, const char *target, gboolean mirror)
{
  g_autofree char *url = g_strdup_printf ("http://%s:%d%s", host, fixture->port, target);
  WeirRequest request = { .url = url,
                          .provenance.named_by = mirror ? WEIR_NAMED_BY_PAGE : WEIR_NAMED_BY_USER };

  weir_transport_open_async (fixture->transport, &request, fixture->cancellable, on_sent, fixture);
  g_assert_null (fixture->result);
}

static WeirReplyFacts *
finish (Fixture *fixture, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeirBody) body = NULL;
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;
  guint8 byte;

  while (fixture->result == NULL)
    g_main_context_iteration (NULL, TRUE);
  result = g_steal_pointer (&fixture->result);
  body = weir_transport_open_finish (fixture->transport, result, &facts, error);
  if (body == NULL)
    return NULL;
  g_assert_cmpint (body->read (body, &byte, 1, NULL), ==, 0);
  return g_memdup2 (&facts, sizeof facts);
}

static WeirReplyFacts *
fetch (Fixture *fixture, const char *host, const char *target)
{
  g_autoptr (GError) error = NULL;
  WeirReplyFacts *reply;

  start (fixture, host, target, FALSE);
  reply = finish (fixture, &error);
  g_assert_no_error (error);
  return reply;
}

static gboolean
is_let_in (Fixture *fixture)
{
  g_autoptr (WeirReplyFacts) reply = fetch (fixture, "127.0.0.1", "/private");
  gboolean let_in = reply->failure == NULL;

  g_assert_cmpstr (reply->login_origin, ==, let_in ? NULL : fixture->origin);
  return let_in;
}

/* It signs the first hop only, with that hop's method. */
static GStrv
sign (const WeirRequest *hop)
{
  g_autofree char *line = g_strconcat ("Authorization: ", hop->method, NULL);

  return g_str_has_suffix (hop->url, "/end") ? NULL : g_strdupv ((char *[]){ line, NULL });
}

static void
test_method_headers_and_body (Fixture *fixture, gconstpointer data)
{
  static const struct
  {
    const char *method;
    guint redirect;
    const char *second_request;
  } cases[] = {
    { "PROPFIND", 301, "PROPFIND /end body=4" },
    { "PROPFIND", 303, "GET /end body=0" },
    { "POST", 302, "GET /end body=0" },
    { "POST", 307, "POST /end body=4" },
  };
  g_autoptr (GBytes) body = g_bytes_new_static ("body", 4);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *url = g_strdup_printf ("%s/%u", fixture->origin, cases[i].redirect);
      g_autofree char *expected = g_strdup_printf (
          "%s /%u body=4 depth=1 login=%s\n%s depth=1 login=none\n", cases[i].method,
          cases[i].redirect, cases[i].method, cases[i].second_request);
      WeirRequest request = { .url = url,
                              .method = cases[i].method,
                              .headers = (const char *[]){ "Depth: 1", NULL },
                              .body = body,
                              .sign = sign };
      g_autoptr (WeirReplyFacts) reply = NULL;

      g_string_truncate (fixture->requests, 0);
      weir_transport_open_async (fixture->transport, &request, fixture->cancellable, on_sent,
                                 fixture);
      reply = finish (fixture, NULL);
      g_assert_no_error (reply->failure);
      g_assert_cmpstr (fixture->requests->str, ==, expected);
    }
}

static void
test_given_logins (Fixture *fixture, gconstpointer data)
{
  g_assert_false (is_let_in (fixture));

  set_password (fixture, "wrong");
  g_assert_false (is_let_in (fixture));
  g_assert_false (is_let_in (fixture));
  g_assert_cmpuint (fixture->logins_seen, ==, 1);

  set_password (fixture, "wrong");
  g_assert_false (is_let_in (fixture));
  rest (fixture);
  g_assert_false (is_let_in (fixture));
  g_assert_cmpuint (fixture->logins_seen, ==, 2);

  set_password (fixture, "right");
  g_assert_true (is_let_in (fixture));
  reply_free (fetch (fixture, "other.test", "/private"));
  g_assert_cmpuint (fixture->logins_seen, ==, 3);
  rest (fixture);
  g_assert_true (is_let_in (fixture));
}

static void
sign_in (Fixture *fixture, WeirSignIn answer)
{
  answer.origin = fixture->origin;
  WEIR_TRANSPORT_GET_IFACE (fixture->transport)->set_login (fixture->transport, &answer);
}

static void
set_session (Fixture *fixture, const char *lines)
{
  g_auto (GStrv) headers = g_strsplit (lines, "|", -1);

  sign_in (fixture,
           (WeirSignIn){ .kind = WEIR_SIGN_IN_SESSION, .headers = (const char *const *) headers });
}

/* Returns the kind of sign-in that the reply asks for, or -1. */
static int
get_wanted_kind (Fixture *fixture, const char *host, const char *target)
{
  g_autoptr (WeirReplyFacts) reply = fetch (fixture, host, target);

  g_assert_cmpstr (reply->login_origin, ==, reply->failure != NULL ? fixture->origin : NULL);
  return reply->failure != NULL ? (int) reply->login_kind : -1;
}

static void
test_sessions (Fixture *fixture, gconstpointer data)
{
  g_autofree char *away = g_strdup_printf ("/away?Location=http://other.test:%d/", fixture->port);

  fixture->options->headers = g_strsplit ("X-Key: option", "|", -1);
  configure (fixture);
  reply_free (fetch (fixture, "127.0.0.1", "/?Set-Cookie=id%3Dguest"));
  set_session (fixture, "X-Key: typed|Cookie: a=1; id=ann|Bad: line\r\nbreak|no colon");
  reply_free (fetch (fixture, "127.0.0.1", "/?Set-Cookie=id%3Drenewed"));
  g_assert_cmpstr (fixture->key_seen, ==, "typed");
  g_assert_cmpstr (fixture->cookie_seen, ==, "a=1; id=ann");
  reply_free (fetch (fixture, "127.0.0.1", "/"));
  g_assert_cmpstr (fixture->cookie_seen, ==, "a=1; id=renewed");

  reply_free (fetch (fixture, "127.0.0.1", away));
  g_assert_null (fixture->key_seen);
  g_assert_null (fixture->cookie_seen);

  set_session (fixture, "Cookie: id=bob");
  reply_free (fetch (fixture, "127.0.0.1", "/"));
  g_assert_cmpstr (fixture->key_seen, ==, "option");
  g_assert_cmpstr (fixture->cookie_seen, ==, "id=bob");
}

static void
test_kinds_of_sign_in (Fixture *fixture, gconstpointer data)
{
  static const struct
  {
    const char *session;
    const char *target;
    int kind;
  } cases[] = {
    { NULL, "/private", WEIR_SIGN_IN_PASSWORD },
    { NULL, "/private?WWW-Authenticate=Bearer", WEIR_SIGN_IN_SESSION },
    { NULL, "/public.php/dav/files/A/private?WWW-Authenticate=DummyBasic", WEIR_SIGN_IN_SECRET },
    { "Cookie: id=old", "/private", WEIR_SIGN_IN_SESSION },
    { "Cookie: id=old", "/private?WWW-Authenticate=Basic", WEIR_SIGN_IN_PASSWORD },
    { "Authorization: " RIGHT_LOGIN, "/private", -1 },
    { "Authorization: Bearer old", "/private?WWW-Authenticate=Basic", WEIR_SIGN_IN_SESSION },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      if (cases[i].session != NULL)
        set_session (fixture, cases[i].session);
      g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", cases[i].target), ==, cases[i].kind);
    }

  fixture->options->headers = g_strsplit ("Authorization: Bearer option", "|", -1);
  configure (fixture);
  set_password (fixture, "right");
  g_assert_true (is_let_in (fixture));
}

static void
test_each_share_keeps_its_password (Fixture *fixture, gconstpointer data)
{
  const char *first = "/public.php/dav/files/A/private";
  const char *second = "/public.php/dav/files/B/private?WWW-Authenticate=DummyBasic";

  sign_in (fixture, (WeirSignIn){ .kind = WEIR_SIGN_IN_SECRET, .password = "right" });
  g_assert_cmpint (get_wanted_kind (fixture, "ann@127.0.0.1", first), ==, -1);
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", second), ==, WEIR_SIGN_IN_SECRET);
  sign_in (fixture, (WeirSignIn){ .kind = WEIR_SIGN_IN_SECRET, .password = "other" });
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", second), ==, -1);
  g_assert_cmpint (get_wanted_kind (fixture, "ann@127.0.0.1", first), ==, -1);
  reply_free (fetch (fixture, "other.test", second));
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", "/private"), ==, WEIR_SIGN_IN_PASSWORD);
  g_assert_cmpuint (fixture->logins_seen, ==, 4);
}

static void
test_typed_keys (Fixture *fixture, gconstpointer data)
{
  WeirSignIn keys = { .kind = WEIR_SIGN_IN_KEYS, .user = "wrong", .password = "secret" };

  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", "/bucket/a"), ==, WEIR_SIGN_IN_KEYS);
  sign_in (fixture, keys);
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", "/bucket/a"), ==, WEIR_SIGN_IN_KEYS);
  keys.user = "right";
  sign_in (fixture, keys);
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", "/bucket/a"), ==, -1);
  reply_free (fetch (fixture, "other.test", "/bucket/a"));
  g_assert_cmpint (get_wanted_kind (fixture, "127.0.0.1", "/public/a"), ==, -1);
  g_assert_cmpuint (fixture->logins_seen, ==, 2);
}

/* The fake network would lead even Amazon's host to this machine. */
static void
test_a_typed_endpoint_takes_the_requests (Fixture *fixture, gconstpointer data)
{
  WeirSignIn keys = { .kind = WEIR_SIGN_IN_KEYS,
                      .origin = "https://bucket.s3.amazonaws.com",
                      .password = "secret",
                      .endpoint = fixture->origin };
  WeirRequest request = { .url = "https://bucket.s3.amazonaws.com/a?b" };
  g_autofree char *moved = g_strconcat (fixture->origin, "/bucket/a?b", NULL);

  for (gboolean is_right = FALSE; is_right <= TRUE; is_right++)
    {
      g_autoptr (WeirReplyFacts) reply = NULL;

      keys.user = is_right ? "right" : "wrong";
      WEIR_TRANSPORT_GET_IFACE (fixture->transport)->set_login (fixture->transport, &keys);
      weir_transport_open_async (fixture->transport, &request, fixture->cancellable, on_sent,
                                 fixture);
      reply = finish (fixture, NULL);
      g_assert_cmpstr (reply->final_url, ==, moved);
      g_assert_cmpstr (reply->login_origin, ==, is_right ? NULL : keys.origin);
      g_assert_cmpuint (reply->status, ==, is_right ? SOUP_STATUS_OK : SOUP_STATUS_FORBIDDEN);
    }
}

static void
test_files_are_read_again_after_a_rest (Fixture *fixture, gconstpointer data)
{
  g_autofree char *netrc = g_build_filename (g_get_home_dir (), ".netrc", NULL);

  g_mkdir_with_parents (g_get_home_dir (), 0700);
  g_assert_true (g_file_set_contents (netrc,
                                      "\xef\xbb\xbf"
                                      "default login ann password right",
                                      -1, NULL));
  configure (fixture);
  g_assert_false (is_let_in (fixture));

  rest (fixture);
  configure (fixture);
  g_assert_true (is_let_in (fixture));
}

static void
test_one_bad_option_spares_the_others (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  fixture->options->cookie_file = g_strdup ("/dev/zero");
  fixture->options->headers = g_strsplit ("no colon|X-Key: 1", "|", -1);
  g_assert_false (try_to_configure (fixture, &error));
  g_assert_true (g_str_has_suffix (error->message, "16 MiB"));

  reply_free (fetch (fixture, "127.0.0.1", "/"));
  g_assert_cmpstr (fixture->key_seen, ==, "1");
}

static void
test_mirrors_get_no_headers (Fixture *fixture, gconstpointer data)
{
  fixture->options->headers = g_strsplit ("X-Key: 1", "|", -1);
  configure (fixture);
  start (fixture, "127.0.0.1", "/", TRUE);
  reply_free (finish (fixture, NULL));
  g_assert_null (fixture->key_seen);
}

static void
test_retry_after (Fixture *fixture, gconstpointer data)
{
  const struct
  {
    const char *target;
    gint64 wait;
  } cases[] = {
    { "/", -1 },
    { "/?Retry-After=soon", -1 },
    { "/?Retry-After=-5", -1 },
    { "/?Retry-After=120", 120 * G_TIME_SPAN_SECOND },
    { "/?Retry-After=99999999999999999999999", G_MAXINT32 * G_TIME_SPAN_SECOND },
    { "/?Retry-After=Tue,+05+Mar+2019+12:00:30+GMT", 0 },
    { "/?Retry-After=Tue,+05+Mar+2019+12:00:30+GMT&Date=Tue,+05+Mar+2019+12:00:00+GMT",
      30 * G_TIME_SPAN_SECOND },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeirReplyFacts) reply = fetch (fixture, "127.0.0.1", cases[i].target);

      g_assert_cmpint (reply->retry_after, ==, cases[i].wait);
    }
}

static void
test_failed_look_ups (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) missing = NULL;
  g_autoptr (GError) flaky = NULL;

  start (fixture, "missing.test", "/", FALSE);
  g_assert_null (finish (fixture, &missing));
  g_assert_error (missing, WEIR_ERROR, WEIR_ERROR_NO_HOST);
  g_assert_cmpstr (missing->message, ==, "no such host");

  start (fixture, "flaky.test", "/", FALSE);
  g_assert_null (finish (fixture, &flaky));
  g_assert_error (flaky, WEIR_ERROR, WEIR_ERROR_UNREACHABLE);
}

static void
test_a_dead_target_is_not_the_hosts_fault (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  start (fixture, "127.0.0.1", "/away", FALSE);
  g_assert_null (finish (fixture, &error));
  g_assert_error (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY);
  g_assert_true (g_str_has_prefix (error->message, "redirected to http://flaky.test: "));
}

static void
test_cancel_during_a_look_up (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  start (fixture, "silent.test", "/", FALSE);
  while (!fake_network_is_waiting ())
    g_main_context_iteration (NULL, TRUE);
  g_cancellable_cancel (fixture->cancellable);
  g_assert_null (finish (fixture, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_loopback_skips_the_desktops_proxy (Fixture *fixture, gconstpointer data)
{
  guint before = fake_network_count_proxy_lookups ();

  reply_free (fetch (fixture, "127.0.0.1", "/"));
  g_assert_cmpuint (fake_network_count_proxy_lookups (), ==, before);
  reply_free (fetch (fixture, "far_away.test", "/"));
  g_assert_cmpuint (fake_network_count_proxy_lookups (), ==, before + 1);
}

/* The connections whose other end the client has not closed. */
static guint
count_connections (Fixture *fixture)
{
  g_autoptr (GList) sockets = g_hash_table_get_keys (fixture->sockets);
  guint count = 0;

  for (GList *item = sockets; item != NULL; item = item->next)
    count +=
        !g_socket_is_closed (item->data) && g_socket_condition_check (item->data, G_IO_IN) == 0;
  return count;
}

static void
test_idle_connections_are_bounded (Fixture *fixture, gconstpointer data)
{
  for (guint i = 0; i < 100; i++)
    {
      g_autofree char *host = g_strdup_printf ("host%u.test", i);

      reply_free (fetch (fixture, host, "/"));
      reply_free (fetch (fixture, "favourite.test", "/"));
    }
  g_assert_cmpuint (g_hash_table_size (fixture->sockets), ==, 101);
  g_assert_cmpuint (count_connections (fixture), >, 0);
  while (count_connections (fixture) > 40)
    g_main_context_iteration (NULL, TRUE);

  rest (fixture);
  while (count_connections (fixture) > 0)
    g_main_context_iteration (NULL, TRUE);
}

/* The linker sends Weir's look beneath libsoup's streams here. */
static GInputStream *unexpected_stream;

/* NOLINTBEGIN(*-reserved-identifier, cert-dcl*) */
GInputStream *__real_g_filter_input_stream_get_base_stream (GFilterInputStream *stream);
GInputStream *__wrap_g_filter_input_stream_get_base_stream (GFilterInputStream *stream);

GInputStream *
__wrap_g_filter_input_stream_get_base_stream (GFilterInputStream *stream)
{
  return unexpected_stream != NULL ? unexpected_stream
                                   : __real_g_filter_input_stream_get_base_stream (stream);
}
/* NOLINTEND(*-reserved-identifier, cert-dcl*) */

static void
test_a_changed_libsoup_is_an_error (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  unexpected_stream = g_memory_input_stream_new ();
  reply_free (fetch (fixture, "127.0.0.1", "/"));
  start (fixture, "127.0.0.1", "/chunked", FALSE);
  g_assert_null (finish (fixture, &error));
  g_assert_nonnull (strstr (error->message, "libsoup"));
  g_clear_object (&unexpected_stream);
}

static void
add (const char *name, void (*test) (Fixture *, gconstpointer))
{
  g_autofree char *path = g_strconcat ("/http-transport/", name, NULL);

  g_test_add (path, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) variables = g_listenv ();

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  weir_http_transport_prepare_process ();
  fake_network_install ();
  for (GStrv name = variables; *name != NULL; name++)
    if (g_str_has_prefix (*name, "AWS_"))
      g_unsetenv (*name);

  add ("method-headers-and-body", test_method_headers_and_body);
  add ("given-logins", test_given_logins);
  add ("sessions", test_sessions);
  add ("typed-keys", test_typed_keys);
  add ("typed-endpoint", test_a_typed_endpoint_takes_the_requests);
  add ("kinds-of-sign-in", test_kinds_of_sign_in);
  add ("shares", test_each_share_keeps_its_password);
  add ("files-are-read-again", test_files_are_read_again_after_a_rest);
  add ("one-bad-option", test_one_bad_option_spares_the_others);
  add ("mirrors", test_mirrors_get_no_headers);
  add ("retry-after", test_retry_after);
  add ("failed-look-ups", test_failed_look_ups);
  add ("dead-target", test_a_dead_target_is_not_the_hosts_fault);
  add ("cancel-during-a-look-up", test_cancel_during_a_look_up);
  add ("changed-libsoup", test_a_changed_libsoup_is_an_error);
  add ("loopback", test_loopback_skips_the_desktops_proxy);
  add ("idle-connections", test_idle_connections_are_bounded);
  return g_test_run ();
}
