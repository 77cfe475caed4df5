#pragma once

#include "weir-options.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Brings the rows that an earlier process left unfinished into line with the files. The call
 * blocks. If the purpose in @options saves nothing, no file is touched. */
gboolean weir_recover (WeirStore *store, const WeirOptions *options, GError **error);

G_END_DECLS
