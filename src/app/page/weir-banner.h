#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A message across the window. Further children, such as buttons, follow the text. */
#define WEIR_TYPE_BANNER (weir_banner_get_type ())
G_DECLARE_FINAL_TYPE (WeirBanner, weir_banner, WEIR, BANNER, GtkBox)

/* NULL hides the banner. */
void weir_banner_set_message (WeirBanner *self, const char *message);

G_END_DECLS
