#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The bytes of a file, a pipe or a string, unpacked if they are compressed. */
typedef struct _WeirByteStream WeirByteStream;

/* Fills @buffer, and returns the number of bytes, 0 at the end, or -1 on an error. */
typedef gssize (*WeirReadFunc) (gpointer data, char *buffer, gsize size, GError **error);
typedef gboolean (*WeirProgressFunc) (double fraction, gpointer user_data, GError **error);

/* "-" is standard input. */
WeirByteStream *weir_byte_stream_open (const char *path, GCancellable *cancellable, GError **error);
/* @text is borrowed. */
WeirByteStream *weir_byte_stream_new_for_text (const char *text, gsize length);
/* Makes a stream of the bytes that @func gives. */
WeirByteStream *
weir_byte_stream_new_for_func (WeirReadFunc func, gpointer data, GCancellable *cancellable);
void weir_byte_stream_free (WeirByteStream *stream);

/* @func is called before each read. */
void weir_byte_stream_watch (WeirByteStream *stream, WeirProgressFunc func, gpointer user_data);
/* The unpacked size if it is known, else 0. */
guint64 weir_byte_stream_get_size (WeirByteStream *stream);
/* Whether a read would not block, or stops blocking by the monotonic time @deadline. */
gboolean weir_byte_stream_wait (WeirByteStream *stream, gint64 deadline);
/* Returns 0 at the end and -1 on an error. */
gssize weir_byte_stream_read (WeirByteStream *stream, char *buffer, gsize size, GError **error);
/* A second reader of what is left, to be freed first. A pipe is read to its end for this. */
WeirByteStream *weir_byte_stream_fork (WeirByteStream *stream, GError **error);

/* Before any read: a descriptor of all of it if it is a zip archive, which the stream still owns;
 * else -1. */
int weir_byte_stream_open_zip (WeirByteStream *stream, GError **error);

/* Fails past the limit on a list's unpacked size. */
gboolean weir_byte_stream_check_size (guint64 size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirByteStream, weir_byte_stream_free)

G_END_DECLS
