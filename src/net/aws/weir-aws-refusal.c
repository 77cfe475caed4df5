#include "config.h"

#include "weir-aws-refusal.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-aws-place.h"

static const struct
{
  const char *code; /* (unowned) */
  WeirAwsRefusal refusal;
} codes[] = {
  { "AccessDenied", WEIR_AWS_REFUSAL_DENIED },
  { "NoSuchBucket", WEIR_AWS_REFUSAL_NO_BUCKET },
  { "RequestTimeTooSkewed", WEIR_AWS_REFUSAL_CLOCK },
  { "InvalidAccessKeyId", WEIR_AWS_REFUSAL_UNKNOWN_KEY },
  { "SignatureDoesNotMatch", WEIR_AWS_REFUSAL_WRONG_SECRET },
  { "InvalidToken", WEIR_AWS_REFUSAL_BAD_TOKEN },
  { "InvalidTokenId", WEIR_AWS_REFUSAL_BAD_TOKEN },
  { "ExpiredToken", WEIR_AWS_REFUSAL_EXPIRED },
  { "TokenRefreshRequired", WEIR_AWS_REFUSAL_EXPIRED },
};

/* Only the start of the body is at hand, which an XML parser would refuse. */
static char *
dup_text_after (const char *text, const char *tag)
{
  const char *start = text != NULL ? strstr (text, tag) : NULL;

  if (start == NULL)
    return NULL;
  start += strlen (tag);
  return g_strndup (start, strcspn (start, "<"));
}

WeirAwsRefusal
weir_aws_refusal_read (const char *text)
{
  g_autofree char *code = dup_text_after (text, "<Code>");

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    if (g_strcmp0 (code, codes[i].code) == 0)
      return codes[i].refusal;
  return WEIR_AWS_REFUSAL_OTHER;
}

char *
weir_aws_refusal_dup_region (const char *text)
{
  g_autofree char *region = dup_text_after (text, "<Region>");

  return weir_aws_place_is_region (region) ? g_steal_pointer (&region) : NULL;
}

gboolean
weir_aws_refusal_wants_payer (const char *text)
{
  g_autofree char *message = dup_text_after (text, "<Message>");

  return message != NULL && strcasestr (message, "Requester Pays") != NULL;
}

gboolean
weir_aws_refusal_blames_keys (WeirAwsRefusal refusal)
{
  return refusal >= WEIR_AWS_REFUSAL_UNKNOWN_KEY;
}

const char *
weir_aws_refusal_describe (WeirAwsRefusal refusal)
{
  switch (refusal)
    {
    case WEIR_AWS_REFUSAL_UNKNOWN_KEY:
      return _ ("the server does not know the access key; it may be mistyped, have expired, or be "
                "for another server");
    case WEIR_AWS_REFUSAL_WRONG_SECRET:
      return _ ("the secret key is wrong");
    case WEIR_AWS_REFUSAL_BAD_TOKEN:
      return _ ("the session token is not valid for these keys");
    default:
      return _ ("the keys have expired; get new ones");
    }
}
