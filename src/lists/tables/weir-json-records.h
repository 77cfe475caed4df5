#pragma once

#include <json-glib/json-glib.h>

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* Adds the URLs in a JSON tree, with the names and checksums that stand beside them. */
void weir_json_records_read (WeirListReader *reader, guint64 line, JsonNode *root);

G_END_DECLS
