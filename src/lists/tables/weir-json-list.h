#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

gboolean weir_json_list_detect (const char *sample);
/* Reads one JSON document, or any number in a row, as in JSON Lines. */
void weir_json_list_read (WeirListReader *reader, const char *sample);

G_END_DECLS
