/* A preview lists a zip that it has found, when the user opens that zip. */

#include <libsoup/soup.h>

#include "weir-engine.h"

#define PATIENCE_SECONDS 120
#define INDEX "<html><title>Index of /set</title><a href=../>../</a><a href=a.zip>a.zip</a></html>"

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

typedef struct
{
  GString *found;
  guint n_runs;
} Seen;

static gboolean
give_up (gpointer user_data)
{
  g_error ("The test waited in vain");
  return G_SOURCE_REMOVE;
}

static void
keep_result (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

/* libsoup answers a request for a range by itself. */
static void
serve (SoupServer *server,
       SoupServerMessage *message,
       const char *path,
       GHashTable *query,
       gpointer user_data)
{
  g_autofree char *file = g_test_build_filename (G_TEST_DIST, "fuzz/zip/python.zip", NULL);
  char *zip = NULL;
  gsize size = 0;

  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  if (g_str_has_suffix (path, ".zip") && g_file_get_contents (file, &zip, &size, NULL))
    soup_server_message_set_response (message, "application/zip", SOUP_MEMORY_TAKE, zip, size);
  else
    soup_server_message_set_response (message, "text/html", SOUP_MEMORY_STATIC, INDEX,
                                      sizeof INDEX - 1);
}

static void
on_events (Seen *seen, GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    {
      const WeirEvent *event = events->pdata[i];

      if (event->listed_path != NULL)
        g_string_append_printf (seen->found, "%s %" G_GINT64_FORMAT "; ", event->listed_path,
                                event->bytes);
    }
}

static void
on_finished (Seen *seen)
{
  seen->n_runs++;
}

static void
list (WeirEngine *engine, Seen *seen, const WeirImport *import)
{
  guint n_runs = seen->n_runs;

  g_string_truncate (seen->found, 0);
  weir_engine_import_async (engine, import, NULL, NULL, NULL);
  weir_engine_start (engine);
  WAIT_UNTIL (seen->n_runs > n_runs);
}

static void
test_opening (void)
{
  g_autoptr (SoupServer) server = soup_server_new (NULL, NULL);
  g_autoptr (WeirOptions) options = weir_options_new ();
  g_autoptr (GString) found = g_string_new (NULL);
  g_autoptr (GAsyncResult) opened = NULL;
  g_autoptr (GAsyncResult) closed = NULL;
  g_autoptr (WeirEngine) engine = NULL;
  g_autoslist (GUri) uris = NULL;
  g_autofree char *address = NULL;
  const char *urls[2] = { NULL };
  Seen seen = { found };

  soup_server_add_handler (server, NULL, serve, NULL, NULL);
  g_assert_true (soup_server_listen_local (server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL));
  uris = soup_server_get_uris (server);
  address = g_strdup_printf ("http://127.0.0.1:%d/set/", g_uri_get_port (uris->data));
  urls[0] = address;

  options->no_proxy = TRUE;
  weir_engine_open_async (NULL, NULL, WEIR_ENGINE_PREVIEW, options, NULL, keep_result, &opened);
  WAIT_UNTIL (opened != NULL);
  engine = weir_engine_open_finish (opened, NULL);
  g_signal_connect_swapped (engine, "events", G_CALLBACK (on_events), &seen);
  g_signal_connect_swapped (engine, "finished", G_CALLBACK (on_finished), &seen);
  weir_engine_set_online (engine, TRUE);

  list (engine, &seen, &(WeirImport){ .urls = urls, .recursive = TRUE });
  g_assert_cmpstr (found->str, ==, "set/a.zip -1; ");
  list (engine, &seen, &(WeirImport){ .urls = urls, .zip_path = "set/a.zip" });
  g_assert_cmpstr (found->str, ==, "set/a/a.csv 40; set/a/sub/b.zip 3; ");

  weir_engine_close_async (engine, keep_result, &closed);
  WAIT_UNTIL (closed != NULL);
  g_assert_true (weir_engine_close_finish (engine, closed, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_timeout_add_seconds (PATIENCE_SECONDS, give_up, NULL);
  g_test_add_func ("/zip-preview/opening", test_opening);
  return g_test_run ();
}
