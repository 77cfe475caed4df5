#include "weir-error.h"
#include "weir-url.h"

static void
test_parse (void)
{
  static const struct
  {
    const char *text, *origin, *path, *query;
  } cases[] = {
    { "http://example.org", "http://example.org", "/", NULL },
    { "HTTPS://Example.ORG:443?x", "https://example.org", "/", "x" },
    { "http://h:8080/a/../%7e%2f%zz?s=%2B&amp;t#frag", "http://h:8080", "/a/../%7e%2f%zz",
      "s=%2B&amp;t" },
    { "http://[::1]:81/a b/é?q=a b", "http://[::1]:81", "/a%20b/%C3%A9", "q=a%20b" },
    { "http://[::1]/", "http://[::1]", "/", NULL },
    { "SFTP://ann@h/~/a", "sftp://h", "/~/a", NULL },
    { "sftp://h:22/", "sftp://h:22", "/", NULL },
    { "http://bücher.example:/x\r\nHost: y", "http://xn--bcher-kva.example", "/x%0D%0AHost:%20y",
      NULL },
    { "http://u:p@ss@h/a@b", "http://h", "/a@b", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeirUrl) url = weir_url_parse (cases[i].text, NULL);
      g_autofree char *origin = weir_url_dup_origin (url);

      g_assert_cmpstr (origin, ==, cases[i].origin);
      g_assert_cmpstr (url->path, ==, cases[i].path);
      g_assert_cmpstr (url->query, ==, cases[i].query);
    }
}

static void
test_login (void)
{
  g_autoptr (WeirUrl) url = weir_url_parse ("https://a%40b:100%@h/", NULL);

  g_assert_cmpstr (url->user, ==, "a@b");
  g_assert_cmpstr (url->password, ==, "100%");
}

static void
test_refused (void)
{
  g_autofree char *filler = g_strnfill (WEIR_MAX_URL_LENGTH, 'a');
  g_autofree char *too_long = g_strconcat ("http://h/", filler, NULL);
  const char *const cases[][2] = {
    { "rsync://h/a", "rsync://" }, { "s3://bucket/a", "s3://" }, { "h/a", "http://" },
    { "http:///a", "host" },       { "http://a b/", "host" },    { "http://[x]/", "host" },
    { "http://[/", "host" },       { "http://h:0/", "port" },    { "http://h:99999/", "port" },
    { too_long, "16 KiB" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (weir_url_parse (cases[i][0], &error));
      g_assert_error (error, WEIR_ERROR, WEIR_ERROR_FAILED);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

/* GLib follows RFC 3986 too, and leaves these alone because they have no escapes. */
static void
test_resolve_as_glib_does (void)
{
  static const char *const bases[] = { "http://h/a/b/c?q", "http://h:81/a/", "https://u@h/x" };
  static const char *const references[] = {
    "d",     "./d",    "d/", "/d", "//g/d", "?y",          "d?y/../z",      "#s",
    "",      ".",      "./", "..", "../d",  "../..",       "../../../../d", "/./d",
    "d/./e", "d/../e", "d.", ".d", "..d",   "https://g/x",
  };

  for (gsize b = 0; b < G_N_ELEMENTS (bases); b++)
    for (gsize r = 0; r < G_N_ELEMENTS (references); r++)
      {
        g_autofree char *ours = weir_url_resolve (bases[b], references[r]);
        g_autofree char *theirs =
            g_uri_resolve_relative (bases[b], references[r], G_URI_FLAGS_ENCODED, NULL);

        g_assert_cmpstr (ours, ==, theirs);
      }
}

static void
test_resolve_keeps_escapes (void)
{
  g_autofree char *url = weir_url_resolve ("http://h/%7ea/b", "100%/%2f?s=%2b");

  g_assert_cmpstr (url, ==, "http://h/%7ea/100%/%2f?s=%2b");
}

static void
test_redact (void)
{
  static const char *const cases[][3] = {
    { "http://u:secret@h/a:b@c", "http://u:***@h/a:b@c", "http://h/a:b@c" },
    { "http://u:se@cret@h", "http://u:***@h", "http://h" },
    { "http://u:s3c/r?t@h/a", "http://u:***@h/a", "http://h/a" },
    { "http://h:81/a@b", "http://h:81/a@b", "http://h:81/a@b" },
    { "http://h/c?sig=k&sr=c", "http://h/c?sig=***&sr=c", "http://h/c?sig=k&sr=c" },
    { "http://h/c?sig=k&sr=c#zip=a", "http://h/c?sig=***&sr=c#zip=a",
      "http://h/c?sig=k&sr=c#zip=a" },
    { "http://h/c?sr=d&sig=k#zip=a", "http://h/c?sr=d&sig=***#zip=a",
      "http://h/c?sr=d&sig=k#zip=a" },
    { "http://h/c?sig=k&sr=b#zip=a", "http://h/c?sig=k&sr=b#zip=a", "http://h/c?sig=k&sr=b#zip=a" },
    { "ftp://token@h/", "ftp://***@h/", "ftp://h/" },
    { "sftp://ann@h/a@b", "sftp://ann@h/a@b", "sftp://ann@h/a@b" },
    { "sftp://ann:s3c/ret@h/a", "sftp://ann:***@h/a", "sftp://ann@h/a" },
    { "sftp://ann:se@cret@h:22/", "sftp://ann:***@h:22/", "sftp://ann@h:22/" },
    { "sftp://:secret@h/", "sftp://:***@h/", "sftp://h/" },
    { "http://h/\033[2J", "http://h/\uFFFD[2J", "http://h/\033[2J" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *shown = weir_url_redact (cases[i][0]);
      g_autofree char *bare = weir_url_strip_login (cases[i][0]);

      g_assert_cmpstr (shown, ==, cases[i][1]);
      g_assert_cmpstr (bare, ==, cases[i][2]);
    }
}

/* Shards, queue file names and stored keys all rest on this number staying what it is. */
static void
test_hash_is_stable (void)
{
  g_assert_cmphex (weir_url_hash ("https://example.org/a.nc"), ==,
                   G_GUINT64_CONSTANT (0xd7b1875ac55895fa));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/url/parse", test_parse);
  g_test_add_func ("/url/login", test_login);
  g_test_add_func ("/url/refused", test_refused);
  g_test_add_func ("/url/resolve-as-glib-does", test_resolve_as_glib_does);
  g_test_add_func ("/url/resolve-keeps-escapes", test_resolve_keeps_escapes);
  g_test_add_func ("/url/redact", test_redact);
  g_test_add_func ("/url/hash-is-stable", test_hash_is_stable);
  return g_test_run ();
}
