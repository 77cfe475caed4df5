#pragma once

#include <libxml/tree.h>

#include "weir-json-input.h"
#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A published format that lists files. Each is one file that defines one of these, with the
 * members for its syntax, and gives its findings to weir_list_reader_add(). */
typedef struct
{
  const char *name; /* Not yet translated. */

  /* Lines of text. @state starts as NULL, and is what finish() gets at the end. */
  gboolean (*is_text) (const char *sample);
  void (*read_line) (WeirListReader *reader, guint64 line, char *text, gpointer *state);

  /* JSON. A large document comes in several objects, each with some of the members. One that
   * stands @among_others should keep its files apart from theirs. */
  gboolean (*is_object) (JsonObject *object);
  void (*read_object) (WeirListReader *reader, JsonObject *object, gboolean among_others);

  /* XML, by local names between spaces. It gets each of the @elements whole. */
  const char *roots;
  const char *elements;
  void (*read_element) (WeirListReader *reader, xmlNode *element, gpointer *state);
  gboolean has_loose_ampersands; /* So that they are taken as text, and not as an error. */

  void (*finish) (WeirListReader *reader, gpointer state); /* Nullable. */
} WeirManifest;

extern const WeirManifest weir_manifest_bagit;
extern const WeirManifest weir_manifest_curl;
extern const WeirManifest weir_manifest_feed;
extern const WeirManifest weir_manifest_invenio;
extern const WeirManifest weir_manifest_metalink;
extern const WeirManifest weir_manifest_s3;
extern const WeirManifest weir_manifest_stac;

G_END_DECLS
