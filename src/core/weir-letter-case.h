#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A source's files may have names that differ only in letter case, if the download folder tells
 * such names apart. The folder's record shows whether it does, without any file being written. Any
 * thread may call these functions. */

/* Finds out how @folder treats letter case. The folder must have a record. The call may block. */
void weir_letter_case_learn (const char *folder);

/* Returns whether the nullable @folder is known to tell letter case apart. The call never blocks.
 */
gboolean weir_letter_case_matters (const char *folder);

G_END_DECLS
