#include "weir-error.h"
#include "weir-netrc.h"

typedef struct
{
  const char *name;
  const char *text;
  const char *login; /* For https://data.example/, as "user:password". */
} Case;

static const Case cases[] = {
  { "one-line", "machine data.example login ann password pw", "ann:pw" },
  { "any-layout", "\r\n\tMACHINE  Data.Example\r\n Password pw\r\n account x\r\n login\r\nann\r\n",
    "ann:pw" },
  { "first-wins", "machine data.example login a password 1 machine data.example login b", "a:1" },
  { "other-host", "machine example login a password 1 machine www.data.example login b", NULL },
  { "comments", "# machine data.example login a\nmachine data.example login b # login c\n", "b:" },
  { "title", "My logins\nmachine data.example login ann password pw", "ann:pw" },
  { "hash-in-password", "machine data.example login ann password #p#w", "ann:#p#w" },
  { "keyword-as-value", "machine data.example login default password machine", "default:machine" },
  { "quoted", "machine data.example login \"a b\" password \"p \\\"w\\\\ \\d\"",
    "a b:p \"w\\ \\d" },
  { "lone-quote", "machine data.example password \"pw\nlogin a\"b", "a\"b:\"pw" },
  { "macro",
    "macdef init\r\nmachine data.example login a\r\n \r\nmachine data.example login b password 2",
    "b:2" },
  { "unended-macro", "machine data.example login a macdef x\nlogin b", "a:" },
  { "default-is-last", "default login a password 1 machine data.example login b password 2",
    "b:2" },
  { "default", "machine other login a password 1\ndefault login b password 2", "b:2" },
  { "with-port", "machine data.example:80 login a machine data.example:443 login b", "b:" },
  { "as-url", "machine http://data.example login a machine https://data.example/x login b", "b:" },
  { "cut-short", "machine data.example login", NULL },
  { "empty", "\n# nothing yet\n", NULL },
};

static char *
dup_login (const char *text, const char *user, gboolean or_default)
{
  g_autoptr (WeirUrl) url = weir_url_parse ("https://data.example/", NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirNetrc) netrc = weir_netrc_parse (text, &error);
  const WeirNetrcEntry *entry;

  g_assert_no_error (error);
  entry = weir_netrc_find (netrc, url, user, or_default);
  return entry != NULL ? g_strconcat (entry->user, ":", entry->password, NULL) : NULL;
}

static void
test_case (gconstpointer data)
{
  const Case *example = data;
  g_autofree char *login = dup_login (example->text, NULL, TRUE);

  g_assert_cmpstr (login, ==, example->login);
}

static void
test_narrowing (void)
{
  const char *text = "machine data.example login a password 1 default login b password 2";
  g_autofree char *with_default = dup_login (text, "b", TRUE);
  g_autofree char *without_default = dup_login (text, "b", FALSE);

  g_assert_cmpstr (with_default, ==, "b:2");
  g_assert_null (without_default);
}

static void
test_not_a_netrc (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (weir_netrc_parse ("login ann password pw", &error));
  g_assert_error (error, WEIR_ERROR, WEIR_ERROR_FAILED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/netrc/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/netrc/narrowing", test_narrowing);
  g_test_add_func ("/netrc/not-a-netrc", test_not_a_netrc);
  return g_test_run ();
}
