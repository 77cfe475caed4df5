#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Mark the first two with N_(): they are translated when shown. */
typedef struct
{
  const char *section; /* Neighbours with the same one form a group. */
  const char *title;
  const char *accelerator; /* As for gtk_accelerator_parse(); spaces separate alternatives. */
} WeirShortcut;

void weir_about_present (GtkWidget *parent);
void weir_about_present_shortcuts (GtkWidget *parent, const WeirShortcut *shortcuts, gsize count);

G_END_DECLS
