#pragma once

#include <libxml/tree.h>

#include "weir-json-input.h"
#include "weir-list-reader.h"

G_BEGIN_DECLS

/* A manifest is a published format that lists files, such as Metalink.
 *
 * Each format is one C file that defines a WeirManifest. The file fills in the members for its
 * syntax, which is text, JSON or XML, and gives its findings to weir_list_reader_add(). */
typedef struct
{
  const char *name; /* (unowned) The name has not been translated yet. */

  /* (nullable) These two functions are for lines of text. @state starts as NULL, and finish() gets
   * it at the end. */
  gboolean (*is_text) (const char *sample);
  void (*read_line) (WeirListReader *reader, guint64 line, char *text, gpointer *state);

  /* (nullable) These two functions are for JSON. A large document comes in several objects, each
   * with some of the members. An object that stands @among_others should put its files in a folder
   * of their own. */
  gboolean (*is_object) (JsonObject *object);
  void (*read_object) (WeirListReader *reader, JsonObject *object, gboolean among_others);

  /* These members are for XML. @roots and @elements list local names between spaces, and
   * read_element() gets each of the @elements whole. */
  const char *roots;    /* (unowned) (nullable) */
  const char *elements; /* (unowned) (nullable) */
  void (*read_element) (WeirListReader *reader, xmlNode *element, gpointer *state);
  gboolean has_loose_ampersands; /* A bare "&" is taken as text, and not as an error. */

  void (*finish) (WeirListReader *reader, gpointer state); /* (nullable) */
} WeirManifest;

extern const WeirManifest weir_manifest_bagit;
extern const WeirManifest weir_manifest_croissant;
extern const WeirManifest weir_manifest_curl;
extern const WeirManifest weir_manifest_dataset;
extern const WeirManifest weir_manifest_feed;
extern const WeirManifest weir_manifest_frictionless;
extern const WeirManifest weir_manifest_invenio;
extern const WeirManifest weir_manifest_metalink;
extern const WeirManifest weir_manifest_pooch;
extern const WeirManifest weir_manifest_pypi;
extern const WeirManifest weir_manifest_s3;
extern const WeirManifest weir_manifest_stac;

G_END_DECLS
