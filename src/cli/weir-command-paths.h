#pragma once

#include "weir-arguments.h"

G_BEGIN_DECLS

/* The files and the folder that a command line names. These block. */

/* Makes the download folder, and puts its real path in @options. */
gboolean weir_command_paths_make_folder (WeirOptions *options, GError **error);

/* A slip of the keyboard should show now, and not after a night of downloading. This also reserves
 * the paths, so that no download takes one. */
gboolean weir_command_paths_check (WeirArguments *arguments, GError **error);

/* Whether @path is one of the lists that are read. */
gboolean weir_command_paths_is_list (const WeirArguments *arguments, const char *path);

/* NULL if the queue is not kept. */
char *weir_command_paths_dup_queue (const WeirArguments *arguments);

G_END_DECLS
