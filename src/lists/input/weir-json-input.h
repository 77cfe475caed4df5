#pragma once

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* This is the only place where JSON is parsed.
 *
 * json-glib has no limits of its own: it recurses for each level, takes several hundred bytes for
 * each object, and searches an object for each key that repeats. So the text is measured before
 * json-glib sees it. */

#define WEIR_MAX_JSON_DEPTH 200

typedef struct
{
  guint values;  /* An array or an object counts as three values. */
  guint members; /* This limit applies to each object separately. */
} WeirJsonLimits;

/* These limits are for a server's reply. They keep its tree under about 200 MiB. */
#define WEIR_JSON_REPLY_LIMITS ((WeirJsonLimits){ .values = 1000000, .members = 10000 })

/* Returns the tree, or NULL on an error. The error is WEIR_ERROR_FAILED if @text is past a limit,
 * and a JSON_PARSER_ERROR if @text is not JSON. @error_line is nullable, and counts from 1. */
JsonNode *
weir_json_parse (const char *text, WeirJsonLimits limits, guint *error_line, GError **error);

/* The following functions read the member @name of @object. They return NULL or 0 if @object is
 * NULL, or if the member is missing or has another type. */
const char *weir_json_get_string (JsonObject *object, const char *name);
gint64 weir_json_get_size (JsonObject *object, const char *name);
JsonObject *weir_json_get_object (JsonObject *object, const char *name);
/* Returns the objects inside the member @name, which may be an array or an object. The result is
 * never NULL, and does not own the objects. */
GPtrArray *weir_json_list_objects (JsonObject *object, const char *name);

G_END_DECLS
