#pragma once

#include "weir-attempt.h"

G_BEGIN_DECLS

/* This kind of attempt makes a metadata request, which asks about a file without fetching it.
 * The request finds out how large the file is, whether the saved version is still current, or,
 * as a host check, whether the server would send the file. */
extern const WeirAttemptKind weir_metadata_attempt;

G_END_DECLS
