#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirByteStream gives the bytes of a file, a pipe or a string, and unpacks them if they are
 * compressed. */
typedef struct _WeirByteStream WeirByteStream;

/* Fills @buffer, and returns the number of bytes, 0 at the end, or -1 on an error. */
typedef gssize (*WeirReadFunc) (gpointer data, char *buffer, gsize size, GError **error);
typedef gboolean (*WeirProgressFunc) (double fraction, gpointer user_data, GError **error);

/* Opens the file at @path, or standard input if @path is "-". */
WeirByteStream *weir_byte_stream_open (const char *path, GCancellable *cancellable, GError **error);
/* Makes a stream of @text, which must outlive the stream. */
WeirByteStream *weir_byte_stream_new_for_text (const char *text, gsize length);
/* Makes a stream of the bytes that @func gives. */
WeirByteStream *
weir_byte_stream_new_for_func (WeirReadFunc func, gpointer data, GCancellable *cancellable);
void weir_byte_stream_free (WeirByteStream *stream);

/* Makes the stream call @func before each read. */
void weir_byte_stream_watch (WeirByteStream *stream, WeirProgressFunc func, gpointer user_data);
/* Returns the unpacked size, or 0 if that size is not known. */
guint64 weir_byte_stream_get_size (WeirByteStream *stream);
/* Waits until a read would not block, and returns FALSE if the monotonic time @deadline comes
 * first. */
gboolean weir_byte_stream_wait (WeirByteStream *stream, gint64 deadline);
/* Returns 0 at the end and -1 on an error. */
gssize weir_byte_stream_read (WeirByteStream *stream, char *buffer, gsize size, GError **error);
/* Returns a second stream of the bytes that are left, which must be freed before @stream. A pipe is
 * first copied to a temporary file. */
WeirByteStream *weir_byte_stream_fork (WeirByteStream *stream, GError **error);

/* Returns a file descriptor for the whole stream if the stream is a zip archive, or else -1. The
 * stream owns the descriptor. Call this before any read. */
int weir_byte_stream_open_zip (WeirByteStream *stream, GError **error);

/* Fails if @size is past the limit on the unpacked size of a list. */
gboolean weir_byte_stream_check_size (guint64 size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirByteStream, weir_byte_stream_free)

G_END_DECLS
