/* The rules for a zip's directory, for links into a zip, and for choosing its members. */

#include <string.h>

#include "weir-crc.h"
#include "weir-selection.h"
#include "weir-signed-link.h"
#include "weir-zip-directory.h"
#include "weir-zip-link.h"

#define DOS 0
#define UNIX 3
#define ROOM 1000

static void
put (GByteArray *bytes, guint64 value, guint size)
{
  guint64 little = GUINT64_TO_LE (value);

  g_byte_array_append (bytes, (const guint8 *) &little, size);
}

typedef struct
{
  const char *name;
  guint system;
  guint32 offset;
  guint32 packed_size;
  GByteArray *extra;
} Entry;

static void
put_entry (GByteArray *bytes, Entry entry)
{
  put (bytes, 0x02014b50, 4);
  put (bytes, entry.system << 8, 8);
  put (bytes, 0, 8);
  put (bytes, entry.packed_size, 4);
  put (bytes, entry.packed_size, 4);
  put (bytes, strlen (entry.name), 2);
  put (bytes, entry.extra != NULL ? entry.extra->len : 0, 8);
  put (bytes, 0, 4);
  put (bytes, entry.offset, 4);
  g_byte_array_append (bytes, (const guint8 *) entry.name, strlen (entry.name));
  if (entry.extra != NULL)
    g_byte_array_append (bytes, entry.extra->data, entry.extra->len);
}

static void
put_end (GByteArray *bytes, guint disk, guint n_entries)
{
  guint size = bytes->len;

  put (bytes, 0x06054b50, 4);
  put (bytes, disk, 6);
  put (bytes, n_entries, 2);
  put (bytes, size, 4);
  put (bytes, ROOM, 6);
}

static WeirZipDirectory *
read_one (Entry entry)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  put_entry (bytes, entry);
  put_end (bytes, 0, 1);
  return weir_zip_directory_read (bytes->data, bytes->len, NULL);
}

static void
test_paths (void)
{
  static const struct
  {
    const char *name;
    guint system;
    const char *path;
  } cases[] = {
    { "a/b.txt", UNIX, "a/b.txt" },
    { "/etc//./passwd", UNIX, "etc/passwd" },
    { "../a/../../b", UNIX, "__/a/__/__/b" },
    { "..\\a\\b", DOS, "__/a/b" },
    { "a\\b", UNIX, "a\\b" },
    { "gr\x94\xe1!", DOS, "größ!" },
    { "größe", UNIX, "größe" },
    { "", DOS, "_" },
    { "folder/", UNIX, NULL },
    { "folder\\", DOS, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeirZipDirectory) directory = read_one ((Entry){ cases[i].name, cases[i].system });

      g_assert_cmpuint (directory->members->len, ==, cases[i].path != NULL);
      g_assert_true (cases[i].path == NULL || weir_zip_directory_find (directory, cases[i].path));
    }
}

/* A program that renames a member may leave the field of the old name behind. */
static void
test_unicode_path (void)
{
  for (guint is_stale = 0; is_stale < 2; is_stale++)
    {
      g_autoptr (GByteArray) extra = g_byte_array_new ();
      g_autoptr (WeirZipDirectory) directory = NULL;

      put (extra, 0x7075, 2);
      put (extra, 5 + strlen ("я"), 2);
      put (extra, 1, 1);
      put (extra, weir_crc (WEIR_CRC_32, 0, (const guint8 *) "?", 1) + is_stale, 4);
      g_byte_array_append (extra, (const guint8 *) "я", strlen ("я"));
      directory = read_one ((Entry){ .name = "?", .extra = extra });
      g_assert_nonnull (weir_zip_directory_find (directory, is_stale ? "?" : "я"));
    }
}

static void
test_damage (void)
{
  static const struct
  {
    guint32 second_offset;
    guint32 second_size;
    guint disk;
    guint n_entries;
    const char *words;
  } cases[] = {
    { 130, 840, 0, 2, NULL },      { 129, 0, 0, 2, "overlap" }, { 0, 100, 0, 2, "overlap" },
    { 130, 841, 0, 2, "overlap" }, { 130, 0, 0, 1, "damaged" }, { 130, 0, 0, 3, "damaged" },
    { 130, 0, 1, 2, "split" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GByteArray) bytes = g_byte_array_new ();
      g_autoptr (GError) error = NULL;
      g_autoptr (WeirZipDirectory) directory = NULL;

      put_entry (bytes, (Entry){ "b", UNIX, cases[i].second_offset, cases[i].second_size });
      put_entry (bytes, (Entry){ "a", UNIX, 0, 100 });
      put_end (bytes, cases[i].disk, cases[i].n_entries);
      directory = weir_zip_directory_read (bytes->data, bytes->len, &error);
      if (cases[i].words == NULL)
        g_assert_cmpint (weir_zip_directory_find (directory, "a")->limit, ==, 130);
      else
        g_assert_nonnull (strstr (error->message, cases[i].words));
    }
}

static void
test_locating (void)
{
  static const struct
  {
    int n_before;
    guint n_after;
    gint64 start;
  } cases[] = { { 0, 0, ROOM }, { 7, 0, ROOM + 7 }, { 0, 3, ROOM }, { 7, 3, -1 }, { -1, 0, -1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GByteArray) bytes = g_byte_array_new ();

      put_entry (bytes, (Entry){ "a" });
      put_end (bytes, 0, 1);
      put (bytes, 0, cases[i].n_after);
      g_assert_cmpint (weir_zip_directory_locate (bytes->data, bytes->len,
                                                  cases[i].n_before + ROOM + bytes->len, NULL),
                       ==, cases[i].start);
    }
}

/* The header's own name and extra fields may be longer than the directory's. */
static void
test_header (void)
{
  WeirZipMember member = { .offset = 10, .packed_size = 50, .limit = 100 };
  guint8 header[WEIR_ZIP_HEADER] = { 'P', 'K', 3, 4, [26] = 4, [28] = 6 };

  g_assert_cmpint (weir_zip_member_find_data (&member, header), ==, 50);
  header[28]++;
  g_assert_cmpint (weir_zip_member_find_data (&member, header), ==, -1);
}

static void
test_links (void)
{
  static const char *const folders[][2] = {
    { "top/a.b.zip", "top/a.b/" }, { "A.ZIP", "A/" },  { "top/.zip", NULL }, { "...zip", NULL },
    { "a.zip/b", NULL },           { "a.zipx", NULL },
  };
  g_autofree char *link = weir_zip_link_new ("http://h/a.zip?token=1#md5=0", "d/a #?&%.txt");
  g_autofree char *path = weir_zip_link_dup_path (link);

  g_assert_cmpstr (link, ==, "http://h/a.zip?token=1#zip=d/a%20%23%3F%26%25.txt");
  g_assert_cmpstr (path, ==, "d/a #?&%.txt");
  g_assert_true (weir_signed_link_is_same_file ("http://h/a.zip?token=1#zip=a",
                                                "http://h/a.zip?token=2#zip=a"));
  g_assert_false (weir_signed_link_is_same_file ("http://h/a.zip?token=1#zip=a",
                                                 "http://h/a.zip?token=1#zip=b"));
  g_assert_false (weir_signed_link_is_same_file ("http://h/a.zip#zip=a", "http://h/a.zip"));

  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *folder = weir_zip_link_dup_folder (folders[i][0]);

      g_assert_cmpstr (folder, ==, folders[i][1]);
    }
}

/* Returns a letter for each of a few files that the stored selection wants. */
static char *
list_wanted (const char *stored)
{
  static const char *const files[][3] = {
    { "A", "t/a.zip", "http://h/a.zip" },
    { "B", "t/b.zip", "http://h/b.zip" },
    { "c", "t/a/x.csv", "http://h/a.zip#zip=x.csv" },
    { "z", "t/a/in.zip", "http://h/a.zip#zip=in.zip" },
    { "b", "t/b/x.csv", "http://h/b.zip#zip=x.csv" },
  };
  g_autoptr (WeirSelection) selection = weir_selection_parse (stored);
  GString *letters = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    if (weir_selection_wants_listed (selection, files[i][1], files[i][2]))
      g_string_append (letters, files[i][0]);
  return g_string_free (letters, FALSE);
}

static void
test_selections (void)
{
#define STRINGS(...) ((char *[]){ (char *) __VA_ARGS__, NULL })
  const struct
  {
    WeirSelection selection;
    const char *alone;
    const char *with_everything;
  } cases[] = {
    { { 0 }, "AB", "AB" },
    { { .opens_zips = TRUE }, "czb", "ABczb" },
    { { .opens_zips = TRUE, .include = STRINGS ("*.csv") }, "cb", "ABcb" },
    { { .opens_zips = TRUE, .exclude = STRINGS ("a.zip") }, "b", "ABb" },
    { { .opened_zips = STRINGS ("t/a/") }, "Bcz", "ABcz" },
    { { .opened_zips = STRINGS ("t/a/"), .choices = STRINGS ("-t/a/x.csv") }, "Bz", "ABz" },
  };
  g_autofree char *everything = weir_selection_to_string (NULL);

  g_assert_cmpstr (everything, ==, "([], [], [], [], [], 0)");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *stored = weir_selection_to_string (&cases[i].selection);
      g_autofree char *united = weir_selection_unite (everything, stored);
      g_autofree char *alone = list_wanted (stored);
      g_autofree char *with_everything = list_wanted (united);

      g_assert_cmpstr (alone, ==, cases[i].alone);
      g_assert_cmpstr (with_everything, ==, cases[i].with_everything);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/zip/paths", test_paths);
  g_test_add_func ("/zip/unicode-path", test_unicode_path);
  g_test_add_func ("/zip/damage", test_damage);
  g_test_add_func ("/zip/locating", test_locating);
  g_test_add_func ("/zip/header", test_header);
  g_test_add_func ("/zip/links", test_links);
  g_test_add_func ("/zip/selections", test_selections);
  return g_test_run ();
}
