#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A banner shows a message across the window. Children added in a builder file, such as buttons,
 * come after the text. */
#define WEIR_TYPE_BANNER (weir_banner_get_type ())
G_DECLARE_FINAL_TYPE (WeirBanner, weir_banner, WEIR, BANNER, GtkBox)

/* A NULL @message hides the banner. */
void weir_banner_set_message (WeirBanner *self, const char *message);

G_END_DECLS
