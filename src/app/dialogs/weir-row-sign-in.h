#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Returns whether signing in may mend a failure with this @cause. */
gboolean weir_row_sign_in_may_help (WeirCause cause);

/* Lets the user sign in where the failed row @id was refused. Every row of that host which a
 * sign-in may help is then fetched again. */
void weir_row_sign_in_begin (GtkWidget *parent, WeirWorkspace *workspace, guint id);

G_END_DECLS
