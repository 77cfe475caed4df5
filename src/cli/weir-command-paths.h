#pragma once

#include "weir-arguments.h"

G_BEGIN_DECLS

/* These functions check the files and the folder that a command line names. All of them block. */

/* Makes the download folder, and puts its real path in @options. */
gboolean weir_command_paths_make_folder (WeirArguments *arguments, GError **error);

/* Checks the input and output paths, so that a typing mistake shows before the downloads begin.
 * The paths are also reserved, so that no download takes one of them. */
gboolean weir_command_paths_check (WeirArguments *arguments, GError **error);

/* Returns whether @path is one of the lists that are read. */
gboolean weir_command_paths_is_list (const WeirArguments *arguments, const char *path);

/* Returns the path of the queue file, or NULL if the queue is temporary. */
char *weir_command_paths_dup_queue (const WeirArguments *arguments);

G_END_DECLS
