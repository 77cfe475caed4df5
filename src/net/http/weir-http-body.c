#include "config.h"

#include "weir-http-body.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-chunk-decoder.h"
#include "weir-error.h"
#include "weir-http-failure.h"

/* Up to this much of an unwanted body is read, to keep its connection usable. */
#define MAX_LEFTOVER (32 * 1024)
#define LINE_END ((gint64) strlen ("\r\n"))

typedef struct
{
  WeirBody parent;

  SoupMessage *message;       /* (owned) */
  GInputStream *stream;       /* (owned) (nullable) The stream is NULL once the body is over. */
  WeirConnection *connection; /* (owned) (nullable) The connection is NULL once the body is over. */
  /* (unowned) (nullable) This is the stream to read from. For chunks, it lies beneath libsoup's
   * decoder. */
  GPollableInputStream *input;

  gboolean chunked;
  WeirChunkDecoder chunks;
  gint64 length; /* The length is -1 if it is not known. */
  gint64 received;
  gboolean unconfirmed;
  GError *error; /* (owned) (nullable) The error says why the body ended before it was whole. */

  gboolean drained; /* The last read found nothing more. */
  GSource *wait;    /* (owned) (nullable) */
  WeirBodyFunc wait_func;
  gpointer wait_data; /* (unowned) */
} HttpBody;

/* libsoup mistakes a close after any header line for the end of the headers. The only trace is in
 * its count of header bytes. This function returns how many more bytes came than the lines account
 * for, if they were written in the usual way. */
static gint64
count_bytes_after_headers (SoupMessage *message)
{
  const char *phrase = soup_message_get_reason_phrase (message);
  gint64 count = (gint64) soup_message_metrics_get_response_header_bytes_received (
      soup_message_get_metrics (message));
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  count -= strlen ("HTTP/1.1 200 ") + (phrase != NULL ? strlen (phrase) : 0) + LINE_END;
  soup_message_headers_iter_init (&iter, soup_message_get_response_headers (message));
  while (soup_message_headers_iter_next (&iter, &name, &value))
    count -= strlen (name) + strlen (": ") + strlen (value) + LINE_END;
  return count;
}

static GError *
new_cut_headers_error (void)
{
  return g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                              _ ("the connection closed in the middle of the headers"));
}

GError *
weir_http_body_check_headers (SoupMessage *message)
{
  return count_bytes_after_headers (message) == 0 ? new_cut_headers_error () : NULL;
}

/* Several Content-Length headers must agree, although libsoup would believe the last. */
static gboolean
parse_length (SoupMessageHeaders *headers, gint64 *length)
{
  g_auto (GStrv) values =
      g_strsplit (soup_message_headers_get_list (headers, "Content-Length"), ",", -1);

  for (GStrv value = values; *value != NULL; value++)
    {
      guint64 number;

      if (!g_ascii_string_to_unsigned (g_strstrip (*value), 10, 0, G_MAXINT64, &number, NULL) ||
          (value != values && (gint64) number != *length))
        return FALSE;
      *length = (gint64) number;
    }
  return values[0] != NULL;
}

/* This function avoids soup_message_headers_get_encoding(), which in some versions lets "identity"
 * hide a length. */
static gboolean
read_framing (HttpBody *body)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (body->message);
  const char *codings = soup_message_headers_get_list (headers, "Transfer-Encoding");
  guint status = soup_message_get_status (body->message);

  body->length = -1;
  if (status == SOUP_STATUS_NO_CONTENT || status == SOUP_STATUS_NOT_MODIFIED ||
      soup_message_get_method (body->message) == SOUP_METHOD_HEAD)
    body->length = 0;
  else if (codings != NULL && g_ascii_strcasecmp (codings, "identity") != 0)
    return body->chunked = g_ascii_strcasecmp (codings, "chunked") == 0;
  else if (soup_message_headers_get_list (headers, "Content-Length") != NULL)
    return parse_length (headers, &body->length);
  return TRUE;
}

static GInputStream *
look_beneath (GInputStream *stream, const char *type)
{
  if (!G_IS_FILTER_INPUT_STREAM (stream) || !g_str_equal (G_OBJECT_TYPE_NAME (stream), type))
    return NULL;
  return g_filter_input_stream_get_base_stream (G_FILTER_INPUT_STREAM (stream));
}

/* libsoup mistakes cut or garbled chunks for the end of the body, so chunks are read from beneath
 * its decoder. Those layers are not public API, so this function returns NULL if it finds anything
 * unexpected. */
static GPollableInputStream *
find_input (GInputStream *stream, gboolean chunked)
{
  if (chunked && g_signal_lookup ("eof", G_OBJECT_TYPE (stream)) == 0)
    return NULL;
  if (chunked)
    stream = look_beneath (look_beneath (stream, "SoupClientInputStream"), "SoupBodyInputStream");
  return G_IS_POLLABLE_INPUT_STREAM (stream) ? G_POLLABLE_INPUT_STREAM (stream) : NULL;
}

/* libsoup keeps a connection only if it has seen the end of the body itself. Returns whether
 * libsoup has seen it now. */
static gboolean
show_end (HttpBody *body)
{
  guint8 more;

  if (!body->chunked)
    return g_pollable_input_stream_read_nonblocking (body->input, &more, 1, NULL, NULL) == 0;

  g_signal_emit_by_name (body->stream, "eof");
  return TRUE;
}

/* Closing a stream that has not seen its end disconnects, without waiting. */
static void
let_go (HttpBody *body, gboolean at_end)
{
  WeirConnection *connection = g_steal_pointer (&body->connection);

  at_end = at_end && show_end (body);
  g_input_stream_close (body->stream, NULL, NULL);
  g_clear_object (&body->stream);
  body->input = NULL;

  /* A server that counts connections may go on refusing this connection while it serves others. */
  if (at_end && !weir_http_failure_is_refusal (soup_message_get_status (body->message)))
    weir_connection_keep (connection, soup_message_is_keepalive (body->message));
  else
    weir_connection_drop (connection);
}

static void
fail (HttpBody *body, GError *error)
{
  body->error = error;
  let_go (body, FALSE);
}

static GError *
new_cut_body_error (HttpBody *body)
{
  g_autofree char *received = g_format_size (body->received);
  g_autofree char *length = g_format_size (MAX (body->length, 0));

  if (body->length < 0 || g_str_equal (received, length))
    return g_error_new (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                        _ ("the connection closed after %s, before the end"), received);
  return g_error_new (WEIR_ERROR, WEIR_ERROR_TEMPORARY, _ ("the connection closed after %s of %s"),
                      received, length);
}

static void
on_closed (HttpBody *body)
{
  if (body->length >= 0 || (body->chunked && !weir_chunk_decoder_is_whole (&body->chunks)))
    fail (body, new_cut_body_error (body));
  /* Only the headers vouch for an empty body without a length, so any doubt about them counts as a
   * cut. */
  else if (!body->chunked && body->received == 0 &&
           count_bytes_after_headers (body->message) != LINE_END)
    fail (body, new_cut_headers_error ());
  else
    let_go (body, TRUE);
}

/* Accounts for @count bytes that came into @buffer, and returns how many of them are data. */
static gsize
on_received (HttpBody *body, guint8 *buffer, gsize count)
{
  if (body->chunked)
    count = weir_chunk_decoder_decode (&body->chunks, buffer, count);
  body->received += count;

  if (body->chunks.state == WEIR_CHUNKS_BROKEN)
    fail (body, g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                                     _ ("the reply's chunks are garbled")));
  else if (body->chunks.state == WEIR_CHUNKS_ENDED || body->received == body->length)
    let_go (body, TRUE);
  return count;
}

/* TLS yields one record of 16 KiB at a time, and the disk is better served by larger writes. */
static gsize
read_what_has_arrived (HttpBody *body, guint8 *buffer, gsize size)
{
  gsize filled = 0;

  while (filled < size && body->stream != NULL)
    {
      g_autoptr (GError) cause = NULL;
      guint64 left = body->length >= 0 ? (guint64) (body->length - body->received) : G_MAXUINT64;
      gssize count = g_pollable_input_stream_read_nonblocking (
          body->input, buffer + filled, MIN (size - filled, left), NULL, &cause);

      body->drained = g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK);
      body->unconfirmed = g_error_matches (cause, G_TLS_ERROR, G_TLS_ERROR_EOF);
      if (count > 0)
        filled += on_received (body, buffer + filled, count);
      else if (count == 0 || g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) ||
               body->unconfirmed)
        on_closed (body);
      else if (body->drained)
        break;
      else if (weir_chunk_decoder_is_whole (&body->chunks))
        let_go (body, FALSE);
      else
        fail (body, weir_http_failure_in_transit (cause));
    }
  return filled;
}

static void
stop_waiting (HttpBody *body)
{
  if (body->wait != NULL)
    g_source_destroy (body->wait);
  g_clear_pointer (&body->wait, g_source_unref);
}

static void
free_body (WeirBody *base)
{
  HttpBody *body = (HttpBody *) base;
  guint8 leftover[MAX_LEFTOVER];

  stop_waiting (body);
  if (body->length - body->received <= MAX_LEFTOVER)
    read_what_has_arrived (body, leftover, sizeof leftover);
  if (body->stream != NULL)
    let_go (body, FALSE);
  g_clear_error (&body->error);
  g_object_unref (body->message);
  g_free (body);
}

static gssize
read_body (WeirBody *base, guint8 *buffer, gsize size, GError **error)
{
  HttpBody *body = (HttpBody *) base;
  gsize count = read_what_has_arrived (body, buffer, size);

  /* The bytes that came before a cut are handed over first, so that the download can resume after
   * them. */
  if (count > 0)
    return (gssize) count;
  if (body->stream != NULL)
    return WEIR_READ_WOULD_BLOCK;
  if (body->error == NULL)
    return body->unconfirmed ? WEIR_READ_UNCONFIRMED_END : 0;
  g_propagate_error (error, g_error_copy (body->error));
  return WEIR_READ_FAILED;
}

static gboolean
on_wait_over (gpointer user_data)
{
  HttpBody *body = user_data;

  stop_waiting (body);
  body->wait_func (body->wait_data);
  return G_SOURCE_REMOVE;
}

static gboolean
on_readable (GObject *connection, gpointer user_data)
{
  return on_wait_over (user_data);
}

static void
wait_for_body (WeirBody *base, WeirBodyFunc func, gpointer user_data)
{
  HttpBody *body = (HttpBody *) base;

  stop_waiting (body);
  if (func == NULL)
    return;

  body->wait_func = func;
  body->wait_data = user_data;
  /* The source watches only the socket, and is blind to what TLS has already decrypted. */
  if (body->input != NULL && body->drained)
    {
      body->wait = g_pollable_input_stream_create_source (body->input, NULL);
      g_source_set_callback (body->wait, G_SOURCE_FUNC (on_readable), body, NULL);
    }
  else
    {
      body->wait = g_timeout_source_new (0);
      g_source_set_callback (body->wait, on_wait_over, body, NULL);
    }
  g_source_attach (body->wait, g_main_context_get_thread_default ());
}

/* Some servers send a web page or chunks even after a HEAD, which would be read as the next
 * reply. */
static gboolean
may_have_stray_body (SoupMessage *message)
{
  return soup_message_get_method (message) == SOUP_METHOD_HEAD &&
         (soup_message_get_status (message) >= SOUP_STATUS_BAD_REQUEST ||
          soup_message_headers_get_list (soup_message_get_response_headers (message),
                                         "Transfer-Encoding") != NULL);
}

/* Two headers without a space after the colon give the same count as headers that were cut. The
 * headers are whole if the connection is still open, or if they come the same way twice. */
static void
end_empty_body (HttpBody *body)
{
  body->unconfirmed =
      count_bytes_after_headers (body->message) == 0 && !weir_connection_is_open (body->connection);
  let_go (body, !body->unconfirmed && !may_have_stray_body (body->message));
  if (body->unconfirmed)
    body->length = -1;
}

WeirBody *
weir_http_body_new (SoupMessage *message,
                    GInputStream *stream,
                    WeirConnection *connection,
                    GError **error)
{
  HttpBody *body = g_new0 (HttpBody, 1);
  gboolean framed;

  body->parent = (WeirBody){ read_body, wait_for_body, free_body };
  body->message = g_object_ref (message);
  body->stream = g_object_ref (stream);
  body->connection = connection;
  framed = read_framing (body);
  body->input = find_input (stream, body->chunked);

  if (!framed || body->input == NULL)
    {
      g_set_error_literal (
          error, WEIR_ERROR, WEIR_ERROR_FAILED,
          framed ? _ ("this version of libsoup hides where the reply ends; update Weir")
                 : _ ("the reply has an invalid Content-Length or Transfer-Encoding"));
      let_go (body, FALSE);
      free_body (&body->parent);
      return NULL;
    }

  if (body->length == 0)
    end_empty_body (body);
  else if (weir_http_body_is_unframed (&body->parent))
    weir_connection_require_close_notify (connection);
  return &body->parent;
}

gint64
weir_http_body_get_length (WeirBody *body)
{
  return ((HttpBody *) body)->length;
}

gboolean
weir_http_body_is_unframed (WeirBody *body)
{
  return weir_http_body_get_length (body) < 0 && !((HttpBody *) body)->chunked;
}
