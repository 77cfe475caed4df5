#pragma once

#include "weir-attempt.h"

G_BEGIN_DECLS

/* Fetches one page of a source's listing, and puts the files that it names in the queue. */
extern const WeirAttemptKind weir_listing_attempt;

G_END_DECLS
