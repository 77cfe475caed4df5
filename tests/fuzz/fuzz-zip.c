/* The input is a whole zip. Whatever it says, its members must lie apart and have plain paths. */

#include <stdint.h>
#include <string.h>

#include "weir-zip-directory.h"
#include "weir-zip-link.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_path (const char *path)
{
  g_autofree char *enclosed = g_strconcat ("/", path, "/", NULL);
  g_autofree char *link = weir_zip_link_new ("http://example.org/a.zip", path);
  g_autofree char *linked = weir_zip_link_dup_path (link);

  g_assert_true (g_utf8_validate (path, -1, NULL));
  g_assert_null (strstr (enclosed, "//"));
  g_assert_null (strstr (enclosed, "/./"));
  g_assert_null (strstr (enclosed, "/../"));
  g_assert_cmpstr (linked, ==, path);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  gsize tail = MIN (size, WEIR_ZIP_TAIL);
  gint64 start = weir_zip_directory_locate (data + size - tail, tail, (gint64) size, NULL);
  g_autoptr (WeirZipDirectory) directory =
      start >= 0 ? weir_zip_directory_read (data + start, size - start, NULL) : NULL;
  gint64 free_from = 0;

  for (guint i = 0; directory != NULL && i < directory->members->len; i++)
    {
      const WeirZipMember *member = &g_array_index (directory->members, WeirZipMember, i);
      gint64 shift = start - directory->start;
      gint64 packed = weir_zip_member_find_data (member, data + shift + member->offset);

      check_path (member->path);
      g_assert_true (weir_zip_directory_find (directory, member->path) == member);
      g_assert_cmpint (shift, >=, 0);
      g_assert_cmpint (member->offset, >=, free_from);
      g_assert_cmpint (member->size, >=, 0);
      g_assert_cmpint (packed + member->packed_size, <=, member->limit);
      g_assert_cmpint (member->limit + shift, <=, start);
      free_from = member->limit;
      weir_zip_member_get_time (member);
      weir_zip_member_check (member, NULL);
    }
  return 0;
}
