/* The offsets in this file are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5. */

#include "config.h"

#include "weir-zip-directory.h"

#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>

#include "weir-crc.h"
#include "weir-error.h"
#include "weir-url.h"

#define END_SIZE 22
#define LOCATOR_SIZE 20
#define END64_SIZE 56
#define ENTRY_SIZE 46

#define EXTRA_ZIP64 0x0001
#define EXTRA_NTFS 0x000a
#define EXTRA_UNIX_TIME 0x5455
#define EXTRA_UNICODE_PATH 0x7075

#define FLAG_ENCRYPTED (1 << 0)
#define FLAG_UTF8 (1 << 11)
#define MADE_ON_UNIX 3
#define MADE_ON_MACOS 19

/* NTFS counts tenths of a microsecond from the year 1601. */
#define NTFS_TICKS 10000000
#define NTFS_EPOCH G_GINT64_CONSTANT (11644473600)

/* No real size or offset is this large, and sums of a few that are smaller cannot overflow. */
#define LARGEST (G_GUINT64_CONSTANT (1) << 56)

/* An End is what the records after the directory say. */
typedef struct
{
  gsize position; /* The first of those records starts here in the data. */
  guint64 start;
  guint64 size;
  guint64 n_entries;
  gboolean is_followed; /* Bytes that are not the zip's come after it. */
} End;

static guint64
get (const guint8 *data, gsize size)
{
  guint64 value = 0;

  while (size > 0)
    value = value << 8 | data[--size];
  return value;
}

static gboolean
is_record (const guint8 *data, const char *signature)
{
  return memcmp (data, signature, strlen (signature)) == 0;
}

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED, message);
  return FALSE;
}

static gboolean
fail_as_damaged (GError **error)
{
  return fail (error, _ ("the zip’s directory is damaged"));
}

static gboolean
fail_as_no_zip (GError **error)
{
  return fail (error, _ ("the file is not a zip, or its end is missing"));
}

/* ---- The end ---- */

/* A comment may hold what looks like an end record, so one that ends with the file counts most. */
static const guint8 *
find_end_record (const guint8 *data, gsize size)
{
  const guint8 *last = NULL;

  for (gsize left = END_SIZE; left <= MIN (size, END_SIZE + G_MAXUINT16); left++)
    {
      const guint8 *record = data + size - left;

      if (!is_record (record, "PK\5\6"))
        continue;
      if (END_SIZE + get (record + 20, 2) == left)
        return record;
      if (END_SIZE + get (record + 20, 2) < left && last == NULL)
        last = record;
    }
  return last;
}

static gboolean
read_end (const guint8 *data, gsize size, End *end, GError **error)
{
  const guint8 *record = find_end_record (data, size);
  guint64 disk;

  if (record == NULL)
    return fail_as_no_zip (error);

  *end = (End){ .position = record - data,
                .n_entries = get (record + 10, 2),
                .size = get (record + 12, 4),
                .start = get (record + 16, 4),
                .is_followed = record + END_SIZE + get (record + 20, 2) < data + size };
  disk = get (record + 4, 2);
  if (end->position >= LOCATOR_SIZE + END64_SIZE && is_record (record - LOCATOR_SIZE, "PK\6\7") &&
      is_record (record - LOCATOR_SIZE - END64_SIZE, "PK\6\6"))
    {
      end->position -= LOCATOR_SIZE + END64_SIZE;
      record = data + end->position;
      disk = get (record + 16, 4);
      end->n_entries = get (record + 32, 8);
      end->size = get (record + 40, 8);
      end->start = get (record + 48, 8);
    }

  if (disk != 0)
    return fail (error, _ ("the zip is split across several files, which Weir cannot open"));
  return (end->size < LARGEST && end->start < LARGEST) || fail_as_damaged (error);
}

gint64
weir_zip_directory_locate (const guint8 *tail, gsize size, gint64 length, GError **error)
{
  End end;
  gint64 start;

  if (!read_end (tail, size, &end, error))
    return -1;

  start = length - (gint64) (size - end.position + end.size);
  if (start < (gint64) end.start)
    fail_as_damaged (error);
  /* A zip with other bytes on both sides is a member of a zip that has been cut. */
  else if (start > (gint64) end.start && end.is_followed)
    fail_as_no_zip (error);
  else if (length - start > WEIR_ZIP_MAX_DIRECTORY)
    fail (error, _ ("the zip’s directory is larger than the limit of 64 MiB"));
  else
    return start;
  return -1;
}

/* ---- An entry ---- */

/* Returns the extra field with @id of the directory's @entry, if it has at least @least bytes. */
static const guint8 *
find_extra (const guint8 *entry, guint id, gsize least, gsize *size)
{
  const guint8 *field = entry + ENTRY_SIZE + get (entry + 28, 2);

  for (gsize left = get (entry + 30, 2); left >= 4 && 4 + get (field + 2, 2) <= left;)
    {
      *size = get (field + 2, 2);
      if (get (field, 2) == id && *size >= least)
        return field + 4;
      field += 4 + *size;
      left -= 4 + *size;
    }
  return NULL;
}

static gboolean
is_from_unix (const guint8 *entry)
{
  return entry[5] == MADE_ON_UNIX || entry[5] == MADE_ON_MACOS;
}

/* Programs on Unix write UTF-8 without saying so. Text in CP437 is hardly ever valid as UTF-8. */
static char *
dup_name (const guint8 *entry)
{
  const guint8 *bytes = entry + ENTRY_SIZE;
  gsize size = get (entry + 28, 2);
  gsize extra_size = 0;
  const guint8 *extra = find_extra (entry, EXTRA_UNICODE_PATH, 6, &extra_size);
  gboolean is_utf8 = (get (entry + 8, 2) & FLAG_UTF8) != 0;
  g_autofree char *raw = NULL;
  char *name = NULL;

  if (extra != NULL && get (extra + 1, 4) == weir_crc (WEIR_CRC_32, 0, bytes, size))
    {
      bytes = extra + 5;
      size = extra_size - 5;
      is_utf8 = TRUE;
    }
  raw = g_malloc0 (size + 1);
  for (gsize i = 0; i < size; i++)
    raw[i] = (char) (bytes[i] != '\0' ? bytes[i] : '_');

  if (!is_utf8 && !g_utf8_validate (raw, -1, NULL))
    name = g_convert (raw, -1, "UTF-8", "CP437", NULL, NULL, NULL);
  name = name != NULL ? name : g_utf8_make_valid (raw, -1);
  return is_from_unix (entry) ? name : g_strdelimit (name, "\\", '/');
}

static const char *
keep_path (WeirZipDirectory *self, char *name)
{
  g_autoptr (GString) path = g_string_new (NULL);

  while (name != NULL)
    {
      const char *part = strsep (&name, "/");

      if (part[0] == '\0' || g_str_equal (part, "."))
        continue;
      if (path->len > 0)
        g_string_append_c (path, '/');
      g_string_append (path, g_str_equal (part, "..") ? "__" : part);
    }
  return g_string_chunk_insert (self->paths, path->len > 0 ? path->str : "_");
}

static gint64
read_time (const guint8 *entry)
{
  gsize size;
  const guint8 *extra = find_extra (entry, EXTRA_UNIX_TIME, 5, &size);

  if (extra != NULL && (extra[0] & 1))
    return (gint64) get (extra + 1, 4);
  extra = find_extra (entry, EXTRA_NTFS, 16, &size);
  if (extra != NULL && get (extra + 4, 2) == 1)
    return MAX ((gint64) (get (extra + 8, 8) / NTFS_TICKS) - NTFS_EPOCH, -1);
  return -1;
}

/* The zip64 field has only those numbers that did not fit in the entry, in this order. */
static gboolean
read_numbers (const guint8 *entry, WeirZipMember *member)
{
  static const gsize places[] = { 24, 20, 42 };
  gint64 *numbers[] = { &member->size, &member->packed_size, &member->offset };
  gsize size = 0;
  const guint8 *extra = find_extra (entry, EXTRA_ZIP64, 0, &size);

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      guint64 number = get (entry + places[i], 4);

      if (number == G_MAXUINT32 && extra != NULL && size >= 8)
        {
          number = get (extra, 8);
          extra += 8;
          size -= 8;
        }
      if (number >= LARGEST)
        return FALSE;
      *numbers[i] = (gint64) number;
    }
  return TRUE;
}

/* An entry that is not a regular file is added with no path, since it takes up room too. */
static gboolean
add_entry (WeirZipDirectory *self, const guint8 *entry)
{
  g_autofree char *name = dup_name (entry);
  /* 7-Zip marks a mode with this bit, whatever system it names. */
  gboolean has_mode = is_from_unix (entry) || (get (entry + 38, 2) & 0x8000);
  WeirZipMember member = { .time = read_time (entry),
                           .dos_time = get (entry + 12, 4),
                           .crc = get (entry + 16, 4),
                           .method = get (entry + 10, 2),
                           .name_size = get (entry + 28, 2),
                           .is_encrypted = (get (entry + 8, 2) & FLAG_ENCRYPTED) != 0 };

  if (!read_numbers (entry, &member))
    return FALSE;
  if (has_mode && S_ISLNK (get (entry + 40, 2)))
    self->n_links++;
  else if (member.size > 0 || !g_str_has_suffix (name, "/"))
    member.path = keep_path (self, name);
  g_array_append_val (self->members, member);
  return TRUE;
}

/* ---- The directory ---- */

static gboolean
read_entries (WeirZipDirectory *self, const guint8 *data, const End *end, GError **error)
{
  if (end->size != end->position)
    return fail_as_damaged (error);
  for (gsize left = end->size; left > 0;)
    {
      const guint8 *entry = data + end->size - left;
      gsize size = ENTRY_SIZE;

      if (left >= size)
        size += get (entry + 28, 2) + get (entry + 30, 2) + get (entry + 32, 2);
      if (left < size || !is_record (entry, "PK\1\2") || !add_entry (self, entry))
        return fail_as_damaged (error);
      left -= size;
    }

  /* Programs that know no zip64 let the count run over, or stop it at the largest number. */
  return self->members->len == end->n_entries || (guint16) self->members->len == end->n_entries ||
         (self->members->len > G_MAXUINT16 && end->n_entries == G_MAXUINT16) ||
         fail_as_damaged (error);
}

static int
compare_offsets (gconstpointer first, gconstpointer second)
{
  gint64 a = ((const WeirZipMember *) first)->offset;
  gint64 b = ((const WeirZipMember *) second)->offset;

  return (a > b) - (a < b);
}

/* Members that share their bytes would let a small zip fill any disk. */
static gboolean
set_limits (WeirZipDirectory *self, GError **error)
{
  gint64 limit = self->start;

  g_array_sort (self->members, compare_offsets);
  for (guint i = self->members->len; i > 0; i--)
    {
      WeirZipMember *member = &g_array_index (self->members, WeirZipMember, i - 1);

      if (member->offset + WEIR_ZIP_HEADER + member->packed_size > limit)
        return fail (error, _ ("the zip’s members overlap, so it is damaged or a zip bomb"));
      member->limit = limit;
      limit = member->offset;
    }
  return TRUE;
}

/* A file that is added to a zip again comes after its old version. */
static void
keep_files (WeirZipDirectory *self)
{
  WeirZipMember *members = (WeirZipMember *) self->members->data;
  guint n_kept = 0;

  for (guint i = self->members->len; i > 0; i--)
    if (members[i - 1].path != NULL && g_hash_table_contains (self->by_path, members[i - 1].path))
      {
        members[i - 1].path = NULL;
        self->n_replaced++;
      }
    else if (members[i - 1].path != NULL)
      g_hash_table_add (self->by_path, (char *) members[i - 1].path);

  for (guint i = 0; i < self->members->len; i++)
    if (members[i].path != NULL)
      {
        members[n_kept] = members[i];
        g_hash_table_insert (self->by_path, (char *) members[i].path, &members[n_kept++]);
      }
  g_array_remove_range (self->members, n_kept, self->members->len - n_kept);
}

/* Names that all have one hash under g_str_hash() are easy to make, and would stall the table. */
static guint
hash_path (gconstpointer path)
{
  return weir_url_hash (path);
}

WeirZipDirectory *
weir_zip_directory_read (const guint8 *data, gsize size, GError **error)
{
  g_autoptr (WeirZipDirectory) self = g_atomic_rc_box_new0 (WeirZipDirectory);
  End end;

  self->members = g_array_new (FALSE, FALSE, sizeof (WeirZipMember));
  self->paths = g_string_chunk_new (4096);
  self->by_path = g_hash_table_new (hash_path, g_str_equal);
  if (!read_end (data, size, &end, error) || !read_entries (self, data, &end, error))
    return NULL;

  self->start = (gint64) end.start;
  if (!set_limits (self, error))
    return NULL;
  keep_files (self);
  return g_steal_pointer (&self);
}

WeirZipDirectory *
weir_zip_directory_ref (WeirZipDirectory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_directory (gpointer data)
{
  WeirZipDirectory *self = data;

  g_array_unref (self->members);
  g_hash_table_unref (self->by_path);
  g_string_chunk_free (self->paths);
}

void
weir_zip_directory_unref (WeirZipDirectory *self)
{
  g_atomic_rc_box_release_full (self, clear_directory);
}

const WeirZipMember *
weir_zip_directory_find (const WeirZipDirectory *self, const char *path)
{
  return g_hash_table_lookup (self->by_path, path);
}

/* ---- A member ---- */

gint64
weir_zip_member_find_data (const WeirZipMember *member, const guint8 *header)
{
  gint64 start =
      member->offset + WEIR_ZIP_HEADER + (gint64) (get (header + 26, 2) + get (header + 28, 2));

  return is_record (header, "PK\3\4") && start + member->packed_size <= member->limit ? start : -1;
}

gint64
weir_zip_member_get_time (const WeirZipMember *member)
{
  int date = (int) (member->dos_time >> 16);
  int time = (int) (member->dos_time & G_MAXUINT16);
  g_autoptr (GDateTime) local = NULL;

  if (member->time >= 0)
    return member->time;
  local = g_date_time_new_local (1980 + (date >> 9), date >> 5 & 15, date & 31, time >> 11,
                                 time >> 5 & 63, 2 * (time & 31));
  return local != NULL ? g_date_time_to_unix (local) : -1;
}

char *
weir_zip_member_dup_checksum (const WeirZipMember *member)
{
  return g_strdup_printf ("crc32:%08x", member->crc);
}

gboolean
weir_zip_member_check (const WeirZipMember *member, GError **error)
{
  static const char *const methods[] = {
    [1] = "Shrink", [6] = "Implode",    [9] = "Deflate64", [12] = "bzip2",
    [14] = "LZMA",  [93] = "Zstandard", [95] = "XZ",       [98] = "PPMd",
  };
  const char *name = member->method < G_N_ELEMENTS (methods) ? methods[member->method] : NULL;

  if (member->is_encrypted)
    return fail (error, _ ("it is encrypted in the zip; download the whole zip to unpack it"));
  if (member->method == WEIR_ZIP_STORED || member->method == WEIR_ZIP_DEFLATED)
    return TRUE;
  g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED,
               /* Translators: %s is a name such as "LZMA". */
               _ ("it is packed with compression method %u (%s), which Weir cannot unpack; "
                  "download the whole zip"),
               member->method, name != NULL ? name : _ ("unknown"));
  return FALSE;
}
