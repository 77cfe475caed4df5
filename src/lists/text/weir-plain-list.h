#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* Reads lines of URLs, paths, prose, shell commands and aria2 options, in any mixture. */
void weir_plain_list_read (WeirListReader *reader, const char *sample);
/* Reads an argument, which is one URL, or a path under the base. */
void weir_plain_list_read_argument (WeirListReader *reader, const char *argument);

G_END_DECLS
