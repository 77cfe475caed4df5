#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* Every switch between Debian 12's GTK and libadwaita and today's. Below, a @parent is any widget
 * in a window, and a dialog is an AdwDialog where there are such and a modal window elsewhere. */

typedef enum
{
  WEIR_CHOOSE_FILE,
  WEIR_CHOOSE_FILES,
  WEIR_CHOOSE_NEW_FILE,
  WEIR_CHOOSE_FOLDER,
} WeirChoice;

typedef void (*WeirChosenFunc) (GtkWidget *parent, const char *path, gpointer user_data);

/* Calls @func for each path chosen: never if the user declines or @parent has left its window.
 * @suggestion is a name or a path for a new file, otherwise a folder to start in; nullable. */
void weir_compat_choose (GtkWidget *parent,
                         WeirChoice choice,
                         const char *title,
                         const char *suggestion,
                         WeirChosenFunc func,
                         gpointer user_data);

/* These two tell the user themselves if they fail. */
void weir_compat_open_file (GtkWidget *parent, const char *path);
void weir_compat_show_in_folder (GtkWidget *parent, const char *path);

/* A message dialog, in plain text. It has the signal "response" (const char *id) and the
 * properties "extra-child", "default-response" and "close-response". */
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

/* A dialog that Escape closes. A NULL @header gives a plain header bar; a size may be -1. It has
 * the properties "default-widget" and "focus-widget". */
GtkWidget *weir_compat_dialog_new (
    const char *title, GtkWidget *header, GtkWidget *content, int width, int height);
GtkWidget *weir_compat_preferences_new (void);
void weir_compat_preferences_add (GtkWidget *preferences, AdwPreferencesPage *page);
/* It has AdwAboutDialog's properties. */
GtkWidget *weir_compat_about_new (void);

/* For every kind of dialog above. Closing one destroys it. */
void weir_compat_dialog_present (GtkWidget *dialog, GtkWidget *parent);
void weir_compat_dialog_close (GtkWidget *dialog);

/* @content under @header, in the style of the day. */
GtkWidget *weir_compat_toolbar_view_new (GtkWidget *header, GtkWidget *content);
/* Draws an accelerator, or several with spaces between them, as keys. */
GtkWidget *weir_compat_shortcut_label_new (const char *accelerator);
/* Before 4.12, GTK tells screen readers "_Undo Undo", and has no names for the buttons inside
 * toasts and split buttons. This mends @widget and all below it. Dialogs are mended when presented.
 */
void weir_compat_mend_names (GtkWidget *widget);
/* Before 4.12, a list view that is scrolled twice between two frames jumps far off, because it
 * takes the rows that it has not laid out since to have no height. @view needs its model and
 * scroller. */
void weir_compat_steady_list (GtkListView *view);
/* After a drag that comes just before a frame, a text view lays out lines while it is painted. That
 * moves its scroll bar too late, and GTK warns. */
void weir_compat_steady_text (GtkTextView *view);
/* The colour that CSS gives to @widget's text. */
void weir_compat_get_color (GtkWidget *widget, GdkRGBA *color);

G_END_DECLS
