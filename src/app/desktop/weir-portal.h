#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

typedef enum
{
  WEIR_PORTAL_GRANTED,
  WEIR_PORTAL_DENIED,
  WEIR_PORTAL_FAILED,
  WEIR_PORTAL_MISSING, /* The desktop has no such portal, or there is no session bus. */
} WeirPortalAnswer;

/* @results is NULL if the portal is missing. */
typedef void (*WeirPortalFunc) (WeirPortalAnswer answer, GVariant *results, gpointer user_data);

/* Asks the Background portal to let Weir run without a window. The portal starts @command at login,
 * or nothing if @command is NULL. @func is called once, perhaps before this function returns. */
void weir_portal_request_background (const char *const *command,
                                     WeirPortalFunc func,
                                     gpointer user_data);

/* Finds whether the Inhibit portal can hold off suspend, by doing so for a moment. @func is called
 * once, perhaps before this function returns. */
void weir_portal_try_inhibiting_suspend (WeirPortalFunc func, gpointer user_data);

G_END_DECLS
