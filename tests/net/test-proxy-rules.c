#include "weir-proxy.h"

#define DIRECT "direct://"
#define PROXY "http://proxy:3128"

static const struct
{
  const char *environment; /* Joined by bars. */
  const char *route;       /* For https://www.data.example; NULL if the desktop decides. */
} cases[] = {
  { "no_proxy=other", NULL },
  { "https_proxy=|HTTPS_PROXY=other:1", NULL },
  { "http_proxy=" PROXY, DIRECT },
  { "https_proxy=proxy:3128|HTTPS_PROXY=other:1|all_proxy=other:2", PROXY },
  { "https_proxy=proxy", "http://proxy:1080" },
  { "https_proxy=https://a:b@proxy/", "https://a:b@proxy:443" },
  { "ALL_PROXY=socks5h://proxy:1080", "socks5://proxy:1080" },
  { "https_proxy=" PROXY "|no_proxy=*", DIRECT },
  { "https_proxy=" PROXY "|no_proxy=,a, data.example", DIRECT },
  { "https_proxy=" PROXY "|NO_PROXY=.Data.Example", DIRECT },
  { "https_proxy=" PROXY "|no_proxy=*.data.example", DIRECT },
  { "https_proxy=" PROXY "|no_proxy=ata.example,10.0.0.0/8", PROXY },
};

static void
test_routes (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) environment = g_strsplit (cases[i].environment, "|", -1);
      g_autoptr (GError) error = NULL;
      g_autoptr (GProxyResolver) proxies = weir_proxy_new_from_environment (environment, &error);
      g_auto (GStrv) routes = NULL;

      g_test_message ("%s", cases[i].environment);
      if (proxies != NULL)
        routes = g_proxy_resolver_lookup (proxies, "https://www.data.example", NULL, &error);
      g_assert_no_error (error);
      g_assert_cmpstr (routes != NULL ? routes[0] : NULL, ==, cases[i].route);
    }
}

static void
test_an_unusable_one_is_not_gone_around (void)
{
  g_auto (GStrv) environment = g_strsplit ("all_proxy=http://proxy:port", "|", -1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GProxyResolver) proxies = weir_proxy_new_from_environment (environment, &error);

  g_assert_nonnull (error);
  g_assert_true (weir_proxy_is_used (proxies, "http://data.example"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/proxy/routes", test_routes);
  g_test_add_func ("/proxy/unusable", test_an_unusable_one_is_not_gone_around);
  return g_test_run ();
}
