#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* Reads the start of an error's body, for as long as that is worth waiting for. */

/* Takes over @text, which is nullable, and gets @body back. */
typedef void (*WeirErrorTextFunc) (char *text, WeirBody *body, gpointer user_data);

/* @func may be called before this returns. */
void weir_error_text_read (WeirBody *body,
                           const char *content_type,
                           WeirErrorTextFunc func,
                           gpointer user_data);

G_END_DECLS
