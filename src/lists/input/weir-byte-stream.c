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
  const char *text; /* Borrowed; NULL when reading from fd. */
  int fd;
  gboolean owns_fd;
  gboolean seekable;
  guint64 offset;
  guint64 size; /* Only if seekable. */
  guint64 unpacked;

  WeirReadFunc func; /* Nullable: in place of both. */
  gpointer func_data;
  gboolean sniffed;
  gboolean ended;
  WeirDecompressor *decompressor; /* Owned; nullable. */
  GByteArray *held;               /* Owned: read, but not yet unpacked or handed on. */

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

gboolean
weir_byte_stream_check_size (guint64 size, GError **error)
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
  if (source->func != NULL)
    return source->func (source->func_data, buffer, size, error);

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

static gssize
read_packed (gpointer data, char *buffer, gsize size, GError **error)
{
  WeirByteStream *source = data;

  if (source->held->len == 0)
    return source->ended ? 0 : read_raw (source, buffer, size, error);

  size = MIN (size, source->held->len);
  memcpy (buffer, source->held->data, size);
  g_byte_array_remove_range (source->held, 0, size);
  return (gssize) size;
}

static gboolean
sniff (WeirByteStream *source, GError **error)
{
  if (source->sniffed || source->text != NULL)
    return TRUE;

  source->sniffed = TRUE;
  if (!hold (source, MAGIC_LENGTH, error))
    return FALSE;
  source->ended = source->held->len < MAGIC_LENGTH;
  source->decompressor =
      weir_decompressor_new (source->held->data, source->held->len, read_packed, source);
  return source->decompressor != NULL || !source->seekable ||
         weir_byte_stream_check_size (source->size, error);
}

static gssize
read_unpacked (WeirByteStream *source, char *buffer, gsize size, GError **error)
{
  if (!sniff (source, error))
    return -1;
  if (source->decompressor == NULL)
    return read_packed (source, buffer, size, error);

  /* One read of the packed file can last for megabytes. */
  return report_progress (source, error)
             ? weir_decompressor_read (source->decompressor, buffer, size, error)
             : -1;
}

gssize
weir_byte_stream_read (WeirByteStream *source, char *buffer, gsize size, GError **error)
{
  gssize length;

  if (g_cancellable_set_error_if_cancelled (source->cancellable, error))
    return -1;
  length = read_unpacked (source, buffer, size, error);
  source->unpacked += MAX (length, 0);
  return length > 0 && !weir_byte_stream_check_size (source->unpacked, error) ? -1 : length;
}

gboolean
weir_byte_stream_wait (WeirByteStream *source, gint64 deadline)
{
  if (source->seekable || source->func != NULL || source->held->len > 0)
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

WeirByteStream *
weir_byte_stream_new_for_func (WeirReadFunc func, gpointer data, GCancellable *cancellable)
{
  WeirByteStream *source = source_new ();

  source->func = func;
  source->func_data = data;
  source->cancellable = cancellable;
  return source;
}

void
weir_byte_stream_free (WeirByteStream *source)
{
  if (source->owns_fd)
    close (source->fd);
  g_clear_pointer (&source->decompressor, weir_decompressor_free);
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
  return source->seekable && source->decompressor == NULL ? source->size : 0;
}

static gint64
copy_rest (WeirByteStream *source, int fd, GError **error)
{
  g_autofree char *chunk = g_malloc (CHUNK);
  gint64 end = 0;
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
  g_clear_pointer (&source->decompressor, weir_decompressor_free);
  g_byte_array_set_size (source->held, 0);
  source->fd = fd;
  source->owns_fd = fd >= 0;
  source->seekable = TRUE;
  source->func = NULL;
  source->ended = FALSE;
  source->offset = 0;
  source->size = MAX (end, 0);
  source->unpacked = 0;
  return end >= 0;
}

WeirByteStream *
weir_byte_stream_fork (WeirByteStream *source, GError **error)
{
  WeirByteStream *fork;

  if ((!source->seekable || source->decompressor != NULL) && !spool (source, error))
    return NULL;

  fork = g_memdup2 (source, sizeof *source);
  fork->owns_fd = FALSE;
  fork->progress = NULL;
  fork->offset -= source->held->len;
  fork->ended = FALSE;
  fork->held = g_byte_array_new ();
  return fork;
}

int
weir_byte_stream_open_zip (WeirByteStream *source, GError **error)
{
  if (!sniff (source, error) || source->held->len < MAGIC_LENGTH ||
      memcmp (source->held->data, "PK\3\4", MAGIC_LENGTH) != 0)
    return -1;
  return source->seekable || spool (source, error) ? source->fd : -1;
}
