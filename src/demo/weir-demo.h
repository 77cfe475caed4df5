#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* What the demo is meant to run with, so that its stalled file is given up on soon. */
#define WEIR_DEMO_JOBS 3
#define WEIR_DEMO_TIMEOUT (4 * G_TIME_SPAN_SECOND)
#define WEIR_DEMO_RETRIES 1

/* In bytes a second: more downloads at once help up to 8, and no further. */
#define WEIR_DEMO_CONNECTION_SPEED 400000
#define WEIR_DEMO_SERVER_SPEED (8 * WEIR_DEMO_CONNECTION_SPEED)

/* A loopback server with slow sample files, on a thread of its own. */
typedef struct _WeirDemo WeirDemo;

WeirDemo *weir_demo_new (GError **error);
/* Stops the server. */
void weir_demo_free (WeirDemo *demo);
const char *const *weir_demo_get_urls (WeirDemo *demo);

/* The address of a tree of further files, with an index. */
char *weir_demo_dup_folder_url (WeirDemo *demo);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirDemo, weir_demo_free)

G_END_DECLS
