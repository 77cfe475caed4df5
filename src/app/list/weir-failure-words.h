#pragma once

#include "weir-cause.h"

G_BEGIN_DECLS

/* "2,140 not found". WEIR_CAUSE_NONE stands for cancelled rows. */
char *weir_failure_words_count (WeirCause cause, guint count);

/* A sentence on what to do about it. */
const char *weir_failure_words_advise (WeirCause cause);

G_END_DECLS
