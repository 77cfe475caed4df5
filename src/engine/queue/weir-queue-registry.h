#pragma once

#include "weir-name-registry.h"
#include "weir-neighbours.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* The name registry that the queue is. It borrows both. */
WeirNameRegistry *
weir_queue_registry_new (WeirStore *store, WeirNeighbours *neighbours, const char *part_suffix);
void weir_queue_registry_free (WeirNameRegistry *registry);

/* From any thread: 1 when a list is about to be read, and -1 when it has been. */
void weir_queue_registry_count_unread_list (WeirNameRegistry *registry, int change);

G_END_DECLS
