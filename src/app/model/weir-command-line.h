#pragma once

#include "weir-options.h"
#include "weir-query-results.h"

G_BEGIN_DECLS

#define WEIR_URLS_FILE "urls.txt"

/* Returns one line for a shell or a crontab, which brings the list's folder up to date. The values
 * of headers are replaced by shell variables.
 *
 * If one command cannot name all that the list has, and the folder's record knows it all, as
 * @is_recorded says, the line names nothing. Otherwise, links that may hold a secret and anything
 * that options cannot express are read from WEIR_URLS_FILE, and then @needs_file is set. */
char *weir_command_line_new (const WeirOptions *options,
                             const WeirOrigins *origins,
                             gboolean is_recorded,
                             gboolean *needs_file);

G_END_DECLS
