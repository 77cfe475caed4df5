#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* A few saved and half-fetched files of the queue at @path, in any format, with only their folder,
 * name, state, size and time. It changes nothing, and finds nothing in a queue that is in use. */
GPtrArray *weir_queue_peek (const char *path);

G_END_DECLS
