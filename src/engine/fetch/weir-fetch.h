#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* A fetch is one request and its reply. Every request that the engine makes is a fetch.
 *
 * A fetch signs and sends the request, passes the web pages that stand before the file of a share
 * link, and turns a reply that is a failure into an error in plain words. Its owner then looks at
 * the reply and chooses a sink for the body:
 *
 *   nothing   The owner frees the fetch.
 *   a file    The owner takes the body one buffer at a time. The fetch fills a second buffer while
 *             the disk has the first.
 *   memory    The owner has the body appended to a string, up to a limit.
 *
 * Whatever the sink, the body is read within the speed limit, and is held to the length that the
 * server announced. */
typedef struct _WeirFetch WeirFetch;

typedef enum
{
  WEIR_BODY_COMING,
  WEIR_BODY_WHOLE,
  WEIR_BODY_UNCONFIRMED, /* The body has ended, but a cut would look the same. */
  WEIR_BODY_BROKEN,
  WEIR_BODY_OVERRUN, /* More came than was announced, so none of the body can be trusted. */
} WeirBodyState;

/* The function owns the nullable @error, and may take members out of @reply. If there is an
 * error but @reply has no failure, no reply came at all. */
typedef void (*WeirReplyFunc) (WeirReplyFacts *reply, GError *error, gpointer user_data);

/* Calls @on_reply once, and never from within this call. */
WeirFetch *weir_fetch_open (const WeirListTools *tools,
                            const WeirRequest *request,
                            WeirReplyFunc on_reply,
                            gpointer user_data);
/* If the reply has not come yet, it comes soon as G_IO_ERROR_CANCELLED. */
void weir_fetch_cancel (WeirFetch *self);
/* Ends the fetch at any stage. None of its functions is called afterwards. */
void weir_fetch_free (WeirFetch *self);

/* Prepares to read a body that starts at @offset in its file and ends at @length, or -1 if that is
 * unknown. @n_readers fetches share the memory for buffers. @on_readable is called when there may
 * be more to read. */
void weir_fetch_begin_body (WeirFetch *self,
                            gint64 offset,
                            gint64 length,
                            guint n_readers,
                            WeirCall on_readable,
                            gpointer user_data);
/* Reads what has come and fits in the buffer, up to the offset @stop. Returns the number of
 * bytes. */
gsize weir_fetch_read (WeirFetch *self, gint64 stop, GError **error);
/* Appends what has come to @text, and stops once @text is longer than @limit. Returns the number
 * of bytes. */
gsize weir_fetch_read_to_memory (WeirFetch *self, GString *text, gsize limit, GError **error);
/* Waits for more bytes if the buffer has space. Returns whether the fetch now waits for the
 * server. */
gboolean weir_fetch_wait (WeirFetch *self);
/* Reads no more, and lets the connection go. What has been read stays in the buffer. */
void weir_fetch_hang_up (WeirFetch *self);

WeirBodyState weir_fetch_get_state (const WeirFetch *self);
gboolean weir_fetch_is_full (const WeirFetch *self);
/* Returns how far into the file the fetch has read. */
gint64 weir_fetch_get_position (const WeirFetch *self);
/* Returns the bytes that have been read and not taken. Further reading only appends to them. */
const guint8 *weir_fetch_peek (const WeirFetch *self, gsize *size);
/* Takes the bytes that have been read. They stay valid until the next bytes are taken. */
const guint8 *weir_fetch_take (WeirFetch *self, gsize *size);

G_END_DECLS
