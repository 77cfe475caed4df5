#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Requests, replies and decisions, as debug messages of GLib's structured log. They are also on if
 * G_MESSAGES_DEBUG names Weir. */

/* Sends them to standard error, for --verbose. */
void weir_verbose_enable (void);

gboolean weir_verbose_is_enabled (void);

/* A message about @url, which is nullable and is shown without its secrets. Pass no others. */
void weir_verbose_write (const char *url, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same, at no cost while it is off. */
#define weir_verbose(...) (weir_verbose_is_enabled () ? weir_verbose_write (__VA_ARGS__) : (void) 0)

G_END_DECLS
