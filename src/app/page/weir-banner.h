#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A banner shows a message across the window. Children added in a builder file, such as buttons,
 * come after the text. The style class "trouble" gives the banner a warning's colour.
 *
 * A banner that is anywhere inside a WeirMessageSlot takes turns with the others there. Its
 * integer property "rank" is 0 by default. A banner that the user cannot dismiss should have a
 * negative rank, unless nothing else matters while it applies. */
#define WEIR_TYPE_BANNER (weir_banner_get_type ())
G_DECLARE_FINAL_TYPE (WeirBanner, weir_banner, WEIR, BANNER, GtkBox)

/* A NULL @message hides the banner. Set it as soon as the message no longer applies. */
void weir_banner_set_message (WeirBanner *self, const char *message);

/* A message slot shows one of the banners inside it at a time: the one with the highest rank that
 * has a message, and of several such the one that got its message last. */
#define WEIR_TYPE_MESSAGE_SLOT (weir_message_slot_get_type ())
G_DECLARE_FINAL_TYPE (WeirMessageSlot, weir_message_slot, WEIR, MESSAGE_SLOT, GtkBox)

G_END_DECLS
