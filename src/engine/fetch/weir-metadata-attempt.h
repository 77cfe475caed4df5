#pragma once

#include "weir-attempt.h"

G_BEGIN_DECLS

/* Asks a server about a file without fetching it: how large it is, whether the saved version is
 * still current, or merely whether the server would send it. */
extern const WeirAttemptKind weir_metadata_attempt;

G_END_DECLS
