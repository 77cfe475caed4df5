/* What the chooser shows as ticked must be what its selection fetches. */

#include "weir-source-tree.h"
#include "weir-zip-link.h"

static const char *const paths[] = { "set/a.nc", "set/a.txt", "set/[b].txt", "set/b.txt",
                                     "set/z.zip" };

static void
add (WeirSourceTree *tree, const char *path, const char *url)
{
  weir_source_tree_add (tree, &(WeirEvent){ .listed_path = (char *) path,
                                            .path = (char *) path,
                                            .url = (char *) url,
                                            .bytes = 1 });
  weir_source_tree_flush (tree);
}

static WeirSourceTree *
new_tree (const char *earlier_pattern)
{
  g_autoptr (WeirSelection) earlier = weir_selection_copy (NULL);
  WeirSourceTree *tree;

  g_strfreev (earlier->include);
  earlier->include = g_strsplit (earlier_pattern, " ", -1);
  tree = weir_source_tree_new (earlier_pattern[0] != '\0' ? earlier : NULL, FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++)
    add (tree, paths[i], "https://example.org/file");
  return tree;
}

static void
choose (WeirSourceTree *tree, const char *path, gboolean chosen)
{
  guint position = 0;

  while (!g_str_equal (weir_source_tree_get_node (tree, position)->path, path))
    position++;
  weir_source_tree_choose (tree, weir_source_tree_get_node (tree, position), chosen);
}

/* The selection is checked in the form in which a queue would read it back. */
static void
assert_chosen (WeirSourceTree *tree, const char *expected)
{
  g_autoptr (WeirSelection) stored = weir_selection_copy (weir_source_tree_get_selection (tree));
  g_autoptr (GString) names = g_string_new (NULL);
  const WeirSourceNode *node;

  while (g_main_context_iteration (NULL, FALSE))
    continue;
  for (guint i = 0; (node = weir_source_tree_get_node (tree, i)) != NULL; i++)
    if (!node->is_folder)
      {
        g_assert_cmpint (node->is_chosen, ==,
                         weir_selection_wants_listed (stored, node->path, node->member_link));
        if (node->is_chosen)
          g_string_append_printf (names, "%s ", node->name);
      }
  g_assert_cmpstr (g_strchomp (names->str), ==, expected);
}

static void
test_a_pattern_rules_types_out (void)
{
  static const struct
  {
    const char *pattern;
    const char *type;
    gboolean is_allowed;
  } cases[] = {
    { "", "txt", TRUE },        { "*.nc", "txt", FALSE },      { "*.nc", "", FALSE },
    { "*.NC", "nc", TRUE },     { "*.nc *.txt", "txt", TRUE }, { "sst", "txt", TRUE },
    { "v1.2/", "txt", TRUE },   { "*.t?t", "txt", TRUE },      { "!*.nc", "txt", TRUE },
    { "*.gz", "tar.gz", TRUE },
  };
  g_autoptr (WeirSourceTree) tree = new_tree ("");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      weir_source_tree_set_pattern (tree, cases[i].pattern);
      g_assert_cmpint (weir_source_tree_pattern_allows_type (tree, cases[i].type), ==,
                       cases[i].is_allowed);
    }
}

static void
test_choices_add_up (void)
{
  g_autoptr (WeirSourceTree) tree = new_tree ("*.nc");
  g_autofree char *pattern = weir_source_tree_dup_pattern (tree);

  g_assert_cmpstr (pattern, ==, "*.nc ");
  assert_chosen (tree, "a.nc");
  weir_source_tree_set_pattern (tree, "*.txt");
  assert_chosen (tree, "a.nc a.txt [b].txt b.txt");
  choose (tree, "set/", FALSE);
  assert_chosen (tree, "a.nc");
}

static void
test_a_tick_outranks_the_pattern (void)
{
  g_autoptr (WeirSourceTree) tree = new_tree ("");

  weir_source_tree_set_pattern (tree, "*.nc");
  choose (tree, "set/[b].txt", TRUE);
  choose (tree, "set/a.txt", TRUE);
  assert_chosen (tree, "a.nc a.txt [b].txt");
  choose (tree, "set/a.txt", FALSE);
  assert_chosen (tree, "a.nc [b].txt");
  choose (tree, "set/", FALSE);
  assert_chosen (tree, "");
}

static void
test_zip (void)
{
  g_autoptr (WeirSourceTree) tree = new_tree ("");
  g_autofree char *link = weir_zip_link_new ("https://example.org/z.zip", "m.csv");

  weir_source_tree_set_pattern (tree, "*.zip *.csv");
  weir_source_tree_set_open (tree, G_N_ELEMENTS (paths), TRUE);
  assert_chosen (tree, "z.zip");
  add (tree, "set/z/m.csv", link);
  assert_chosen (tree, "m.csv");
  choose (tree, "set/z.zip", TRUE);
  assert_chosen (tree, "m.csv z.zip");
  weir_source_tree_set_pattern (tree, "*.nc");
  choose (tree, "set/z/m.csv", TRUE);
  assert_chosen (tree, "m.csv a.nc z.zip");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/source-tree/choices-add-up", test_choices_add_up);
  g_test_add_func ("/source-tree/a-tick-outranks-the-pattern", test_a_tick_outranks_the_pattern);
  g_test_add_func ("/source-tree/a-pattern-rules-types-out", test_a_pattern_rules_types_out);
  g_test_add_func ("/source-tree/zip", test_zip);
  return g_test_run ();
}
