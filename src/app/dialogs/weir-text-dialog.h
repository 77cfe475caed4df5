#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef void (*WeirTextFunc) (const char *text, gpointer user_data);

/* Describes a text dialog. The strings need to last only until weir_text_dialog_present()
 * returns. */
typedef struct
{
  const char *heading; /* (unowned) */
  const char *body;    /* (unowned) (nullable) */
  const char *label;   /* (unowned) The entry's placeholder and accessible name. */
  const char *text;    /* (unowned) */
  const char *button;  /* (unowned) */
  gboolean (*check) (const char *text, gpointer user_data, GError **error); /* (nullable) */
  gboolean may_be_empty;
} WeirTextDialog;

/* Asks for one line of text, and passes it to @func if the user accepts. @destroy, which may be
 * NULL, gets @user_data when the dialog is gone. */
void weir_text_dialog_present (GtkWidget *parent,
                               const WeirTextDialog *dialog,
                               WeirTextFunc func,
                               gpointer user_data,
                               GDestroyNotify destroy);

G_END_DECLS
