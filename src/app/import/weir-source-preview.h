#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A preview lists a source for the chooser, with the options of a list and an engine of its own,
 * which saves nothing. Signals:
 *   saved (GHashTable)                 This comes first, with what weir_engine_find_saved_async()
 * finds. events (GPtrArray of WeirEvent) problem (string message) finished () This comes again
 * after each zip that is opened later. */
#define WEIR_TYPE_SOURCE_PREVIEW (weir_source_preview_get_type ())
G_DECLARE_FINAL_TYPE (WeirSourcePreview, weir_source_preview, WEIR, SOURCE_PREVIEW, GObject)

/* The preview lists every file that could join @selection. Sign-in dialogs appear over @parent. */
WeirSourcePreview *weir_source_preview_new (GtkWidget *parent,
                                            WeirWorkspace *workspace,
                                            const char *address,
                                            const WeirSelection *selection);
/* Stops the preview, which emits nothing more, and drops the caller's reference. */
void weir_source_preview_close (WeirSourcePreview *self);

/* Lists the members of the zip that has been found under @path. */
void weir_source_preview_open_zip (WeirSourcePreview *self, const char *path);
/* Returns whether the server has asked for a login that the user has not given. */
gboolean weir_source_preview_was_declined (WeirSourcePreview *self);

G_END_DECLS
