#pragma once

#include "weir-import.h"

G_BEGIN_DECLS

/* These functions tell the user what Weir has taken from a curl command. The text has names and
 * never values, and is safe to show. */

/* Returns a text such as "cookies sid, lang; header User-Agent". */
char *weir_sign_in_describe (const WeirSignIn *sign_in);
/* Returns a sentence for each of the first few origins in @report, or NULL if there is none. */
char *weir_import_report_describe_sign_ins (const WeirImportReport *report);

G_END_DECLS
