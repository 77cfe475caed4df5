/* Usage: stock-gio CA-FILE HOST:PORT. Exits 0 if plain GIO accepts the server, 1 if it refuses. */

#include <gio/gio.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  g_autoptr (GSocketClient) client = g_socket_client_new ();
  g_autoptr (GSocketConnectable) server = NULL;
  g_autoptr (GSocketConnection) connection = NULL;
  g_autoptr (GTlsDatabase) database = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (argc, ==, 3);
  database = g_tls_file_database_new (argv[1], NULL);
  server = g_network_address_parse (argv[2], 0, NULL);
  g_tls_backend_set_default_database (g_tls_backend_get_default (), database);
  g_socket_client_set_enable_proxy (client, FALSE);
  g_socket_client_set_tls (client, TRUE);
  connection = g_socket_client_connect (client, server, NULL, &error);
  if (connection == NULL)
    g_printerr ("%s\n", error->message);
  /* OpenSSL cleans up at exit, and crashes if the thread of the handshake is ending just then. */
  _exit (connection != NULL ? 0 : error->domain == G_TLS_ERROR ? 1 : 2);
}
