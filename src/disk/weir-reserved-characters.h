#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Replaces WEIR_RESERVED_CHARACTERS in the nullable @name with underscores, unless the file system
 * of @folder takes them. The call may block, and any thread may make it. */
void weir_reserved_characters_fit (const char *folder, char *name);

G_END_DECLS
