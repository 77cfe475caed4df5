#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* These functions bring pasted, dropped and chosen URLs into the window. Text goes to the action
 * window.take-text, and list files go to app.import. */

/* Accepts pastes and drops anywhere in @content, which is all of @window except its dialogs. */
void weir_paste_and_drop_install (GtkWidget *window, GtkWidget *content);
void weir_paste_and_drop_paste (GtkWidget *window);
void weir_paste_and_drop_choose_lists (GtkWidget *window);

/* Returns the path at which @file can be read as a list, or NULL if @file is a link to download. */
const char *weir_paste_and_drop_peek_list_path (GFile *file);

G_END_DECLS
