#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The Hub's address without a last slash: $HF_ENDPOINT, or its own. */
char *weir_hugging_face_dup_endpoint (void);

/* $HF_TOKEN if @origin is the Hub's; else NULL. */
const char *weir_hugging_face_get_token (const char *origin);

G_END_DECLS
