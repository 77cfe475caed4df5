#include "config.h"

#include "weir-text.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <time.h>

void
weir_text_init (void)
{
  /* The variable lets a build that is not installed find its translations. */
  const char *folder = g_getenv ("WEIR_LOCALEDIR");

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, folder != NULL ? folder : WEIR_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

gboolean
weir_text_is_control (gunichar c)
{
  return c < 0x20 || (c >= 0x7f && c <= 0x9f) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

char *
weir_text_printable (const char *text)
{
  const char *plain = text;
  g_autofree char *valid = NULL;
  GString *printable;

  while (g_ascii_isprint (*plain))
    plain++;
  if (*plain == '\0')
    return g_strdup (text);

  valid = g_utf8_make_valid (text, -1);
  printable = g_string_new (NULL);
  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p))
    {
      gunichar c = g_utf8_get_char (p);

      g_string_append_unichar (printable, weir_text_is_control (c) ? 0xfffd : c);
    }
  return g_string_free (printable, FALSE);
}

char *
weir_text_count (guint64 count)
{
  return g_strdup_printf ("%'" G_GUINT64_FORMAT, count);
}

void
weir_text_append_count (GString *text, const char *separator, const char *format, ...)
{
  va_list values;
  guint count;

  va_start (values, format);
  count = va_arg (values, guint);
  va_end (values);

  va_start (values, format);
  if (count > 0)
    g_string_append_vprintf (g_string_append (text, text->len > 0 ? separator : ""), format,
                             values);
  va_end (values);
}

char *
weir_text_shorten (const char *text, glong most)
{
  if (g_utf8_strlen (text, -1) <= most)
    return g_strdup (text);
  return g_strdup_printf ("%.*s…", (int) (g_utf8_offset_to_pointer (text, most) - text), text);
}

char *
weir_text_duration (gint64 seconds)
{
  guint minutes = (guint) MIN ((seconds + 30) / 60, G_MAXINT);

  if (seconds < 60)
    /* Translators: a number of seconds. */
    return g_strdup_printf (_ ("%u s"), (guint) MAX (seconds, 0));
  if (minutes < 60)
    /* Translators: a number of minutes. */
    return g_strdup_printf (_ ("%u min"), minutes);
  /* Translators: hours and minutes. */
  return g_strdup_printf (_ ("%u h %u min"), minutes / 60, minutes % 60);
}

char *
weir_text_speed (double bytes_per_second)
{
  g_autofree char *size = g_format_size ((guint64) MAX (bytes_per_second, 0));

  /* Translators: a speed, such as "24.0 MB/s". */
  return g_strdup_printf (_ ("%s/s"), size);
}

void
weir_text_append_time (GString *line, gint64 time)
{
  time_t seconds = time / G_USEC_PER_SEC;
  struct tm local;
  char stamp[sizeof "00:00:00.000 - "];

  /* GDateTime would look the time zone up again for each of a million lines. */
  localtime_r (&seconds, &local);
  g_snprintf (stamp, sizeof stamp, "%02d:%02d:%02d.%03d - ", local.tm_hour, local.tm_min,
              local.tm_sec, (int) (time % G_USEC_PER_SEC / 1000));
  g_string_append (line, stamp);
}

char *
weir_text_time_of_day (gint64 time)
{
  g_autoptr (GDateTime) local = g_date_time_new_from_unix_local (time / G_USEC_PER_SEC);

  return local != NULL ? g_date_time_format (local, "%T") : g_strdup ("");
}
