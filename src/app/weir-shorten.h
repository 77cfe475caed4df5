#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Returns @text ready for display. If it is longer than @characters, an ellipsis replaces its
 * middle. */
char *weir_shorten (const char *text, glong characters);

G_END_DECLS
