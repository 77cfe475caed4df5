#include "weir-index-place.h"
#include "weir-index-row.h"

static void
test_rows (void)
{
  static const struct
  {
    const char *text;
    WeirIndexRow row;
  } cases[] = {
    { "" },
    { "Our data, in 3 parts" },
    { "02-Jan-2024 03:04 1234", { 1234, TRUE, TRUE } },
    { "2024-01-02 03:04 1.5M A description", { 1500000, TRUE, TRUE } },
    { "1/2/2024 3:04 PM 77 ", { 77, TRUE, TRUE } },
    { "1/2/2024 3:04 PM <dir> ", { 0, FALSE, TRUE, TRUE } },
    { "2 KiB Jan 2, 2024", { 2048, TRUE, TRUE } },
    { "drwxr-xr-x 2 ", { 0, FALSE, FALSE, TRUE } },
    { " 512 ", { 512, TRUE } },
    { "02Jan2024 03:04 - ", { 0, FALSE, TRUE } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirIndexRow row = weir_index_row_parse (cases[i].text);

      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (row.size, ==, cases[i].row.size);
      g_assert_cmpint (row.has_size, ==, cases[i].row.has_size);
      g_assert_cmpint (row.has_date, ==, cases[i].row.has_date);
      g_assert_cmpint (row.says_folder, ==, cases[i].row.says_folder);
    }
}

static void
test_prose (void)
{
  g_assert_true (weir_index_row_reports_more ("Showing 1 of 7 entries"));
  g_assert_true (weir_index_row_reports_more ("Displaying items 1 - 100 of 1000"));
  g_assert_false (weir_index_row_reports_more ("Showing 901 to 1000 of 1000"));
  g_assert_false (weir_index_row_reports_more ("Page 12 of 12"));
  g_assert_false (weir_index_row_reports_more ("Part 1 of 3"));
  g_assert_true (weir_index_row_reports_error ("Error 503"));
  g_assert_false (weir_index_row_reports_error ("This folder is empty. Report errors to us."));
}

static void
test_shown_names (void)
{
  static const struct
  {
    const char *text, *name;
    gboolean is_shown;
  } cases[] = {
    { "a.nc", "a.nc", TRUE },
    { "2020/", "2020", TRUE },
    { "folder_open 2020 3 kB", "2020", TRUE },
    { "temperature_20..>", "temperature_2020.nc", TRUE },
    { "Annual report", "Annual report.pdf", TRUE },
    { "Parent Directory", "a" },
    { "About", "about" },
    { "..", "data" },
    { "", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (weir_index_row_shows_name (cases[i].text, cases[i].name), ==,
                     cases[i].is_shown);
}

static void
test_places (void)
{
  static const struct
  {
    const char *place, *link;
    WeirLead lead;
    const char *name;
    gboolean acts;
  } cases[] = {
    { "/t/", "/t/a%20b%.nc", WEIR_LEADS_BELOW, "a b%.nc" },
    { "/t", "/t/d/", WEIR_LEADS_BELOW, "d" },
    { "/t/index.html", "/t/d/index.html", WEIR_LEADS_BELOW, "d" },
    { "/t/", "/t/%2e%2e/a.nc", WEIR_LEADS_ABOVE },
    { "/t/", "/t//a.nc", WEIR_LEADS_ASIDE },
    { "/t/", "/t2/a.nc", WEIR_LEADS_ASIDE },
    { "/t/u/", "/t/", WEIR_LEADS_ABOVE },
    { "/t/", "/t/?C=N;O=D", WEIR_LEADS_HERE },
    { "/t/", "/t/index.php?dir=./d", WEIR_LEADS_BELOW, "d" },
    { "/?dir=a", "/?dir=a%2Fb+c", WEIR_LEADS_BELOW, "b c" },
    { "/?dir=a", "/a/f.nc", WEIR_LEADS_BELOW, "f.nc" },
    { "/?dir=a", "/?dir=a&file=f.nc", WEIR_LEADS_BELOW, "f.nc" },
    { "/?dir=a", "/?dir=ab", WEIR_LEADS_ASIDE },
    { "/?dir=a", "/?dir=a/../b", WEIR_LEADS_ABOVE },
    { "/?dir=a/b", "/?dir=a", WEIR_LEADS_ABOVE },
    { "/?dir=a", "/", WEIR_LEADS_ABOVE },
    { "/?/a/", "/?/a/b/", WEIR_LEADS_BELOW, "b" },
    { "/", "/?dir=delete", WEIR_LEADS_BELOW, "delete" },
    { "/", "/?dir=a&do=delete", WEIR_LEADS_BELOW, "a", TRUE },
    { "/", "/?do=deletefile&file=z.bin", WEIR_LEADS_BELOW, "z.bin", TRUE },
    { "/", "/?action=rmdir&dir=old", WEIR_LEADS_BELOW, "old", TRUE },
    { "/", "/?action=list&dir=old", WEIR_LEADS_BELOW, "old" },
    { "/", "/a.nc?Remove", WEIR_LEADS_BELOW, "a.nc", TRUE },
    { "/", "/logout.php", WEIR_LEADS_BELOW, "logout.php", TRUE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *url = g_strconcat ("http://example.org", cases[i].place, NULL);
      g_autofree char *link = g_strconcat ("http://example.org", cases[i].link, NULL);
      g_autoptr (WeirIndexPlace) place = weir_index_place_new (url, NULL);
      g_autofree char *name = NULL;
      WeirIndexTarget target = weir_index_place_locate (place, link, "", &name);

      g_test_message ("%s from %s", link, url);
      g_assert_cmpint (target.lead, ==, cases[i].lead);
      g_assert_cmpint (target.acts, ==, cases[i].acts);
      if (cases[i].name != NULL)
        g_assert_cmpstr (name, ==, cases[i].name);
    }
}

static void
test_later_pages (void)
{
  gboolean keeps_order;

  g_assert_cmpuint (weir_index_find_later_page ("/t/", "/t/?page=2", &keeps_order), ==, 2);
  g_assert_cmpuint (weir_index_find_later_page ("?page=2", "?page=1", &keeps_order), ==, 0);
  g_assert_cmpuint (weir_index_find_later_page ("?s=n&offset=5", "?s=n&offset=10", &keeps_order),
                    ==, 10);
  g_assert_true (keeps_order);
  g_assert_cmpuint (weir_index_find_later_page ("?page=2", "?sort=size&page=3", &keeps_order), ==,
                    3);
  g_assert_false (keeps_order);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/index/rows", test_rows);
  g_test_add_func ("/index/prose", test_prose);
  g_test_add_func ("/index/shown-names", test_shown_names);
  g_test_add_func ("/index/places", test_places);
  g_test_add_func ("/index/later-pages", test_later_pages);
  return g_test_run ();
}
