#pragma once

#include "weir-rate-limiter.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* Reads a body into one buffer while the disk has another, within the speed limit, and holds it to
 * the length that was announced. */
typedef struct _WeirBodyReader WeirBodyReader;

typedef enum
{
  WEIR_BODY_COMING,
  WEIR_BODY_WHOLE,
  WEIR_BODY_UNCONFIRMED, /* It has ended, but a cut would look the same. */
  WEIR_BODY_BROKEN,
  WEIR_BODY_OVERRUN, /* More came than was announced, so none of it is to be trusted. */
} WeirBodyState;

/* Takes @body, which starts at @offset and ends at @length, or -1. @func is called when there
 * may be more to read. */
WeirBodyReader *weir_body_reader_new (WeirBody *body,
                                      gint64 offset,
                                      gint64 length,
                                      guint n_readers,
                                      WeirRateLimiter *limiter,
                                      WeirCall func,
                                      gpointer user_data);
void weir_body_reader_free (WeirBodyReader *reader);

/* Reads what has come and fits, up to the offset @stop, and returns how much that was. @error is
 * set when it breaks. */
gsize weir_body_reader_read (WeirBodyReader *reader, gint64 stop, GError **error);

/* Waits for more if there is room for it. Returns whether it is the server that is waited for. */
gboolean weir_body_reader_wait (WeirBodyReader *reader);

/* Reads no more, and lets the connection go. What has been read stays. */
void weir_body_reader_hang_up (WeirBodyReader *reader);

WeirBodyState weir_body_reader_get_state (const WeirBodyReader *reader);

/* Whether it can read no more until its bytes are taken. */
gboolean weir_body_reader_is_full (const WeirBodyReader *reader);

/* How far into the file it has read. */
gint64 weir_body_reader_get_position (const WeirBodyReader *reader);

/* What has been read and not taken. Further reading only appends to it. */
const guint8 *weir_body_reader_peek (const WeirBodyReader *reader, gsize *size);

/* The same, and it stays valid until the next time. */
const guint8 *weir_body_reader_take (WeirBodyReader *reader, gsize *size);

G_END_DECLS
