#pragma once

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A scratch workspace that starts on the built-in server's files as soon as it is opened. Its
 * server and its temporary folder go when it has closed. */
WeirWorkspace *weir_demo_workspace_new (GError **error);

G_END_DECLS
