#pragma once

#include "weir-intake.h"

G_BEGIN_DECLS

/* A source that the user removes is forgotten: no update by any program lists it again, or looks at
 * its files, until the user gives its address again. The files stay. These functions block. */

/* Forgets the source at @address. Its rows are removed from the list, and put in the report. */
gboolean weir_source_removal_forget (WeirIntake *intake, const char *address, GError **error);
/* Makes the folder follow the source at @address again, with the choices that it had. */
gboolean weir_source_removal_undo (WeirIntake *intake, const char *address, GError **error);
/* Removes the rows whose source another program has forgotten. */
gboolean weir_source_removal_catch_up (WeirIntake *intake, GError **error);

G_END_DECLS
