#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* Returns a few saved and half-fetched files of the queue at @path, whatever its format. Only
 * their folder, name, state, size and time are set. The queue is not changed, and nothing is
 * found in a queue that is in use. */
GPtrArray *weir_queue_peek (const char *path);

G_END_DECLS
