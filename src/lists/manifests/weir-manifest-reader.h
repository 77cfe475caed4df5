#pragma once

#include "weir-manifest.h"

G_BEGIN_DECLS

/* Recognises the formats of weir-manifest.h by their content, and takes them through it. */

/* Reads all of the input if @sample is of a format in text or XML, and says whether it was. */
gboolean weir_manifest_reader_try (WeirListReader *reader, const char *sample);

/* The same for a JSON value. @known is the format of the document so far, or NULL. */
gboolean weir_manifest_reader_try_json (WeirListReader *reader,
                                        JsonNode *root,
                                        gboolean among_others,
                                        const WeirManifest **known);

G_END_DECLS
