#include <string.h>
#include <unistd.h>

#include "weir-transcript.h"
#include "weir-url.h"

#define A "https://example.org/a.nc"
#define B "https://example.org/b.nc"

static char *
make_url (gsize length)
{
  g_autofree char *padding = g_strnfill (length - strlen (A), 'x');

  return g_strconcat (A, padding, NULL);
}

static void
test_url_length (void)
{
  static const char *const forms[][2] = {
    { "", "\n" B "\n" },
    { "see ", " or " B },
    { "url,size\n", ",1\n" B ",2\n" },
    { "[\"", "\", \"" B "\"]" },
    { "<html><a href='", "'>a</a><a href=" B ">b</a>" },
  };
  static const gsize lengths[] = { WEIR_MAX_URL_LENGTH, WEIR_MAX_URL_LENGTH + 1, 3000000 };

  for (gsize f = 0; f < G_N_ELEMENTS (forms); f++)
    for (gsize l = 0; l < G_N_ELEMENTS (lengths); l++)
      {
        g_autofree char *url = make_url (lengths[l]);
        g_autofree char *text = g_strconcat (forms[f][0], url, forms[f][1], NULL);
        g_autofree char *both = g_strconcat (url, "\n" B "\n", NULL);

        assert_urls (l == 0 ? both : B "\nrefused\n", .text = text);
        if (l > 0)
          assert_holds ("limit of 16 KiB", .text = text);
      }
}

static void
test_many_on_one_line (void)
{
  static const char *const joints[][2] = {
    { "", " " }, { "", "," }, { "", ";" }, { "", "\t" }, { "'", "', " }, { "“", "” and " },
  };

  for (gsize j = 0; j < G_N_ELEMENTS (joints); j++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GString) expected = g_string_new (NULL);
      const char *space = joints[j][0][0] != '\0' ? " " : "";

      for (guint i = 0; i < 30000; i++)
        {
          g_string_append_printf (text, "%s" A "%s%u%s", joints[j][0], space, i, joints[j][1]);
          g_string_append_printf (expected, A "%s%u\n", space, i);
        }
      /* The window ends at another place in a URL each time. */
      for (guint shift = 0; shift < 40; shift += 3)
        {
          assert_urls (expected->str, .text = text->str);
          g_string_prepend (text, "   ");
        }
    }
}

static void
test_url_count (void)
{
  assert_holds ("error: Line 1: The series makes more URLs than the limit of 20 million",
                .text = A "[1-20000001]", .glob = TRUE);
  assert_urls (A "\nerror: The list has more URLs than the limit of 20 million. Split it into "
                 "several.\n",
               .text = A "\n" B "[1-20000000]", .glob = TRUE);
}

/* A sparse file takes no room. */
static const char *
write_huge (const char *start, goffset size)
{
  g_autofree char *padding = g_strnfill (1000, ' ');
  g_autofree char *text = g_strconcat (start, padding, NULL);
  const char *path = weir_transcript_write (text, -1);

  g_assert_no_errno (truncate (path, size));
  return path;
}

static void
test_sizes (void)
{
  assert_urls ("error: The list is larger than the limit of 8 GiB. Split it into several.\n",
               .path = write_huge (A "\n", (G_GOFFSET_CONSTANT (8) << 30) + 1));
  assert_holds ("limit of 256 MiB", .path = write_huge ("<html>", (256 << 20) + 1));
  assert_holds ("limit of 256 MiB", .path = write_huge ("[\"" A "\",", (256 << 20) + 1));
}

static void
test_large_json (void)
{
  g_autoptr (GString) text = g_string_new ("{\"x\": \"y\", \"all\": [{\"a\\\"\": 1, \"url\": [");
  g_autoptr (GString) expected = g_string_new (NULL);

  for (guint i = 0; i < 100000; i++)
    {
      g_string_append_printf (text, i % 3 == 0 ? "\"" A "%u\",\n" : "{\"url\": \"" A "%u\"}, ", i);
      g_string_append_printf (expected, A "%u\n", i);
    }
  g_string_append (text, "null]}], \"url\": \"" B "\"}");
  g_string_append (expected, B "\n");
  assert_urls (expected->str, .text = text->str, .columns = WEIR_COLUMNS ("url"));
}

static void
test_json_depth (void)
{
  g_autofree char *opening = g_strnfill (100000, '[');
  g_autofree char *text = g_strconcat ("[\"a\",", opening, NULL);

  assert_holds ("nested more than 200 levels", .text = text);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/limits/url-length", test_url_length);
  g_test_add_func ("/limits/many-on-one-line", test_many_on_one_line);
  g_test_add_func ("/limits/url-count", test_url_count);
  g_test_add_func ("/limits/sizes", test_sizes);
  g_test_add_func ("/limits/large-json", test_large_json);
  g_test_add_func ("/limits/json-depth", test_json_depth);
  return g_test_run ();
}
