#include "weir-demo.h"

#include <libsoup/soup.h>

#include "weir-samples.h"

#define TICK_MS 25
/* After a delay longer than this, the server does not catch up, because that would show as a
 * burst. */
#define LONGEST_TICK (250 * G_TIME_SPAN_MILLISECOND)

/* Once the server's thread has started, other threads may use only the URLs and the context. */
struct _WeirDemo
{
  GPtrArray *samples; /* (owned) */
  /* The first samples have URLs in @urls. The other samples are found through the tree. */
  guint n_listed;
  GStrv urls;            /* (owned) */
  GMainContext *context; /* (owned) */
  GMainLoop *loop;       /* (owned) */
  GThread *thread;       /* (owned) (nullable) */
  SoupServer *server;    /* (owned) */
  /* (unowned) The queue holds each Reply that has written all the bytes it was given. */
  GQueue hungry;
  /* (unowned) (nullable) The context owns the timer, which runs only while a reply is hungry. */
  GSource *ticker;
  gint64 last_tick;
};

/* A Reply is a body that is being sent. It frees itself when its message ends. */
typedef struct
{
  WeirDemo *demo;             /* (unowned) */
  SoupServerMessage *message; /* (owned) */
  GBytes *body;               /* (owned) */
  gsize sent;
} Reply;

static void
feed (Reply *reply, gsize allowance)
{
  SoupMessageBody *body = soup_server_message_get_response_body (reply->message);
  gsize left = g_bytes_get_size (reply->body) - reply->sent;
  g_autoptr (GBytes) piece =
      g_bytes_new_from_bytes (reply->body, reply->sent, MIN (left, allowance));

  reply->sent += g_bytes_get_size (piece);
  soup_message_body_append_bytes (body, piece);
  if (left <= allowance)
    soup_message_body_complete (body);
  soup_server_message_unpause (reply->message);
}

static gboolean
on_tick (gpointer user_data)
{
  WeirDemo *demo = user_data;
  gint64 now = g_get_monotonic_time ();
  gint64 elapsed = MIN (now - demo->last_tick, LONGEST_TICK);
  gsize speed;

  if (g_queue_is_empty (&demo->hungry))
    {
      demo->ticker = NULL;
      return G_SOURCE_REMOVE;
    }

  demo->last_tick = now;
  speed = MIN (WEIR_DEMO_CONNECTION_SPEED, WEIR_DEMO_SERVER_SPEED / demo->hungry.length);
  while (!g_queue_is_empty (&demo->hungry))
    feed (g_queue_pop_head (&demo->hungry), MAX (speed * elapsed / G_TIME_SPAN_SECOND, 1));
  return G_SOURCE_CONTINUE;
}

/* Queues @reply for more bytes. A client that has stopped reading causes no call, so it takes no
 * share of the speed. */
static void
on_wrote (Reply *reply)
{
  WeirDemo *demo = reply->demo;
  g_autoptr (GSource) ticker = NULL;

  if (reply->sent == g_bytes_get_size (reply->body))
    return;
  g_queue_push_tail (&demo->hungry, reply);
  if (demo->ticker != NULL)
    return;

  demo->last_tick = g_get_monotonic_time ();
  demo->ticker = ticker = g_timeout_source_new (TICK_MS);
  g_source_set_callback (ticker, on_tick, demo, NULL);
  g_source_attach (ticker, demo->context);
}

static void
reply_free (Reply *reply)
{
  g_queue_remove (&reply->demo->hungry, reply);
  g_signal_handlers_disconnect_by_data (reply->message, reply);
  g_object_unref (reply->message);
  g_bytes_unref (reply->body);
  g_free (reply);
}

static void
send_slowly (WeirDemo *demo, SoupServerMessage *message, GBytes *body)
{
  Reply *reply = g_new (Reply, 1);

  *reply = (Reply){ .demo = demo, .message = g_object_ref (message), .body = g_bytes_ref (body) };
  soup_message_body_set_accumulate (soup_server_message_get_response_body (message), FALSE);
  g_signal_connect_swapped (message, "wrote-headers", G_CALLBACK (on_wrote), reply);
  g_signal_connect_swapped (message, "wrote-chunk", G_CALLBACK (on_wrote), reply);
  g_signal_connect_swapped (message, "finished", G_CALLBACK (reply_free), reply);
  g_signal_connect_swapped (message, "disconnected", G_CALLBACK (reply_free), reply);
}

static const WeirSample *
find_sample (WeirDemo *demo, const char *path)
{
  for (guint i = 0; i < demo->samples->len; i++)
    {
      const WeirSample *sample = demo->samples->pdata[i];

      if (sample->kind != WEIR_SAMPLE_MISSING && g_str_equal (sample->path, path))
        return sample;
    }
  return NULL;
}

static GBytes *
choose_range (SoupServerMessage *message, GBytes *body)
{
  SoupMessageHeaders *asked = soup_server_message_get_request_headers (message);
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  goffset size = (goffset) g_bytes_get_size (body);
  SoupRange *ranges;
  SoupRange range;
  int n_ranges;

  soup_message_headers_replace (headers, "ETag", "\"1\"");
  if (!soup_message_headers_get_ranges (asked, size, &ranges, &n_ranges))
    return g_bytes_ref (body);

  range = ranges[0];
  soup_message_headers_free_ranges (asked, ranges);
  soup_server_message_set_status (message, SOUP_STATUS_PARTIAL_CONTENT, NULL);
  soup_message_headers_set_content_range (headers, range.start, range.end, size);
  return g_bytes_new_from_bytes (body, range.start, range.end + 1 - range.start);
}

static void
on_request (SoupServer *server,
            SoupServerMessage *message,
            const char *path,
            GHashTable *query,
            gpointer user_data)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  const WeirSample *sample = find_sample (user_data, path);
  g_autoptr (GBytes) body = NULL;

  soup_server_message_set_status (message, sample != NULL ? SOUP_STATUS_OK : SOUP_STATUS_NOT_FOUND,
                                  NULL);
  if (sample == NULL)
    return;

  body = sample->kind == WEIR_SAMPLE_IN_PIECES ? choose_range (message, sample->body)
                                               : g_bytes_ref (sample->body);
  soup_message_headers_replace (headers, "Content-Type", sample->content_type);
  if (sample->kind == WEIR_SAMPLE_NO_LENGTH)
    soup_message_headers_set_encoding (headers, SOUP_ENCODING_CHUNKED);
  else
    soup_message_headers_set_content_length (headers, g_bytes_get_size (body));
  if (sample->kind != WEIR_SAMPLE_STALLS)
    send_slowly (user_data, message, body);
}

static gpointer
serve (gpointer user_data)
{
  WeirDemo *demo = user_data;

  g_main_context_push_thread_default (demo->context);
  g_main_loop_run (demo->loop);
  soup_server_disconnect (demo->server);
  while (g_main_context_iteration (demo->context, FALSE))
    continue;
  g_main_context_pop_thread_default (demo->context);
  return NULL;
}

static gboolean
quit (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

static GStrv
list_urls (WeirDemo *demo)
{
  GSList *uris = soup_server_get_uris (demo->server);
  GStrv urls = g_new0 (char *, demo->n_listed + 1);

  for (guint i = 0; i < demo->n_listed; i++)
    {
      const WeirSample *sample = demo->samples->pdata[i];

      urls[i] =
          g_strdup_printf ("http://127.0.0.1:%d%s", g_uri_get_port (uris->data), sample->path);
    }
  g_slist_free_full (uris, (GDestroyNotify) g_uri_unref);
  return urls;
}

WeirDemo *
weir_demo_new (GError **error)
{
  g_autoptr (WeirDemo) demo = g_new0 (WeirDemo, 1);
  gboolean listening;

  demo->samples = weir_samples_new ();
  demo->n_listed = demo->samples->len;
  weir_samples_add_tree (demo->samples);
  demo->context = g_main_context_new ();
  demo->loop = g_main_loop_new (demo->context, FALSE);
  demo->server = soup_server_new (NULL, NULL);
  soup_server_add_handler (demo->server, NULL, on_request, demo, NULL);

  g_main_context_push_thread_default (demo->context);
  listening = soup_server_listen_local (demo->server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, error);
  g_main_context_pop_thread_default (demo->context);
  if (!listening)
    return NULL;

  demo->urls = list_urls (demo);
  demo->thread = g_thread_new ("weir-demo", serve, demo);
  return g_steal_pointer (&demo);
}

void
weir_demo_free (WeirDemo *demo)
{
  if (demo->thread != NULL)
    {
      /* The loop is stopped through a source, because a loop that has not started yet would miss a
       * direct call. */
      g_autoptr (GSource) source = g_idle_source_new ();

      g_source_set_priority (source, G_PRIORITY_HIGH);
      g_source_set_callback (source, quit, demo->loop, NULL);
      g_source_attach (source, demo->context);
      g_thread_join (demo->thread);
    }
  g_object_unref (demo->server);
  g_main_loop_unref (demo->loop);
  g_main_context_unref (demo->context);
  g_strfreev (demo->urls);
  g_ptr_array_unref (demo->samples);
  g_free (demo);
}

const char *const *
weir_demo_get_urls (WeirDemo *demo)
{
  return (const char *const *) demo->urls;
}

char *
weir_demo_dup_folder_url (WeirDemo *demo)
{
  return g_uri_resolve_relative (demo->urls[0], WEIR_SAMPLES_TREE, G_URI_FLAGS_NONE, NULL);
}
