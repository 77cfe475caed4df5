#include "weir-verbose.h"

#include <stdio.h>
#include <string.h>

#include "weir-text.h"
#include "weir-url.h"

static int enabled;

static GLogWriterOutput
write_line (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer unused)
{
  g_autoptr (GString) line = NULL;

  if (!g_str_equal (fields[0].key, "WEIR_VERBOSE"))
    return g_log_writer_default (level, fields, n_fields, NULL);

  line = g_string_new (NULL);
  weir_text_append_time (line, g_get_real_time ());
  fprintf (stderr, "%s%s\n", line->str, (const char *) fields[1].value);
  return G_LOG_WRITER_HANDLED;
}

void
weir_verbose_enable (void)
{
  if (g_atomic_int_compare_and_exchange (&enabled, FALSE, TRUE))
    g_log_set_writer_func (write_line, NULL, NULL);
}

gboolean
weir_verbose_is_enabled (void)
{
  static gsize by_environment;

  if (g_once_init_enter (&by_environment))
    g_once_init_leave (&by_environment,
                       g_log_writer_default_would_drop (G_LOG_LEVEL_DEBUG, G_LOG_DOMAIN) ? 1 : 2);
  return by_environment == 2 || g_atomic_int_get (&enabled);
}

void
weir_verbose_write (const char *url, const char *format, ...)
{
  g_autofree char *subject = url != NULL ? weir_url_mask_secrets (url) : NULL;
  g_autoptr (GString) message = g_string_new (subject);
  g_autofree char *line = NULL;
  va_list values;

  va_start (values, format);
  g_string_append_vprintf (g_string_append (message, subject != NULL ? ": " : ""), format, values);
  va_end (values);
  line = weir_text_printable (message->str);
  g_log_structured_array (G_LOG_LEVEL_DEBUG,
                          (const GLogField[]){ { "WEIR_VERBOSE", "1", -1 },
                                               { "MESSAGE", line, -1 },
                                               { "GLIB_DOMAIN", G_LOG_DOMAIN, -1 },
                                               { "PRIORITY", "7", -1 } },
                          4);
}
