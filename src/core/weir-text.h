#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Sets up the locale and translations. Call first in main(). */
void weir_text_init (void);

/* Returns whether @c would steer a terminal, break a line or reorder the text around it. */
gboolean weir_text_is_control (gunichar c);
/* Returns @text as one line of valid UTF-8, with U+FFFD in place of each control character. */
char *weir_text_printable (const char *text);
/* Appends "14:03:07.512 - " for a wall-clock @time in microseconds. */
void weir_text_append_time (GString *line, gint64 time);

/* Returns @count with the locale's separators, such as "9,998". */
char *weir_text_count (guint64 count);

/* Appends a phrase such as "3 failed" to @text, after @separator unless @text is empty. The first
 * value after @format must be the count, a guint. Nothing is appended if the count is 0. */
void weir_text_append_count (GString *text, const char *separator, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Returns @text, cut after @most characters and with an ellipsis if it is longer than that. */
char *weir_text_shorten (const char *text, glong most);
/* Returns a rough length of time, such as "40 s", "2 min" or "3 h 5 min". */
char *weir_text_duration (gint64 seconds);
/* Returns a text such as "14:03:07" for a wall-clock @time in microseconds. */
char *weir_text_time_of_day (gint64 time);
/* Returns a text such as "24.0 MB/s". */
char *weir_text_speed (double bytes_per_second);

G_END_DECLS
