#pragma once

#include "weir-manifest.h"

G_BEGIN_DECLS

/* These functions recognise the formats of weir-manifest.h by their content, and read them. */

/* Reads all of the input if @sample is a manifest in text or XML, and returns whether it is. */
gboolean weir_manifest_reader_try (WeirListReader *reader, const char *sample);

/* Reads @root if it is a manifest in JSON, and returns whether it is. @known holds the format of
 * the document so far, or NULL. */
gboolean weir_manifest_reader_try_json (WeirListReader *reader,
                                        JsonNode *root,
                                        gboolean among_others,
                                        const WeirManifest **known);

G_END_DECLS
