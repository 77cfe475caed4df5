#pragma once

#include "weir-transfer.h"

G_BEGIN_DECLS

/* Asks a server for a file's size, and whether a saved one has changed, without fetching it. */
extern const WeirTransferKind weir_question;

/* Whether that is all that @file needs in a run with this @purpose. */
gboolean weir_question_is_due (const WeirFile *file, WeirPurpose purpose);

G_END_DECLS
