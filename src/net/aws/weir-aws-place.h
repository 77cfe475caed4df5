#pragma once

#include "weir-provenance.h"
#include "weir-url.h"

G_BEGIN_DECLS

/* These pure functions say what a URL is to S3. */

/* Returns whether @url is on one of Amazon's own S3 hosts. Other hosts under amazonaws.com belong
 * to Amazon's customers. */
gboolean weir_aws_place_is_amazon (const WeirUrl *url);
/* Returns the region in the name of Amazon's host, or NULL. */
char *weir_aws_place_dup_region (const WeirUrl *url);
/* Returns whether the nullable @text can be the name of a region. */
gboolean weir_aws_place_is_region (const char *text);

/* Returns a name for the bucket of @url, which is the same in all of Amazon's regions. */
char *weir_aws_place_dup_bucket (const WeirUrl *url);
/* Returns the URL that @url would have if its bucket were on the server at @endpoint. */
char *weir_aws_place_dup_moved (const WeirUrl *url, const char *endpoint);

gboolean weir_aws_place_is_presigned (const WeirUrl *url);

/* Returns whether @url lies in a bucket that the user has named. The request began at @first, which
 * @named_by has named. Amazon's hosts for the regions of one bucket are that same bucket. */
gboolean
weir_aws_place_is_users_bucket (const WeirUrl *url, const WeirUrl *first, WeirNamer named_by);

/* Returns whether @url is on the server that keys for @endpoint are meant for. A NULL @endpoint
 * means Amazon, which gets keys only over https. */
gboolean weir_aws_place_may_get_keys (const WeirUrl *url, const char *endpoint);

G_END_DECLS
