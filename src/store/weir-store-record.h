#pragma once

#include "weir-store.h"

G_BEGIN_DECLS

/* The queue remembers how far it has read each file of a folder's record, and which rows and
 * sources that record has. Call these functions inside a transaction. */

/* Returns a table that maps the name of each file to the gint64 position up to which it was read.
 */
GHashTable *weir_store_load_positions (WeirStore *store, const char *folder);
gint64 weir_store_get_position (WeirStore *store, const char *folder, const char *name);
void
weir_store_set_position (WeirStore *store, const char *folder, const char *name, gint64 position);
/* Forgets all positions in @folder, and that any source is on record. Returns whether it had any.
 */
gboolean weir_store_forget_positions (WeirStore *store, const char *folder);
/* Forgets that the rows in @folder are on record. */
void weir_store_forget_recorded (WeirStore *store, WeirSpan span, const char *folder);
/* Notes that some saved rows may not be on record. */
void weir_store_note_unrecorded (WeirStore *store);

/* Writes WeirSaved.recorded. */
void weir_store_set_recorded (WeirStore *store, const WeirFile *file);
void
weir_store_set_source_recorded (WeirStore *store, guint source, gint64 hash, gint64 changed_at);
/* Returns the number of the source with this @id in the record, or 0. */
guint weir_store_find_source_number (WeirStore *store, const char *id);

G_END_DECLS
