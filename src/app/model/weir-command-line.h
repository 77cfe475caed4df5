#pragma once

#include "weir-options.h"
#include "weir-query-results.h"

G_BEGIN_DECLS

#define WEIR_URLS_FILE "urls.txt"

/* The weir-cli lines that fetch a list into a folder of the same name, for a shell elsewhere. The
 * values of headers are left to variables, and links that may hold a secret to WEIR_URLS_FILE, as
 * is whatever options cannot say. */
char *weir_command_line_new (const WeirOptions *options,
                             const WeirOrigins *origins,
                             gboolean *needs_file);

G_END_DECLS
