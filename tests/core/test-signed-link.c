#include <string.h>

#include "weir-signed-link.h"

#define FILE_URL "https://data.test/a.nc"

static void
test_which_links_lead_to_one_file (void)
{
  static const struct
  {
    const char *first;
    const char *second;
    gboolean is_same;
  } cases[] = {
    { "https://ann:old@data.test/a.nc", "https://ann:new@data.test/a.nc", TRUE },
    { "https://ann:old@data.test/a.nc", FILE_URL "#part", TRUE },
    { FILE_URL "?X-Amz-Signature=1&X-Amz-Date=2", FILE_URL "?X-Amz-Signature=3", TRUE },
    { FILE_URL "?x-oss-signature=1&x-oss-date=2&x-oss-expires=3&x-oss-credential=4",
      FILE_URL "?x-oss-signature=5&x-oss-date=6&x-oss-signature-version=7", TRUE },
    { FILE_URL "?OSSAccessKeyId=1&Expires=2&x-new-signature=3", FILE_URL, TRUE },
    { FILE_URL "?q-signature=1&q-ak=2&q-key-time=3", FILE_URL "?q-signature=4", TRUE },
    { FILE_URL "?v=1&x-oss-signature=1", FILE_URL "?v=2&x-oss-signature=1", FALSE },
    { FILE_URL "?design=1", FILE_URL "?design=2", FALSE },
    { FILE_URL "?sign=plus", FILE_URL "?sign=minus", FALSE },
    { FILE_URL "?exp=historical", FILE_URL "?exp=future", FALSE },
    { FILE_URL "?expires=2031-01-01", FILE_URL "?expires=2032-01-01", FALSE },
    { "https://data.test/get?x-new-signature=1", "https://data.test/get?x-new-signature=2", FALSE },
    { "https://data.test/ann@2/a.nc", "https://data.test/bob@2/a.nc", FALSE },
    { FILE_URL, "https://other.test/a.nc", FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *public = weir_signed_link_dup_public (cases[i].first);

      g_test_message ("%s", cases[i].first);
      g_assert_cmpint (weir_signed_link_is_same_file (cases[i].first, cases[i].second), ==,
                       cases[i].is_same);
      g_assert_cmpint (weir_signed_link_is_same_file (public, cases[i].second), ==,
                       cases[i].is_same);
    }
}

static void
test_the_public_form_has_no_secret (void)
{
  g_autofree char *public =
      weir_signed_link_dup_public ("https://ann:secret@data.test/get?key=secret#secret");
  g_autofree char *again = weir_signed_link_dup_public (public);
  g_autofree char *plain = weir_signed_link_dup_public (FILE_URL "?X-Amz-Signature=secret");

  g_assert_null (strstr (public, "secret"));
  g_assert_true (weir_signed_link_is_hidden (public));
  g_assert_cmpstr (again, ==, public);
  g_assert_cmpstr (plain, ==, FILE_URL);
  g_assert_false (weir_signed_link_is_hidden (plain));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/signed-link/same-file", test_which_links_lead_to_one_file);
  g_test_add_func ("/signed-link/public-form", test_the_public_form_has_no_secret);
  return g_test_run ();
}
