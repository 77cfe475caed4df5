#pragma once

#include "weir-tuner.h"

G_BEGIN_DECLS

/* The limit memory keeps the limit that Auto has found for each host, in a file between runs.
 * Any thread may use it. If the file cannot be read or written, Auto only has to search again. */
typedef struct _WeirLimitMemory WeirLimitMemory;

WeirLimitMemory *weir_limit_memory_new (void);
void weir_limit_memory_free (WeirLimitMemory *self);

/* Loading and saving block. @path is nullable, and the memory keeps nothing until it has been
 * given a path. */
void weir_limit_memory_load (WeirLimitMemory *self, const char *path);
void weir_limit_memory_save (WeirLimitMemory *self);

gboolean weir_limit_memory_find (WeirLimitMemory *self,
                                 const char *host,
                                 WeirFinding *finding,
                                 GTimeSpan *age);
void weir_limit_memory_note (WeirLimitMemory *self, const char *host, WeirFinding finding);

G_END_DECLS
