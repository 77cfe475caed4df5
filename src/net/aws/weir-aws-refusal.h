#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These pure functions read the XML in which S3 says why it has refused a request. */

typedef enum
{
  WEIR_AWS_REFUSAL_OTHER, /* The reply has nothing to do with keys, or is not S3's. */
  WEIR_AWS_REFUSAL_DENIED,
  WEIR_AWS_REFUSAL_NO_BUCKET,
  WEIR_AWS_REFUSAL_CLOCK,
  /* The remaining refusals are the fault of the keys. */
  WEIR_AWS_REFUSAL_UNKNOWN_KEY,
  WEIR_AWS_REFUSAL_WRONG_SECRET,
  WEIR_AWS_REFUSAL_BAD_TOKEN,
  WEIR_AWS_REFUSAL_EXPIRED,
} WeirAwsRefusal;

/* In all these functions, @text is the nullable start of the reply's body. */
WeirAwsRefusal weir_aws_refusal_read (const char *text);
/* Returns the region that the server wants the request to be signed for, or NULL. */
char *weir_aws_refusal_dup_region (const char *text);
gboolean weir_aws_refusal_wants_payer (const char *text);

gboolean weir_aws_refusal_blames_keys (WeirAwsRefusal refusal);
/* Returns the words for a @refusal that blames the keys. */
const char *weir_aws_refusal_describe (WeirAwsRefusal refusal);

G_END_DECLS
