#pragma once

#include "weir-tuner.h"

G_BEGIN_DECLS

/* What Auto has found for each host, kept in a file between runs. Any thread may use it. A file
 * that cannot be read or written only costs a search. */
typedef struct _WeirLimitMemory WeirLimitMemory;

WeirLimitMemory *weir_limit_memory_new (void);
void weir_limit_memory_free (WeirLimitMemory *self);

/* These two block. Until it has loaded a @path, which is nullable, it keeps nothing. */
void weir_limit_memory_load (WeirLimitMemory *self, const char *path);
void weir_limit_memory_save (WeirLimitMemory *self);

gboolean weir_limit_memory_find (WeirLimitMemory *self,
                                 const char *host,
                                 WeirFinding *finding,
                                 GTimeSpan *age);
void weir_limit_memory_note (WeirLimitMemory *self, const char *host, WeirFinding finding);

G_END_DECLS
