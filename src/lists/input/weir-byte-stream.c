#include "config.h"

#include "weir-byte-stream.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-decompressor.h"
#include "weir-error.h"
#include "weir-text.h"

#define MAX_UNPACKED (G_GUINT64_CONSTANT (8) << 30)
#define CHUNK 65536
#define MAGIC_LENGTH 4

struct _WeirByteStream
{
  const char *text; /* (unowned) (nullable) The text is NULL unless the stream reads from memory. */
  int fd;
  gboolean owns_fd;
  gboolean seekable;
  guint64 offset;
  guint64 size; /* The size is known only if the stream is seekable. */
  guint64 unpacked;

  /* (nullable) If this function is set, the bytes come from it, and not from @text or @fd. */
  WeirReadFunc func;
  gpointer func_data; /* (unowned) */
  gboolean sniffed;
  gboolean ended;
  WeirDecompressor *decompressor; /* (owned) (nullable) */
  GByteArray *held; /* (owned) These bytes have been read, but not yet unpacked or handed on. */

  GCancellable *cancellable; /* (unowned) (nullable) */
  WeirProgressFunc progress;
  gpointer progress_data; /* (unowned) */
};

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST, message);
  return FALSE;
}

gboolean
weir_byte_stream_check_size (guint64 size, GError **error)
{
  return size <= MAX_UNPACKED ||
         fail (error, _ ("The list is larger than the limit of 8 GiB. Split it into several."));
}

/* Waits for data or a cancel. */
static gboolean
poll_readable (WeirByteStream *stream, int milliseconds)
{
  GPollFD fds[2] = { { .fd = stream->fd, .events = G_IO_IN } };
  gboolean cancellable = g_cancellable_make_pollfd (stream->cancellable, &fds[1]);
  int ready = g_poll (fds, cancellable ? 2 : 1, milliseconds);

  if (cancellable)
    g_cancellable_release_fd (stream->cancellable);
  return ready > 0;
}

static gboolean
report_progress (WeirByteStream *stream, GError **error)
{
  double fraction = -1;

  if (stream->seekable)
    fraction = MIN ((double) stream->offset / MAX (stream->size, 1), 1);
  return stream->progress == NULL || stream->progress (fraction, stream->progress_data, error);
}

static gssize
read_once (WeirByteStream *stream, void *buffer, gsize size)
{
  if (stream->text != NULL)
    {
      size = MIN (size, stream->size - stream->offset);
      memcpy (buffer, stream->text + stream->offset, size);
      return size;
    }
  if (stream->seekable)
    return pread (stream->fd, buffer, size, stream->offset);
  if (poll_readable (stream, -1) && !g_cancellable_is_cancelled (stream->cancellable))
    return read (stream->fd, buffer, size);
  errno = EAGAIN;
  return -1;
}

static gssize
read_raw (WeirByteStream *stream, void *buffer, gsize size, GError **error)
{
  if (!report_progress (stream, error))
    return -1;
  if (stream->func != NULL)
    return stream->func (stream->func_data, buffer, size, error);

  while (!g_cancellable_set_error_if_cancelled (stream->cancellable, error))
    {
      gssize length = read_once (stream, buffer, size);

      if (length >= 0)
        {
          stream->offset += length;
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
hold (WeirByteStream *stream, guint wanted, GError **error)
{
  gssize length = 1;

  while (stream->held->len < wanted && length > 0)
    {
      guint before = stream->held->len;

      g_byte_array_set_size (stream->held, before + CHUNK);
      length = read_raw (stream, stream->held->data + before, CHUNK, error);
      g_byte_array_set_size (stream->held, before + MAX (length, 0));
    }
  return length >= 0;
}

static gssize
read_packed (gpointer data, char *buffer, gsize size, GError **error)
{
  WeirByteStream *stream = data;

  if (stream->held->len == 0)
    return stream->ended ? 0 : read_raw (stream, buffer, size, error);

  size = MIN (size, stream->held->len);
  memcpy (buffer, stream->held->data, size);
  g_byte_array_remove_range (stream->held, 0, size);
  return (gssize) size;
}

static gboolean
sniff (WeirByteStream *stream, GError **error)
{
  if (stream->sniffed || stream->text != NULL)
    return TRUE;

  stream->sniffed = TRUE;
  if (!hold (stream, MAGIC_LENGTH, error))
    return FALSE;
  stream->ended = stream->held->len < MAGIC_LENGTH;
  stream->decompressor =
      weir_decompressor_new (stream->held->data, stream->held->len, read_packed, stream);
  return stream->decompressor != NULL || !stream->seekable ||
         weir_byte_stream_check_size (stream->size, error);
}

static gssize
read_unpacked (WeirByteStream *stream, char *buffer, gsize size, GError **error)
{
  if (!sniff (stream, error))
    return -1;
  if (stream->decompressor == NULL)
    return read_packed (stream, buffer, size, error);

  /* One read of the packed file can unpack to megabytes, so progress is reported here too. */
  return report_progress (stream, error)
             ? weir_decompressor_read (stream->decompressor, buffer, size, error)
             : -1;
}

gssize
weir_byte_stream_read (WeirByteStream *stream, char *buffer, gsize size, GError **error)
{
  gssize length;

  if (g_cancellable_set_error_if_cancelled (stream->cancellable, error))
    return -1;
  length = read_unpacked (stream, buffer, size, error);
  stream->unpacked += MAX (length, 0);
  return length > 0 && !weir_byte_stream_check_size (stream->unpacked, error) ? -1 : length;
}

gboolean
weir_byte_stream_wait (WeirByteStream *stream, gint64 deadline)
{
  if (stream->seekable || stream->func != NULL || stream->held->len > 0)
    return TRUE;
  return poll_readable (stream, MAX (deadline - g_get_monotonic_time (), 0) / 1000);
}

static WeirByteStream *
stream_new (WeirByteStream fields)
{
  fields.held = g_byte_array_new ();
  return g_memdup2 (&fields, sizeof fields);
}

WeirByteStream *
weir_byte_stream_open (const char *path, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeirByteStream) stream = stream_new ((WeirByteStream){ .cancellable = cancellable });
  gboolean is_stdin = g_str_equal (path, "-");
  struct stat status;

  /* Without O_NONBLOCK, opening a named pipe could not be cancelled. */
  stream->fd = is_stdin ? STDIN_FILENO : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  stream->owns_fd = !is_stdin && stream->fd >= 0;
  if (stream->fd < 0 || fstat (stream->fd, &status) != 0)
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

  stream->seekable = S_ISREG (status.st_mode) && lseek (stream->fd, 0, SEEK_CUR) == 0;
  stream->size = status.st_size;
  return g_steal_pointer (&stream);
}

WeirByteStream *
weir_byte_stream_new_for_text (const char *text, gsize length)
{
  return stream_new ((WeirByteStream){ .text = text, .size = length, .seekable = TRUE });
}

WeirByteStream *
weir_byte_stream_new_for_func (WeirReadFunc func, gpointer data, GCancellable *cancellable)
{
  return stream_new (
      (WeirByteStream){ .func = func, .func_data = data, .cancellable = cancellable });
}

void
weir_byte_stream_free (WeirByteStream *stream)
{
  if (stream->owns_fd)
    close (stream->fd);
  g_clear_pointer (&stream->decompressor, weir_decompressor_free);
  g_byte_array_unref (stream->held);
  g_free (stream);
}

void
weir_byte_stream_watch (WeirByteStream *stream, WeirProgressFunc func, gpointer user_data)
{
  stream->progress = func;
  stream->progress_data = user_data;
}

guint64
weir_byte_stream_get_size (WeirByteStream *stream)
{
  return stream->seekable && stream->decompressor == NULL ? stream->size : 0;
}

static gint64
copy_rest (WeirByteStream *stream, int fd, GError **error)
{
  g_autofree char *chunk = g_malloc (CHUNK);
  gint64 end = 0;
  gssize length;

  while ((length = weir_byte_stream_read (stream, chunk, CHUNK, error)) > 0)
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
spool (WeirByteStream *stream, GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("weir-list-XXXXXX", &path, NULL);
  gint64 end;

  if (path != NULL)
    unlink (path);
  end = copy_rest (stream, fd, error);
  if (stream->owns_fd)
    close (stream->fd);
  g_clear_pointer (&stream->decompressor, weir_decompressor_free);
  g_byte_array_set_size (stream->held, 0);
  stream->fd = fd;
  stream->owns_fd = fd >= 0;
  stream->seekable = TRUE;
  stream->func = NULL;
  stream->ended = FALSE;
  stream->offset = 0;
  stream->size = MAX (end, 0);
  stream->unpacked = 0;
  return end >= 0;
}

WeirByteStream *
weir_byte_stream_fork (WeirByteStream *stream, GError **error)
{
  WeirByteStream *fork;

  if ((!stream->seekable || stream->decompressor != NULL) && !spool (stream, error))
    return NULL;

  fork = stream_new (*stream);
  fork->owns_fd = FALSE;
  fork->progress = NULL;
  fork->offset -= stream->held->len;
  fork->ended = FALSE;
  return fork;
}

int
weir_byte_stream_open_zip (WeirByteStream *stream, GError **error)
{
  if (!sniff (stream, error) || stream->held->len < MAGIC_LENGTH ||
      memcmp (stream->held->data, "PK\3\4", MAGIC_LENGTH) != 0)
    return -1;
  return stream->seekable || spool (stream, error) ? stream->fd : -1;
}
