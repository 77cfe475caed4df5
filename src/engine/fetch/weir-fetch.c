#include "config.h"

#include "weir-fetch.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"

/* Each reader has two buffers of its share of this budget. */
#define BUFFER_BUDGET (8 << 20)
#define MAX_BUFFER (512 << 10)
#define MIN_BUFFER (32 << 10)
#define MIN_READ 1024

struct _WeirBodyReader
{
  WeirBody *body; /* Owned; NULL once it has hung up. */
  WeirBodyState state;
  gint64 position;
  gint64 length;

  WeirRateLimiter *limiter; /* Borrowed. */
  WeirRateLimiterTurn turn; /* Also has the function to call. */
  gboolean listening;

  guint8 *filling; /* Owned, as is the next. */
  guint8 *taken;
  gsize n_filled;
  gsize capacity;
};

WeirBodyReader *
weir_body_reader_new (WeirBody *body,
                      gint64 offset,
                      gint64 length,
                      guint n_readers,
                      WeirRateLimiter *limiter,
                      WeirCall func,
                      gpointer user_data)
{
  WeirBodyReader reader = { body,    WEIR_BODY_COMING,
                            offset,  length,
                            limiter, .turn = { .func = func, .user_data = user_data } };

  reader.capacity = CLAMP (BUFFER_BUDGET / n_readers, MIN_BUFFER, MAX_BUFFER);
  if (length >= 0 && length - offset < (gint64) reader.capacity)
    reader.capacity = length - offset + MIN_READ;
  return g_memdup2 (&reader, sizeof reader);
}

void
weir_body_reader_hang_up (WeirBodyReader *reader)
{
  weir_rate_limiter_leave (reader->limiter, &reader->turn);
  g_clear_pointer (&reader->body, weir_body_free);
  reader->listening = FALSE;
}

void
weir_body_reader_free (WeirBodyReader *reader)
{
  weir_body_reader_hang_up (reader);
  g_free (reader->filling);
  g_free (reader->taken);
  g_free (reader);
}

gboolean
weir_body_reader_is_full (const WeirBodyReader *reader)
{
  return reader->capacity - reader->n_filled < MIN_READ;
}

static gboolean
wants_more (const WeirBodyReader *reader)
{
  return reader->body != NULL && !reader->listening && reader->turn.link.data == NULL &&
         !weir_body_reader_is_full (reader);
}

static WeirBodyState
judge_read (const WeirBodyReader *reader, gssize size, GError **error)
{
  gboolean ended = size == 0 || size == WEIR_READ_UNCONFIRMED_END;

  if (size == WEIR_READ_FAILED)
    return WEIR_BODY_BROKEN;
  if (reader->length >= 0 && reader->position > reader->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent more than it announced"));
      return WEIR_BODY_OVERRUN;
    }
  if (ended && reader->position < reader->length)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_TEMPORARY,
                           _ ("the server sent only part of the file"));
      return WEIR_BODY_BROKEN;
    }
  if (!ended)
    return WEIR_BODY_COMING;
  return size == 0 || reader->length >= 0 ? WEIR_BODY_WHOLE : WEIR_BODY_UNCONFIRMED;
}

gsize
weir_body_reader_read (WeirBodyReader *reader, gint64 stop, GError **error)
{
  gsize before = reader->n_filled;
  gssize size = 0;

  while (size != WEIR_READ_WOULD_BLOCK && wants_more (reader) && reader->position < stop)
    {
      gsize room = MIN ((gint64) (reader->capacity - reader->n_filled), stop - reader->position);

      if (reader->position != reader->length)
        room = weir_rate_limiter_allow (reader->limiter, &reader->turn, room);
      if (room == 0)
        break;
      if (reader->filling == NULL)
        reader->filling = g_malloc (reader->capacity);

      size = reader->body->read (reader->body, reader->filling + reader->n_filled, room, error);
      weir_rate_limiter_spend (reader->limiter, MAX (size, 0));
      reader->n_filled += MAX (size, 0);
      reader->position += MAX (size, 0);
      reader->state = judge_read (reader, size, error);
      if (reader->state != WEIR_BODY_COMING)
        weir_body_reader_hang_up (reader);
    }
  return reader->n_filled - before;
}

static void
on_readable (gpointer user_data)
{
  WeirBodyReader *reader = user_data;

  reader->listening = FALSE;
  reader->turn.func (reader->turn.user_data);
}

gboolean
weir_body_reader_wait (WeirBodyReader *reader)
{
  if (wants_more (reader))
    {
      reader->listening = TRUE;
      reader->body->wait (reader->body, on_readable, reader);
    }
  return reader->listening;
}

WeirBodyState
weir_body_reader_get_state (const WeirBodyReader *reader)
{
  return reader->state;
}

gint64
weir_body_reader_get_position (const WeirBodyReader *reader)
{
  return reader->position;
}

const guint8 *
weir_body_reader_peek (const WeirBodyReader *reader, gsize *size)
{
  *size = reader->n_filled;
  return reader->filling;
}

const guint8 *
weir_body_reader_take (WeirBodyReader *reader, gsize *size)
{
  guint8 *filled = reader->filling;

  *size = reader->n_filled;
  reader->filling = reader->taken;
  reader->taken = filled;
  reader->n_filled = 0;
  return filled;
}
