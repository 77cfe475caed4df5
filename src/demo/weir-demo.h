#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* The demo should run with these options, so that Weir soon gives up on its stalled file. */
#define WEIR_DEMO_JOBS 3
#define WEIR_DEMO_TIMEOUT (4 * G_TIME_SPAN_SECOND)
#define WEIR_DEMO_RETRIES 1

/* These speeds are in bytes a second. More downloads at once help up to 8, and no further. */
#define WEIR_DEMO_CONNECTION_SPEED 400000
#define WEIR_DEMO_SERVER_SPEED (8 * WEIR_DEMO_CONNECTION_SPEED)

/* A WeirDemo is a loopback server that sends sample files slowly, from a thread of its own. */
typedef struct _WeirDemo WeirDemo;

WeirDemo *weir_demo_new (GError **error);
/* Stops the server and frees @demo. */
void weir_demo_free (WeirDemo *demo);
const char *const *weir_demo_get_urls (WeirDemo *demo);

/* Returns the address of a tree of folders with further files, which has an index to list. */
char *weir_demo_dup_folder_url (WeirDemo *demo);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirDemo, weir_demo_free)

G_END_DECLS
