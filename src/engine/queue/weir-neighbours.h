#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* Which lists save into which folder, so that none takes a name of another's. Any thread may use
 * it. */
typedef struct _WeirNeighbours WeirNeighbours;

WeirNeighbours *weir_neighbours_new (void);
void weir_neighbours_free (WeirNeighbours *self);

/* A NULL @folder takes the list out, and waits until nobody reads its store. */
void weir_neighbours_set_folder (WeirNeighbours *self, WeirStore *store, const char *folder);

/* Whether a list other than that of @store has @name in @folder. It blocks, and must not be called
 * in a transaction. */
gboolean weir_neighbours_have_name (WeirNeighbours *self,
                                    WeirStore *store,
                                    const char *folder,
                                    const char *name);

G_END_DECLS
