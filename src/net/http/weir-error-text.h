#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* This module reads the start of the body of a failed reply, but waits only briefly for it. */

#define WEIR_MAX_ERROR_TEXT 4096

/* Takes over @text, which is nullable, and gets @body back. */
typedef void (*WeirErrorTextFunc) (char *text, WeirBody *body, gpointer user_data);

/* @func may be called before this returns. */
void weir_error_text_read (WeirBody *body,
                           const char *content_type,
                           WeirErrorTextFunc func,
                           gpointer user_data);

G_END_DECLS
