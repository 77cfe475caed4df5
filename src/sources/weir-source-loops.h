#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* Fails @listing if its folder repeats those above it, as in a loop of links. */
void weir_source_loops_guard (WeirListing *listing);

G_END_DECLS
