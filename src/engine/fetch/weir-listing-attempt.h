#pragma once

#include "weir-attempt.h"

G_BEGIN_DECLS

/* This kind of attempt makes one listing request, and puts the files that the reply names in the
 * queue. */
extern const WeirAttemptKind weir_listing_attempt;

G_END_DECLS
