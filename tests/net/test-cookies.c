#include "weir-cookies.h"
#include "weir-error.h"

#define SITE "http://data.example/"

static const struct
{
  const char *text;
  const char *url;
  const char *header;
} cases[] = {
  { "data.example\tFALSE\t/\tFALSE\t0\ta\t1", SITE, "a=1" },
  { "Title\r\n\r\n#HttpOnly_Data.Example\tfalse\t/\tfalse\t\ta\t1\r\n", SITE, "a=1" },
  { "  data.example   FALSE  /  FALSE  0  a  1 2", SITE, "a=1 2" },
  { "data.example\tFALSE\t/\tFALSE\t0\ta", SITE, "a=" },
  { "data.example\tFALSE\t/\tFALSE\t0\ta\t\"x=y, z\"", SITE, "a=\"x=y, z\"" },
  { "# data.example\tFALSE\t/\tFALSE\t0\ta\t1", SITE, NULL },
  { "data.example:8080\tFALSE\t/\tFALSE\t0\ta\t1", "http://data.example:8080/", "a=1" },

  { "data.example\tFALSE\t/\tFALSE\t0\ta\t1", "http://www.data.example/", NULL },
  { "data.example\tTRUE\t/\tFALSE\t0\ta\t1", "http://www.data.example/", "a=1" },
  { ".data.example\tTRUE\t/\tFALSE\t0\ta\t1", SITE, "a=1" },
  { ".data.example\tTRUE\t/\tFALSE\t0\ta\t1", "http://metadata.example/", NULL },
  { "data.example\tFALSE\t/in\tFALSE\t0\ta\t1", SITE "in/file", "a=1" },
  { "data.example\tFALSE\t/in\tFALSE\t0\ta\t1", SITE "inside", NULL },
  { "data.example\tFALSE\t/\tTRUE\t0\ta\t1", SITE, NULL },
  { "data.example\tFALSE\t/\tTRUE\t0\t__Host-a\t1", "https://data.example/", "__Host-a=1" },

  { "data.example\tFALSE\t/\tFALSE\t1000\ta\t1", SITE, NULL },
  { "data.example\tFALSE\t/\tFALSE\t99999999999.5\ta\t1", SITE, "a=1" },
  { "data.example\tFALSE\t/\tFALSE\t13400000000000000\ta\t1", SITE, "a=1" },
};

static void
test_what_is_sent (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (SoupCookieJar) jar = weir_cookies_parse (cases[i].text, &error);
      g_autoptr (SoupMessage) message = soup_message_new (SOUP_METHOD_GET, cases[i].url);
      SoupMessageHeaders *headers = soup_message_get_request_headers (message);

      g_test_message ("Case %zu", i);
      g_assert_no_error (error);
      weir_cookies_send (jar, NULL, message);
      g_assert_cmpstr (soup_message_headers_get_one (headers, "Cookie"), ==, cases[i].header);
    }
}

static void
test_other_formats (void)
{
  const char *const texts[] = { "a=1; b=2; c=3; d=4; e=5; f=6; g=7", "[{\"name\": \"a\"}]" };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (weir_cookies_parse (texts[i], &error));
      g_assert_error (error, WEIR_ERROR, WEIR_ERROR_FAILED);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/cookies/what-is-sent", test_what_is_sent);
  g_test_add_func ("/cookies/other-formats", test_other_formats);
  return g_test_run ();
}
