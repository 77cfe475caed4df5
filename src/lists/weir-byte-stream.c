#include "config.h"

#include "weir-byte-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-error.h"
#include "weir-text.h"

#define MAX_UNPACKED (G_GUINT64_CONSTANT (8) << 30)
#define CHUNK 65536
#define GZIP_MAGIC "\x1f\x8b"
#define GZIP_MAGIC_LENGTH 2

struct _WeirByteStream
{
  const char *text; /* Borrowed; NULL when reading from fd. */
  int fd;
  gboolean owns_fd;
  gboolean seekable;
  guint64 offset;
  guint64 size; /* Only if seekable. */
  guint64 unpacked;

  GConverter *gunzip; /* Owned; NULL unless gzipped. */
  gboolean inside_member;
  GByteArray *held; /* Owned: read, but not yet unpacked or handed on. */

  GCancellable *cancellable; /* Borrowed. */
  WeirSourceProgress progress;
  gpointer progress_data;
};

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST, message);
  return FALSE;
}

static gboolean
check_size (guint64 size, GError **error)
{
  return size <= MAX_UNPACKED ||
         fail (error, _ ("The list is larger than the limit of 8 GiB. Split it into several."));
}

/* Waits for data or a cancel. */
static gboolean
poll_readable (WeirByteStream *source, int milliseconds)
{
  GPollFD fds[2] = { { .fd = source->fd, .events = G_IO_IN } };
  gboolean cancellable = g_cancellable_make_pollfd (source->cancellable, &fds[1]);
  int ready = g_poll (fds, cancellable ? 2 : 1, milliseconds);

  if (cancellable)
    g_cancellable_release_fd (source->cancellable);
  return ready > 0;
}

static gboolean
report_progress (WeirByteStream *source, GError **error)
{
  double fraction = -1;

  if (source->seekable)
    fraction = MIN ((double) source->offset / MAX (source->size, 1), 1);
  return source->progress == NULL || source->progress (fraction, source->progress_data, error);
}

static gssize
read_once (WeirByteStream *source, void *buffer, gsize size)
{
  if (source->text != NULL)
    {
      size = MIN (size, source->size - source->offset);
      memcpy (buffer, source->text + source->offset, size);
      return size;
    }
  if (source->seekable)
    return pread (source->fd, buffer, size, source->offset);
  if (poll_readable (source, -1) && !g_cancellable_is_cancelled (source->cancellable))
    return read (source->fd, buffer, size);
  errno = EAGAIN;
  return -1;
}

static gssize
read_raw (WeirByteStream *source, void *buffer, gsize size, GError **error)
{
  if (!report_progress (source, error))
    return -1;

  while (!g_cancellable_set_error_if_cancelled (source->cancellable, error))
    {
      gssize length = read_once (source, buffer, size);

      if (length >= 0)
        {
          source->offset += length;
          return length;
        }
      if (errno != EINTR && errno != EAGAIN)
        {
          g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST, _ ("The file cannot be read: %s"),
                       g_strerror (errno));
          break;
        }
    }
  return -1;
}

/* Reads until @wanted bytes are held, or to the end. */
static gboolean
hold (WeirByteStream *source, guint wanted, GError **error)
{
  gssize length = 1;

  while (source->held->len < wanted && length > 0)
    {
      guint before = source->held->len;

      g_byte_array_set_size (source->held, before + CHUNK);
      length = read_raw (source, source->held->data + before, CHUNK, error);
      g_byte_array_set_size (source->held, before + MAX (length, 0));
    }
  return length >= 0;
}

static gboolean
holds_gzip (WeirByteStream *source)
{
  return source->held->len >= GZIP_MAGIC_LENGTH &&
         memcmp (source->held->data, GZIP_MAGIC, GZIP_MAGIC_LENGTH) == 0;
}

static gssize
read_gzip (WeirByteStream *source, char *buffer, gsize size, GError **error)
{
  gsize written = 0;

  while (written == 0)
    {
      GConverterResult result = G_CONVERTER_ERROR;
      gsize taken = 0;

      if (!hold (source, source->inside_member ? 1 : GZIP_MAGIC_LENGTH, error))
        return -1;
      /* Tapes and some archivers pad the last member with zeros. */
      if (!source->inside_member && (source->held->len == 0 || source->held->data[0] == 0))
        return 0;

      if (source->held->len > 0)
        result = g_converter_convert (source->gunzip, source->held->data, source->held->len, buffer,
                                      size, G_CONVERTER_NO_FLAGS, &taken, &written, NULL);
      if (result == G_CONVERTER_ERROR)
        {
          fail (error, _ ("The gzip file is damaged or cut short. Download or copy it again."));
          return -1;
        }

      g_byte_array_remove_range (source->held, 0, taken);
      source->inside_member = result != G_CONVERTER_FINISHED;
      if (!source->inside_member)
        g_converter_reset (source->gunzip);
    }
  return written;
}

static gssize
read_unpacked (WeirByteStream *source, char *buffer, gsize size, GError **error)
{
  if (source->offset == 0 && source->text == NULL)
    {
      if (!hold (source, GZIP_MAGIC_LENGTH, error))
        return -1;
      if (holds_gzip (source))
        source->gunzip = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
      else if (source->seekable && !check_size (source->size, error))
        return -1;
      else if (source->held->len == 0)
        return 0;
    }

  if (source->gunzip != NULL)
    return read_gzip (source, buffer, size, error);
  if (source->held->len == 0)
    return read_raw (source, buffer, size, error);

  size = MIN (size, source->held->len);
  memcpy (buffer, source->held->data, size);
  g_byte_array_remove_range (source->held, 0, size);
  return size;
}

gssize
weir_byte_stream_read (WeirByteStream *source, char *buffer, gsize size, GError **error)
{
  gssize length;

  if (g_cancellable_set_error_if_cancelled (source->cancellable, error))
    return -1;
  length = read_unpacked (source, buffer, size, error);
  source->unpacked += MAX (length, 0);
  return length > 0 && !check_size (source->unpacked, error) ? -1 : length;
}

gboolean
weir_byte_stream_wait (WeirByteStream *source, gint64 deadline)
{
  if (source->seekable || source->held->len > 0)
    return TRUE;
  return poll_readable (source, MAX (deadline - g_get_monotonic_time (), 0) / 1000);
}

static WeirByteStream *
source_new (void)
{
  WeirByteStream *source = g_new0 (WeirByteStream, 1);

  source->held = g_byte_array_new ();
  return source;
}

WeirByteStream *
weir_byte_stream_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeirByteStream) source = source_new ();
  gboolean is_stdin = g_str_equal (path, "-");
  struct stat status;

  /* Without O_NONBLOCK, opening a named pipe could not be cancelled. */
  source->fd = is_stdin ? STDIN_FILENO : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  source->owns_fd = !is_stdin && source->fd >= 0;
  if (source->fd < 0 || fstat (source->fd, &status) != 0)
    {
      const char *cause = g_strerror (errno);
      g_autofree char *shown = weir_text_printable (path);

      if (strstr (path, "://") != NULL)
        fail (error, _ ("A list must be a file, not a URL. Download the list first."));
      else
        g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST, _ ("“%s” cannot be opened: %s"), shown,
                     cause);
      return NULL;
    }

  source->cancellable = cancellable;
  source->seekable = S_ISREG (status.st_mode) && lseek (source->fd, 0, SEEK_CUR) == 0;
  source->size = status.st_size;
  return g_steal_pointer (&source);
}

WeirByteStream *
weir_byte_stream_new_for_text (const char *text, gsize length)
{
  WeirByteStream *source = source_new ();

  source->text = text;
  source->size = length;
  source->seekable = TRUE;
  return source;
}

void
weir_byte_stream_free (WeirByteStream *source)
{
  if (source->owns_fd)
    close (source->fd);
  g_clear_object (&source->gunzip);
  g_byte_array_unref (source->held);
  g_free (source);
}

void
weir_byte_stream_watch (WeirByteStream *source, WeirSourceProgress func, gpointer user_data)
{
  source->progress = func;
  source->progress_data = user_data;
}

guint64
weir_byte_stream_get_size (WeirByteStream *source)
{
  return source->seekable && source->gunzip == NULL ? source->size : 0;
}

/* Copies what is left into @fd, from its offset 1: a source at 0 would be sniffed again. */
static gint64
copy_rest (WeirByteStream *source, int fd, GError **error)
{
  g_autofree char *chunk = g_malloc (CHUNK);
  gint64 end = 1;
  gssize length;

  while ((length = weir_byte_stream_read (source, chunk, CHUNK, error)) > 0)
    {
      if (pwrite (fd, chunk, length, end) != length)
        {
          fail (error, _ ("There is no room for the list in the temporary folder. Give it as an "
                          "unpacked file."));
          return -1;
        }
      end += length;
    }
  return length < 0 ? -1 : end;
}

/* Moves what is left into a temporary file, so that it can be read twice. */
static gboolean
spool (WeirByteStream *source, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("weir-list-XXXXXX", &path, NULL);
  gint64 end;

  if (path != NULL)
    unlink (path);
  end = copy_rest (source, fd, error);
  if (source->owns_fd)
    close (source->fd);
  g_clear_object (&source->gunzip);
  g_byte_array_set_size (source->held, 0);
  source->fd = fd;
  source->owns_fd = fd >= 0;
  source->seekable = TRUE;
  source->offset = 1;
  source->size = MAX (end, 1);
  source->unpacked = 0;
  return end >= 0;
}

WeirByteStream *
weir_byte_stream_fork (WeirByteStream *source, GError **error)
{
  WeirByteStream *fork;

  if ((!source->seekable || source->gunzip != NULL) && !spool (source, error))
    return NULL;

  fork = g_memdup2 (source, sizeof *source);
  fork->owns_fd = FALSE;
  fork->progress = NULL;
  fork->offset -= source->held->len;
  fork->held = g_byte_array_new ();
  return fork;
}
