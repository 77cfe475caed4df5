#pragma once

#include <adwaita.h>

#include "weir-row-model.h"

G_BEGIN_DECLS

/* The details pane shows what is known about the selected row, and has buttons that act on the
 * selection. */
#define WEIR_TYPE_DETAILS (weir_details_get_type ())
G_DECLARE_FINAL_TYPE (WeirDetails, weir_details, WEIR, DETAILS, GtkBox)

void weir_details_attach (WeirDetails *self, WeirRowModel *model);
/* A @wide pane has each caption beside its value. */
void weir_details_set_wide (WeirDetails *self, gboolean wide);

G_END_DECLS
