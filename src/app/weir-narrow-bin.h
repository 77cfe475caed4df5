#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* This bin can always shrink to the width of a phone. It sets its property "narrow" when its
 * child must use a narrower layout. That is when the child does not fit, or the bin is narrower
 * than its property "threshold". The bin stands in for AdwBreakpoint, which Debian 12 lacks. */
#define WEIR_TYPE_NARROW_BIN (weir_narrow_bin_get_type ())
G_DECLARE_FINAL_TYPE (WeirNarrowBin, weir_narrow_bin, WEIR, NARROW_BIN, AdwBin)

gboolean weir_narrow_bin_is_narrow (WeirNarrowBin *self);

G_END_DECLS
