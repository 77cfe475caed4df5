#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Returns whether signing in may mend a failure with this @cause. */
gboolean weir_row_sign_in_may_help (WeirCause cause);

/* Lets the user sign in where the failed row @id was refused. Every row of that host which a
 * sign-in may help is then fetched again. */
void weir_row_sign_in_begin (GtkWidget *parent, WeirWorkspace *workspace, guint id);

/* Makes a sign-in, wherever it is given, take up the list's update or check that failed for want
 * of it. */
void weir_row_sign_in_attach (WeirWorkspace *workspace);

/* Calls @func with the first row that has failed for want of a login, or with 0. @widget is kept
 * alive until then. */
typedef void (*WeirSignInRowFunc) (GtkWidget *widget, guint id);
void weir_row_sign_in_find (GtkWidget *widget, WeirWorkspace *workspace, WeirSignInRowFunc func);

G_END_DECLS
