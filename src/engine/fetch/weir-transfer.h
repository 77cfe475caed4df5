#pragma once

#include "weir-attempt.h"

G_BEGIN_DECLS

/* This kind of attempt downloads one file, from the request until the file has its final name. */
extern const WeirAttemptKind weir_file_transfer;

G_END_DECLS
