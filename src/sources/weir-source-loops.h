#pragma once

#include "weir-listing.h"

G_BEGIN_DECLS

/* Holds back the findings of @listing while its folder may be a loop of links. */
void weir_source_loops_guard (WeirListing *listing);

G_END_DECLS
