#pragma once

#include "weir-cause.h"

G_BEGIN_DECLS

/* Returns a text such as "2,140 not found". WEIR_CAUSE_NONE stands for cancelled rows. */
char *weir_failure_words_count (WeirCause cause, guint count);

/* Returns a sentence that tells the user what to do about @cause. */
const char *weir_failure_words_advise (WeirCause cause);

G_END_DECLS
