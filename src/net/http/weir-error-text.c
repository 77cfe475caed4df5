#include "weir-error-text.h"

#include <string.h>

#define MAX_SIZE WEIR_MAX_ERROR_TEXT
#define MAX_WAIT_MS 500

typedef struct
{
  WeirBody *body; /* (unowned) */
  WeirErrorTextFunc func;
  gpointer user_data; /* (unowned) */
  GSource *timer;     /* (owned) (nullable) */
  gsize size;
  char text[MAX_SIZE];
} ErrorReading;

static gboolean
finish (gpointer data)
{
  g_autofree ErrorReading *reading = data;

  if (reading->timer != NULL)
    g_source_destroy (reading->timer);
  g_clear_pointer (&reading->timer, g_source_unref);

  /* The body must not call back into the reading, which is about to be freed. */
  reading->body->wait (reading->body, NULL, NULL);
  reading->func (reading->size > 0 ? g_strndup (reading->text, reading->size) : NULL, reading->body,
                 reading->user_data);
  return G_SOURCE_REMOVE;
}

static void
read_on (gpointer data)
{
  ErrorReading *reading = data;
  gssize size = 1;

  while (size > 0 && reading->size < MAX_SIZE)
    {
      size = reading->body->read (reading->body, (guint8 *) reading->text + reading->size,
                                  MAX_SIZE - reading->size, NULL);
      reading->size += MAX (size, 0);
    }
  if (size != WEIR_READ_WOULD_BLOCK)
    {
      finish (reading);
      return;
    }

  reading->body->wait (reading->body, read_on, reading);
  if (reading->timer != NULL)
    return;
  reading->timer = g_timeout_source_new (MAX_WAIT_MS);
  g_source_set_callback (reading->timer, finish, reading, NULL);
  g_source_attach (reading->timer, g_main_context_get_thread_default ());
}

void
weir_error_text_read (WeirBody *body,
                      const char *content_type,
                      WeirErrorTextFunc func,
                      gpointer user_data)
{
  ErrorReading reading = { .body = body, .func = func, .user_data = user_data };

  if (content_type != NULL &&
      (strcasestr (content_type, "text/") != NULL || strcasestr (content_type, "json") != NULL ||
       strcasestr (content_type, "xml") != NULL))
    read_on (g_memdup2 (&reading, sizeof reading));
  else
    func (NULL, body, user_data);
}
