#include "weir-log.h"

#include <string.h>

#include "weir-event.h"

struct _WeirLog
{
  GObject parent_instance;

  char *lines[WEIR_LOG_MAX_LINES]; /* (owned) The array is a ring buffer. */
  guint64 start;
  guint64 end;
  gsize bytes;
};

G_DEFINE_FINAL_TYPE (WeirLog, weir_log, G_TYPE_OBJECT)

static guint changed_signal;

static void
drop_oldest (WeirLog *self)
{
  g_autofree char *line = g_steal_pointer (&self->lines[self->start++ % WEIR_LOG_MAX_LINES]);

  self->bytes -= strlen (line);
}

static void
weir_log_finalize (GObject *object)
{
  WeirLog *self = WEIR_LOG (object);

  while (self->start < self->end)
    drop_oldest (self);
  G_OBJECT_CLASS (weir_log_parent_class)->finalize (object);
}

static void
weir_log_class_init (WeirLogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_log_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_LOG, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
weir_log_init (WeirLog *self)
{
}

WeirLog *
weir_log_new (void)
{
  return g_object_new (WEIR_TYPE_LOG, NULL);
}

void
weir_log_append (WeirLog *self, GPtrArray *events)
{
  g_autoptr (GString) line = g_string_new (NULL);

  /* Only the last events are formatted, because they would push the earlier ones out of the log
   * at once. */
  for (guint i = events->len - MIN (events->len, WEIR_LOG_MAX_LINES); i < events->len; i++)
    {
      weir_event_append_line (g_ptr_array_index (events, i), g_string_truncate (line, 0));
      self->bytes += line->len;
      while (self->end - self->start == WEIR_LOG_MAX_LINES ||
             (self->bytes > WEIR_LOG_MAX_BYTES && self->start < self->end))
        drop_oldest (self);
      self->lines[self->end++ % WEIR_LOG_MAX_LINES] = g_strdup (line->str);
    }
  g_signal_emit (self, changed_signal, 0);
}

guint64
weir_log_get_start (WeirLog *self)
{
  return self->start;
}

guint64
weir_log_get_end (WeirLog *self)
{
  return self->end;
}

const char *
weir_log_get_line (WeirLog *self, guint64 number)
{
  g_return_val_if_fail (number >= self->start && number < self->end, NULL);

  return self->lines[number % WEIR_LOG_MAX_LINES];
}

char *
weir_log_dup_text (WeirLog *self)
{
  GString *text = g_string_sized_new (self->bytes + WEIR_LOG_MAX_LINES);

  for (guint64 number = self->start; number < self->end; number++)
    g_string_append_printf (text, "%s\n", weir_log_get_line (self, number));
  return g_string_free (text, FALSE);
}
