#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The verbose log records requests, replies and decisions as debug messages of GLib's structured
 * log. It is also on if G_MESSAGES_DEBUG names Weir. */

/* Sends the verbose log to standard error, for --verbose. */
void weir_verbose_enable (void);

gboolean weir_verbose_is_enabled (void);

/* Logs a message about the nullable @url, whose secrets are masked. The other arguments must
 * hold no secrets. */
void weir_verbose_write (const char *url, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Calls weir_verbose_write() if the log is on. Otherwise the arguments are not even evaluated. */
#define weir_verbose(...) (weir_verbose_is_enabled () ? weir_verbose_write (__VA_ARGS__) : (void) 0)

G_END_DECLS
