#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* This module hides the differences between the GTK and libadwaita of Debian 12 and current
 * ones.
 *
 * A @parent is any widget inside a window. A dialog is an AdwDialog if libadwaita has that type,
 * and otherwise a modal window. */

typedef enum
{
  WEIR_CHOOSE_FILE,
  WEIR_CHOOSE_FILES,
  WEIR_CHOOSE_NEW_FILE,
  WEIR_CHOOSE_FOLDER,
} WeirChoice;

typedef void (*WeirChosenFunc) (GtkWidget *parent, const char *path, gpointer user_data);

/* Shows a file chooser, and calls @func for each path that the user chooses. @func is not called
 * if the user cancels or @parent has left its window. For a new file, @suggestion is its name or
 * path. For the other choices, it is a folder to start in, or NULL. */
void weir_compat_choose (GtkWidget *parent,
                         WeirChoice choice,
                         const char *title,
                         const char *suggestion,
                         WeirChosenFunc func,
                         gpointer user_data);

/* If opening or showing the file fails, these functions tell the user in a dialog. */
void weir_compat_open_file (GtkWidget *parent, const char *path);
void weir_compat_show_in_folder (GtkWidget *parent, const char *path);

/* Makes a message dialog that shows plain text. The dialog has the signal "response" (const char
 * *id) and the properties "extra-child", "default-response" and "close-response". */
GtkWidget *weir_compat_alert_new (const char *heading, const char *body);
void weir_compat_alert_add_response (GtkWidget *alert,
                                     const char *id,
                                     const char *label,
                                     AdwResponseAppearance appearance);
void weir_compat_alert_enable_response (GtkWidget *alert, const char *id, gboolean enabled);
/* Makes a message dialog with the responses "cancel" and "accept". The second is the default, and
 * its button shows @label. @child, which may be NULL, is a widget to show below @body. */
GtkWidget *weir_compat_confirmation_new (const char *heading,
                                         const char *body,
                                         const char *label,
                                         gpointer child);
/* Presents a message that can only be closed. */
void weir_compat_tell (GtkWidget *parent, const char *heading, const char *body);

/* Makes a dialog that Escape closes. A NULL @header gives a plain header bar, and @width or
 * @height may be -1. The dialog has the properties "default-widget" and "focus-widget". */
GtkWidget *weir_compat_dialog_new (
    const char *title, GtkWidget *header, GtkWidget *content, int width, int height);
GtkWidget *weir_compat_preferences_new (void);
void weir_compat_preferences_add (GtkWidget *preferences, AdwPreferencesPage *page);
/* Makes a dialog that has the properties of AdwAboutDialog. */
GtkWidget *weir_compat_about_new (void);

/* These functions take any dialog that this module has made. Closing a dialog destroys it. */
void weir_compat_dialog_present (GtkWidget *dialog, GtkWidget *parent);
void weir_compat_dialog_close (GtkWidget *dialog);

/* Makes a widget that shows @content under @header. */
GtkWidget *weir_compat_toolbar_view_new (GtkWidget *header, GtkWidget *content);
/* Makes a widget that draws @accelerator as keys. Spaces separate alternative accelerators. */
GtkWidget *weir_compat_shortcut_label_new (const char *accelerator);
/* Repairs the accessible names of @widget and its descendants. Before 4.12, GTK gives screen
 * readers names such as "_Undo Undo", and no names for the buttons inside toasts and split
 * buttons. weir_compat_dialog_present() does this for dialogs. */
void weir_compat_mend_names (GtkWidget *widget);
/* Works around a fault of GTK before 4.12. A GtkListView that is scrolled twice between two
 * frames jumps far away, because it assumes that rows it has not yet laid out have no height.
 * @view must already have its model and its scrolled window. */
void weir_compat_steady_list (GtkListView *view);
/* Works around a fault of GTK. After a drag just before a frame, a text view lays out lines
 * while it is being painted. The scroll bar then moves too late, and GTK prints a warning. */
void weir_compat_steady_text (GtkTextView *view);
/* Gets the colour that CSS gives to the text of @widget. */
void weir_compat_get_color (GtkWidget *widget, GdkRGBA *color);

G_END_DECLS
