#pragma once

#include "weir-transfer.h"

G_BEGIN_DECLS

/* One attempt at a page of a source, from the request until its findings are in the queue. */
extern const WeirTransferKind weir_page_transfer;

G_END_DECLS
