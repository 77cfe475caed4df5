#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef void (*WeirTextFunc) (const char *text, gpointer user_data);

/* Every string is borrowed for the call. */
typedef struct
{
  const char *heading;
  const char *body;  /* Nullable. */
  const char *label; /* Of the entry, for screen readers. */
  const char *text;
  const char *button;
  gboolean (*check) (const char *text, gpointer user_data, GError **error); /* Nullable. */
  gboolean may_be_empty;
} WeirTextDialog;

/* Asks for one line of text. @destroy, which is nullable, gets @user_data in any case. */
void weir_text_dialog_present (GtkWidget *parent,
                               const WeirTextDialog *dialog,
                               WeirTextFunc func,
                               gpointer user_data,
                               GDestroyNotify destroy);

G_END_DECLS
