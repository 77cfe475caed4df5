#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A scratch workspace that starts on the built-in server's files as soon as it is opened. Its
 * server and its temporary folder go when it has closed. */
WeirWorkspace *weir_demo_workspace_new (GError **error);

/* The address of a folder on its server; NULL for any other workspace. */
const char *weir_demo_workspace_get_folder_url (WeirWorkspace *workspace);

G_END_DECLS
