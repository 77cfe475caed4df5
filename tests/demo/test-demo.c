#include <libsoup/soup.h>

#include "weir-demo.h"
#include "weir-samples.h"

typedef struct
{
  WeirDemo *demo;
  GPtrArray *samples;
  SoupSession *session;
  guint pending;
  gsize received;
} Fixture;

typedef struct
{
  Fixture *fixture;
  const WeirSample *sample;
  SoupMessage *message;
} Fetch;

static void
set_up (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GProxyResolver) direct = g_simple_proxy_resolver_new (NULL, NULL);
  g_autoptr (GError) error = NULL;

  fixture->demo = weir_demo_new (&error);
  g_assert_no_error (error);
  fixture->samples = weir_samples_new ();
  fixture->session = soup_session_new_with_options ("max-conns", 64, "max-conns-per-host", 64,
                                                    "proxy-resolver", direct, NULL);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  weir_demo_free (fixture->demo);
  soup_session_abort (fixture->session);
  g_object_unref (fixture->session);
  g_ptr_array_unref (fixture->samples);
}

static guint
count_kind (GPtrArray *samples, WeirSampleKind kind, guint *last)
{
  guint count = 0;

  for (guint i = 0; i < samples->len; i++)
    if (((WeirSample *) samples->pdata[i])->kind == kind)
      {
        count++;
        *last = i;
      }
  return count;
}

static SoupMessage *
message_new (Fixture *fixture, guint index)
{
  return soup_message_new ("GET", weir_demo_get_urls (fixture->demo)[index]);
}

static GInputStream *
open_kind (Fixture *fixture, WeirSampleKind kind)
{
  guint index = 0;
  g_autoptr (SoupMessage) message = NULL;
  GInputStream *stream;

  count_kind (fixture->samples, kind, &index);
  message = message_new (fixture, index);
  stream = soup_session_send (fixture->session, message, NULL, NULL);
  g_assert_nonnull (stream);
  return stream;
}

/* Closing with a cancelled cancellable drops the connection instead of reading to the end. */
static void
hang_up (GInputStream *stream)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  g_input_stream_close (stream, cancellable, NULL);
  g_object_unref (stream);
}

static void
on_fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Fetch *fetch = user_data;
  g_autoptr (SoupMessage) message = fetch->message;
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) body =
      soup_session_send_and_read_finish (SOUP_SESSION (source), result, &error);
  SoupEncoding encoding =
      soup_message_headers_get_encoding (soup_message_get_response_headers (message));

  g_assert_no_error (error);
  g_assert_cmpuint (soup_message_get_status (message), ==,
                    fetch->sample->kind == WEIR_SAMPLE_MISSING ? 404 : 200);
  g_assert_cmpint (encoding == SOUP_ENCODING_CHUNKED, ==,
                   fetch->sample->kind == WEIR_SAMPLE_NO_LENGTH);
  g_assert_true (g_bytes_equal (body, fetch->sample->body));
  fetch->fixture->received += g_bytes_get_size (body);
  fetch->fixture->pending--;
}

/* Fetches the first @count samples at once, and returns the bytes a second. A busy machine can
 * only lower that, so the tests check it from above alone. */
static double
fetch_together (Fixture *fixture, guint count)
{
  g_autoptr (GTimer) timer = g_timer_new ();

  for (guint i = 0; i < count; i++)
    {
      Fetch fetch = { fixture, fixture->samples->pdata[i] };

      if (fetch.sample->kind == WEIR_SAMPLE_STALLS)
        continue;
      fetch.message = message_new (fixture, i);
      fixture->pending++;
      soup_session_send_and_read_async (fixture->session, fetch.message, G_PRIORITY_DEFAULT, NULL,
                                        on_fetched, g_memdup2 (&fetch, sizeof fetch));
    }
  while (fixture->pending > 0)
    g_main_context_iteration (NULL, TRUE);
  return (double) fixture->received / g_timer_elapsed (timer, NULL);
}

static void
test_samples (void)
{
  g_autoptr (GPtrArray) samples = weir_samples_new ();
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);
  gsize total = 0;
  guint last;

  g_assert_cmpuint (samples->len, ==, 60);
  g_assert_cmpuint (count_kind (samples, WEIR_SAMPLE_MISSING, &last), ==, 1);
  g_assert_cmpuint (count_kind (samples, WEIR_SAMPLE_STALLS, &last), ==, 1);
  g_assert_cmpuint (count_kind (samples, WEIR_SAMPLE_NO_LENGTH, &last), >, 1);
  for (guint i = 0; i < samples->len; i++)
    {
      const WeirSample *sample = samples->pdata[i];
      gsize size;
      const char *body = g_bytes_get_data (sample->body, &size);

      g_assert_true (g_hash_table_add (paths, sample->path));
      if (g_str_has_prefix (sample->content_type, "text/") && size > 0)
        g_assert_true (g_utf8_validate_len (body, size, NULL));
      total += size;
    }
  /* Long enough to try the spinner, and then Auto. */
  g_assert_cmpuint (total / WEIR_DEMO_CONNECTION_SPEED / WEIR_DEMO_JOBS, >, 60);
  g_assert_cmpuint (total / WEIR_DEMO_SERVER_SPEED, >, 25);
}

static void
test_server_speed (Fixture *fixture, gconstpointer data)
{
  g_assert_cmpfloat (fetch_together (fixture, 20), <=, WEIR_DEMO_SERVER_SPEED);
}

static void
test_connection_speed (Fixture *fixture, gconstpointer data)
{
  /* Three tiny replies and one large one. */
  g_assert_cmpfloat (fetch_together (fixture, 4), <=, 1.05 * WEIR_DEMO_CONNECTION_SPEED);
}

/* The scheduler's figures for the server's thread. They stand still only while it sleeps. */
static char *
dup_server_activity (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);

  for (const char *id = g_dir_read_name (tasks); id != NULL; id = g_dir_read_name (tasks))
    {
      g_autofree char *path = g_build_filename ("/proc/self/task", id, "status", NULL);
      g_autofree char *status = NULL;

      if (g_file_get_contents (path, &status, NULL, NULL) && strstr (status, "\tweir-demo\n"))
        return strstr (status, "(sleeping)") ? g_strdup (strstr (status, "voluntary_ctxt")) : NULL;
    }
  g_assert_not_reached ();
}

static gboolean
server_sleeps_for_a_while (void)
{
  g_autofree char *before = dup_server_activity ();
  g_autofree char *after = NULL;

  g_usleep (500 * G_TIME_SPAN_MILLISECOND);
  after = dup_server_activity ();
  return before != NULL && g_strcmp0 (before, after) == 0;
}

static void
test_idle (Fixture *fixture, gconstpointer data)
{
  GInputStream *stalled = open_kind (fixture, WEIR_SAMPLE_STALLS);
  g_autoptr (GError) error = NULL;
  char byte;

  hang_up (open_kind (fixture, WEIR_SAMPLE_NO_LENGTH));
  for (int tries = 0; !server_sleeps_for_a_while (); tries++)
    g_assert_cmpint (tries, <, 60);

  g_pollable_input_stream_read_nonblocking (G_POLLABLE_INPUT_STREAM (stalled), &byte, 1, NULL,
                                            &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
  hang_up (stalled);
}

static void
test_stop_midway (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GInputStream) stalled = open_kind (fixture, WEIR_SAMPLE_STALLS);
  g_autoptr (GInputStream) running = open_kind (fixture, WEIR_SAMPLE_NO_LENGTH);
  char byte;

  weir_demo_free (fixture->demo);
  g_assert_cmpint (g_input_stream_read (stalled, &byte, 1, NULL, NULL), <=, 0);
  fixture->demo = weir_demo_new (NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/demo/samples", test_samples);
  g_test_add ("/demo/all-files-within-server-speed", Fixture, NULL, set_up, test_server_speed,
              tear_down);
  g_test_add ("/demo/connection-speed", Fixture, NULL, set_up, test_connection_speed, tear_down);
  g_test_add ("/demo/sleeps-when-idle", Fixture, NULL, set_up, test_idle, tear_down);
  g_test_add ("/demo/stop-midway", Fixture, NULL, set_up, test_stop_midway, tear_down);
  return g_test_run ();
}
