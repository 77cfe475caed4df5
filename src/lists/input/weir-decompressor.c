#include "config.h"

#include "weir-decompressor.h"

#include <archive.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-crc.h"
#include "weir-error.h"

#define CHUNK 65536

static const struct
{
  const char *magic; /* (unowned) */
  const char *name;  /* (unowned) */
  int (*support) (struct archive *archive);
} formats[] = {
  { "\x1f\x8b", "gzip", archive_read_support_filter_gzip },
  { "\3757zX", "xz", archive_read_support_filter_xz },
  { "\x28\xb5\x2f\xfd", "zstd", archive_read_support_filter_zstd },
  { "BZh", "bzip2", archive_read_support_filter_bzip2 },
};

struct _WeirDecompressor
{
  gsize format;
  WeirReadFunc func;
  gpointer data;           /* (unowned) */
  struct archive *archive; /* (owned) (nullable) The archive is opened by the first read. */
  GError *error;           /* (owned) (nullable) This error came from @func. */
  gboolean empty;

  /* libarchive does not check gzip's CRC. These fields check the CRC of a file that has one
   * member. */
  guint n_gzip_starts;
  guint64 last_bytes;
  guint32 crc;

  char chunk[CHUNK];
};

static la_ssize_t
read_chunk (struct archive *archive, void *data, const void **chunk)
{
  WeirDecompressor *self = data;
  gssize size =
      self->error == NULL ? self->func (self->data, self->chunk, CHUNK, &self->error) : -1;

  for (gssize i = 0; i < size && self->format == 0; i++)
    {
      self->last_bytes = self->last_bytes >> 8 | (guint64) (guchar) self->chunk[i] << 56;
      self->n_gzip_starts += self->last_bytes >> 40 == 0x088b1f;
    }
  *chunk = self->chunk;
  return size;
}

static gboolean
open_archive (WeirDecompressor *self)
{
  struct archive_entry *entry;
  int status;

  self->archive = archive_read_new ();
  formats[self->format].support (self->archive);
  archive_read_support_format_raw (self->archive);
  archive_read_support_format_empty (self->archive);
  if (archive_read_open (self->archive, self, NULL, read_chunk, NULL) != ARCHIVE_OK)
    return FALSE;

  status = archive_read_next_header (self->archive, &entry);
  self->empty = status == ARCHIVE_EOF;
  return status >= ARCHIVE_OK && archive_filter_count (self->archive) > 1;
}

static gboolean
has_wrong_crc (const WeirDecompressor *self)
{
  /* Tapes and some archivers pad the end with zeros, which hides the CRC. */
  return self->n_gzip_starts == 1 && archive_filter_count (self->archive) == 2 &&
         self->last_bytes >> 32 != 0 && (guint32) self->last_bytes != self->crc;
}

gssize
weir_decompressor_read (WeirDecompressor *self, char *buffer, gsize size, GError **error)
{
  gssize length = -1;

  if (self->archive != NULL || open_archive (self))
    length = self->empty ? 0 : archive_read_data (self->archive, buffer, size);
  if (length > 0 && self->format == 0)
    self->crc = weir_crc (WEIR_CRC_32, self->crc, (const guint8 *) buffer, length);

  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  else if (length < 0 || (length == 0 && has_wrong_crc (self)))
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST,
                 /* Translators: %s is "gzip", "xz" or the like. */
                 _ ("The %s file is damaged or cut short. Download or copy it again."),
                 formats[self->format].name);
  else
    return length;
  return -1;
}

WeirDecompressor *
weir_decompressor_new (const guint8 *start, gsize size, WeirReadFunc func, gpointer data)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (size >= strlen (formats[i].magic) &&
        memcmp (start, formats[i].magic, strlen (formats[i].magic)) == 0)
      {
        WeirDecompressor *self = g_new0 (WeirDecompressor, 1);

        self->format = i;
        self->func = func;
        self->data = data;
        return self;
      }
  return NULL;
}

void
weir_decompressor_free (WeirDecompressor *self)
{
  g_clear_pointer (&self->archive, archive_read_free);
  g_clear_error (&self->error);
  g_free (self);
}
