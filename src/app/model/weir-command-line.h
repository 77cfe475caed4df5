#pragma once

#include "weir-options.h"
#include "weir-query-results.h"

G_BEGIN_DECLS

#define WEIR_URLS_FILE "urls.txt"

/* Returns the weir-cli commands that fetch a list on another machine, into a folder of the same
 * name. The values of headers are replaced by shell variables. Links that may hold a secret, and
 * anything that options cannot express, are read from WEIR_URLS_FILE, and then @needs_file is
 * set. */
char *weir_command_line_new (const WeirOptions *options,
                             const WeirOrigins *origins,
                             gboolean *needs_file);

G_END_DECLS
