#include "weir-file-name.h"

static void
test_choose (void)
{
  static const struct
  {
    WeirFileNameHints hints;
    const char *name;
  } cases[] = {
    { { "http://h/a/d.nc?x=1#y" }, "d.nc" },
    { { "http://h/a%20b%2Fc%00%zz.nc" }, "a b_c_%zz.nc" },
    { { "http://h/caf%C3%A9%E9.txt" }, "café_.txt" },
    { { "http://h/" }, "index.html" },
    { { "http://h/a/.." }, "index.html" },
    { { "http://h/.bashrc" }, "bashrc" },
    { { "http://h/a:b*c.%20" }, "a_b_c" },
    { { "http://h/nul.txt" }, "_nul.txt" },
    { { "http://h/COM1" }, "_COM1" },
    { { "http://h/console.txt" }, "console.txt" },
    { { "http://h/x%E2%80%AEfdp.exe" }, "x_fdp.exe" },
    { { "http://h/get", .final_url = "http://g/real.zip" }, "real.zip" },
    { { "http://h/d.nc", .final_url = "http://g/0a1b.bin" }, "d.nc" },
    { { "http://h/get", .suggested_name = "a b.csv" }, "a b.csv" },
    { { "http://h/get", .suggested_name = "../../etc/passwd" }, "passwd" },
    { { "http://h/get", .suggested_name = "C:\\x\\y.txt" }, "y.txt" },
    { { "http://h/get", .suggested_name = ".." }, "get" },
    { { "http://h/get", .listed_name = "/../a/./b.nc", .suggested_name = "c" }, "a/b.nc" },
    { { "http://h/d.nc", .listed_name = "..\\.git/" }, "git/d.nc" },
    { { "http://h:81/a/../.b//d.nc", .keep_paths = TRUE }, "h/a/b/d.nc" },
    { { "http://[::1]/a/", .keep_paths = TRUE }, "__1/a/index.html" },
    { { "http://h/x", .listed_name = "s/0:1/a?*.nc" }, "s/0_1/a__.nc" },
    { { "http://h/x", .listed_name = "s:t/0:1/.a?*.nc", .from_source = TRUE }, "s_t/0:1/.a?*.nc" },
    { { "http://h/x", .listed_name = "s/../a\\b\n|", .from_source = TRUE }, "s/a_b_|" },
    { { "http://h/.a:b", .from_source = TRUE }, "a:b" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = weir_file_name_choose (&cases[i].hints, ".part");

      g_assert_cmpstr (name, ==, cases[i].name);
    }
}

static void
test_number (void)
{
  static const char *const cases[][2] = {
    { "d.nc", "d (17).nc" },         { "a.b/get", "a.b/get (17)" },
    { "x.tar.gz", "x (17).tar.gz" }, { "r1.fastq.gz", "r1 (17).fastq.gz" },
    { "v1.2.zip", "v1.2 (17).zip" },
  };
  g_autofree char *again = weir_file_name_number ("d.nc", 17, 2, ".part");

  g_assert_cmpstr (again, ==, "d (17-2).nc");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = weir_file_name_number (cases[i][0], 17, 1, ".part");

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_long_names_fit (void)
{
  static const char *const letters[] = { "a", "é", "日", "😀" };
  static const char *const suffixes[] = { ".part", ".12of100.part" };

  for (gsize i = 0; i < G_N_ELEMENTS (letters) * G_N_ELEMENTS (suffixes); i++)
    {
      const char *suffix = suffixes[i % G_N_ELEMENTS (suffixes)];
      g_autoptr (GString) url = g_string_new ("http://h/");
      g_autofree char *name = NULL;
      g_autofree char *numbered = NULL;

      while (url->len < 1000)
        g_string_append (url, letters[i / G_N_ELEMENTS (suffixes)]);
      g_string_append (url, ".tar.gz");
      name = weir_file_name_choose (&(WeirFileNameHints){ url->str }, suffix);
      numbered = weir_file_name_number (name, 123456, 1, suffix);

      g_assert_cmpuint (strlen (name) + strlen (suffix), >, 251);
      g_assert_cmpuint (MAX (strlen (name), strlen (numbered)) + strlen (suffix), <=, 255);
      g_assert_true (g_utf8_validate (name, -1, NULL) && g_utf8_validate (numbered, -1, NULL));
      g_assert_true (g_str_has_suffix (name, ".tar.gz"));
      g_assert_true (g_str_has_suffix (numbered, " (123456).tar.gz"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/name/choose", test_choose);
  g_test_add_func ("/name/number", test_number);
  g_test_add_func ("/name/long-names-fit", test_long_names_fit);
  return g_test_run ();
}
