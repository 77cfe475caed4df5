#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A checksum is kept as lower-case hex, whose length tells the algorithm. Checksums that only
 * servers give have their algorithm in front: "crc32:", "crc32c:", "crc64nvme:" or "git-sha1:". */

/* Returns @text as a checksum, or NULL if it is no MD5, SHA-1, SHA-256, SHA-384 or SHA-512 in
 * hex, and no other checksum as Weir's own exports write it. */
char *weir_checksum_parse (const char *text);

/* Returns the checksum that @value, in hex or Base64, gives for the algorithm called @name
 * ("sha-256", "SHA256", "crc32c"). Returns NULL if the algorithm is unknown, or if @value does
 * not fit it. */
char *weir_checksum_parse_named (const char *name, const char *value);

/* Returns the strongest checksum at the end of a @link such as "a.zip#sha256=…", or NULL. The
 * nullable @unusable is set to the first one that is damaged or of an unknown algorithm. */
char *weir_checksum_find_in_link (const char *link, char **unusable);

/* Returns the name of the algorithm of @checksum, such as "MD5" or "SHA-256". */
const char *weir_checksum_get_name (const char *checksum);

/* Returns whether @checksum is harder to match by accident than @other, which is nullable. */
gboolean weir_checksum_is_stronger (const char *checksum, const char *other);

/* Call this before any thread starts. */
void weir_checksum_prepare_process (void);

/* Pass this checksum to weir_hasher_new() to get a SHA-256 hasher. */
#define WEIR_LIKE_SHA256 "0000000000000000000000000000000000000000000000000000000000000000"

/* A hasher computes a checksum of the same algorithm as @like, for a file of @size bytes. */
typedef struct _WeirHasher WeirHasher;

WeirHasher *weir_hasher_new (const char *like, gint64 size);
void weir_hasher_free (WeirHasher *hasher);
void weir_hasher_update (WeirHasher *hasher, const guint8 *data, gsize size);

/* Returns whether @hasher uses the algorithm of @checksum. */
gboolean weir_hasher_fits (const WeirHasher *hasher, const char *checksum);

/* Returns how many bytes @hasher has been given. */
gint64 weir_hasher_get_position (const WeirHasher *hasher);

/* Returns the checksum, and frees @hasher. */
char *weir_hasher_finish (WeirHasher *hasher);

G_END_DECLS
