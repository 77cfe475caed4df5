#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The ways in which URLs come to the window. Each ends in the action app.add or app.import. */

/* Takes pastes anywhere in @content, which is all of @window but its dialogs, and drops. */
void weir_paste_and_drop_install (GtkWidget *window, GtkWidget *content);
void weir_paste_and_drop_paste (GtkWidget *window);
void weir_paste_and_drop_choose_lists (GtkWidget *window);

/* Where @file can be read as a list; NULL if it is a link to download. */
const char *weir_paste_and_drop_peek_list_path (GFile *file);

G_END_DECLS
