#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Sets up the locale and translations. Call first in main(). */
void weir_text_init (void);

/* Whether @c would steer a terminal, break a line or reorder the text around it. */
gboolean weir_text_is_control (gunichar c);
/* @text as one line of valid UTF-8, with U+FFFD for each such character. */
char *weir_text_printable (const char *text);
/* Appends "14:03:07.512 - " for a wall-clock @time in microseconds. */
void weir_text_append_time (GString *line, gint64 time);

/* A count with the locale's separators: "9,998". */
char *weir_text_count (guint64 count);

/* Appends a phrase such as "3 failed" to @text, after @separator unless @text is empty. The first
 * value after @format must be the count, a guint. Nothing is appended if the count is 0. */
void weir_text_append_count (GString *text, const char *separator, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Returns @text, cut after @most characters and with an ellipsis if it is longer than that. */
char *weir_text_shorten (const char *text, glong most);
/* A rough length of time: "40 s", "2 min", "3 h 5 min". */
char *weir_text_duration (gint64 seconds);
/* "14:03:07" for a wall-clock @time in microseconds. */
char *weir_text_time_of_day (gint64 time);
/* "24.0 MB/s". */
char *weir_text_speed (double bytes_per_second);

G_END_DECLS
