#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* Makes a scratch workspace that starts to download the built-in server's files as soon as it is
 * opened. The server and the temporary folder are removed when the workspace has closed. */
WeirWorkspace *weir_demo_workspace_new (GError **error);

/* Returns the address of a folder on the demo's server, or NULL if @workspace is not a demo. */
const char *weir_demo_workspace_get_folder_url (WeirWorkspace *workspace);

G_END_DECLS
