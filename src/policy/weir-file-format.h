#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A format is what a file's extension promises about its bytes. The answers are the same on
 * every machine. */

typedef enum
{
  WEIR_FORMAT_UNKNOWN,
  WEIR_FORMAT_TEXT,   /* The file is any kind of text, so it may hold HTML. */
  WEIR_FORMAT_TABLE,  /* The file is text with a structure of its own, such as CSV. */
  WEIR_FORMAT_BINARY, /* The file is never text, and never empty. */
  WEIR_FORMAT_GZIP,   /* The file is binary, and compressed with gzip by nature. */
} WeirFormat;

WeirFormat weir_format_of_name (const char *name);
gboolean weir_format_is_binary (WeirFormat format);

/* Returns whether these first bytes carry the mark of a format that is not text. */
gboolean weir_format_has_signature (const guint8 *start, gsize size);

/* Returns whether the two names promise different binary formats. */
gboolean weir_format_differs (const char *name, const char *other);

G_END_DECLS
