#include "config.h"

#include "weir-zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK 65536
#define MAX_MEMBERS 10000

struct _WeirZip
{
  WeirListReader *reader; /* (unowned) */
  int fd;
  GPtrArray *names;        /* (owned) */
  struct archive *archive; /* (owned) (nullable) */
  guint n_passed;          /* The archive has read the headers of this many files. */
  guint64 unpacked;
};

void
weir_zip_report_damage (WeirZip *self)
{
  weir_list_reader_fail (self->reader, _ ("The workbook or zip archive is damaged or cut short. "
                                          "Download or copy it again."));
}

static gboolean
rewind_archive (WeirZip *self)
{
  g_clear_pointer (&self->archive, archive_read_free);
  self->archive = archive_read_new ();
  self->n_passed = 0;
  archive_read_support_format_zip_seekable (self->archive);
  if (lseek (self->fd, 0, SEEK_SET) != 0 ||
      archive_read_open_fd (self->archive, self->fd, BLOCK) != ARCHIVE_OK)
    weir_zip_report_damage (self);
  return self->reader->error == NULL;
}

static struct archive_entry *
next_file (WeirZip *self)
{
  struct archive_entry *entry = NULL;
  int status;

  do
    status = archive_read_next_header (self->archive, &entry);
  while (status != ARCHIVE_EOF && status >= ARCHIVE_WARN && !S_ISREG (archive_entry_mode (entry)));

  if (status < ARCHIVE_WARN)
    weir_zip_report_damage (self);
  self->n_passed++;
  return status != ARCHIVE_EOF && status >= ARCHIVE_WARN ? entry : NULL;
}

WeirZip *
weir_zip_new (WeirListReader *reader, int fd)
{
  g_autoptr (WeirZip) self = g_new (WeirZip, 1);
  struct archive_entry *entry;
  guint64 promised = 0;

  *self = (WeirZip){ .reader = reader, .fd = fd, .names = g_ptr_array_new_with_free_func (g_free) };
  rewind_archive (self);
  while (reader->error == NULL && (entry = next_file (self)) != NULL)
    {
      const char *name = archive_entry_pathname (entry);

      /* libarchive gives no name at all if the locale cannot spell it. */
      g_ptr_array_add (self->names, name != NULL ? g_strdup (name)
                                                 : g_strdup_printf ("%u", self->names->len + 1));
      if (archive_entry_is_encrypted (entry))
        weir_list_reader_fail (reader, _ ("The archive has a password. Unpack it first."));
      promised += CLAMP (archive_entry_size (entry), 0, G_MAXINT64 / 2);
      if (weir_byte_stream_check_size (promised, &reader->error) && self->names->len > MAX_MEMBERS)
        weir_list_reader_fail (reader, _ ("The archive has more files than the limit of 10,000."));
    }
  return reader->error == NULL ? g_steal_pointer (&self) : NULL;
}

void
weir_zip_free (WeirZip *self)
{
  g_clear_pointer (&self->archive, archive_read_free);
  g_ptr_array_unref (self->names);
  g_free (self);
}

const GPtrArray *
weir_zip_get_names (WeirZip *self)
{
  return self->names;
}

gboolean
weir_zip_has (WeirZip *self, const char *name)
{
  return g_ptr_array_find_with_equal_func (self->names, name, g_str_equal, NULL);
}

gboolean
weir_zip_open (WeirZip *self, const char *name)
{
  guint index = 0;

  if (self->reader->error != NULL ||
      !g_ptr_array_find_with_equal_func (self->names, name, g_str_equal, &index) ||
      (index < self->n_passed && !rewind_archive (self)))
    return FALSE;

  while (self->n_passed <= index)
    if (next_file (self) == NULL)
      return FALSE;
  return TRUE;
}

gssize
weir_zip_read (gpointer zip, char *buffer, gsize size, GError **unused)
{
  WeirZip *self = zip;
  WeirListReader *reader = self->reader;
  gssize length;

  if (reader->error != NULL ||
      g_cancellable_set_error_if_cancelled (reader->cancellable, &reader->error) ||
      (reader->sink->progress != NULL &&
       !reader->sink->progress (-1, reader->user_data, &reader->error)))
    return -1;

  length = archive_read_data (self->archive, buffer, size);
  if (length < 0)
    weir_zip_report_damage (self);
  else
    weir_byte_stream_check_size (self->unpacked += length, &reader->error);
  return reader->error == NULL ? length : -1;
}
