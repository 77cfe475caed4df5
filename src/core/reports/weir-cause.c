#include "weir-cause.h"

#include "weir-error.h"

static const char *const names[WEIR_N_CAUSES] = {
  [WEIR_CAUSE_NOT_FOUND] = "not-found",
  [WEIR_CAUSE_FORBIDDEN] = "forbidden",
  [WEIR_CAUSE_SIGN_IN] = "sign-in",
  [WEIR_CAUSE_EXPIRED] = "expired",
  [WEIR_CAUSE_BUSY] = "busy",
  [WEIR_CAUSE_SERVER_ERROR] = "server-error",
  [WEIR_CAUSE_NETWORK] = "network",
  [WEIR_CAUSE_CERTIFICATE] = "certificate",
  [WEIR_CAUSE_WRONG_CONTENT] = "wrong-content",
  [WEIR_CAUSE_CHECKSUM] = "checksum",
  [WEIR_CAUSE_NO_SPACE] = "no-space",
  [WEIR_CAUSE_CONFLICT] = "conflict",
  [WEIR_CAUSE_INCOMPLETE_LISTING] = "incomplete-listing",
  [WEIR_CAUSE_OTHER] = "other",
};

static WeirCause
find_by_status (guint status)
{
  switch (status)
    {
    case 401:
      return WEIR_CAUSE_SIGN_IN;
    case 403:
    case 451:
      return WEIR_CAUSE_FORBIDDEN;
    case 404:
    case 410:
      return WEIR_CAUSE_NOT_FOUND;
    case 429:
    case 503:
      return WEIR_CAUSE_BUSY;
    default:
      return status >= 500 ? WEIR_CAUSE_SERVER_ERROR : WEIR_CAUSE_OTHER;
    }
}

WeirCause
weir_cause_find (const GError *error, guint status)
{
  static const WeirCause by_code[] = {
    [WEIR_ERROR_UNREACHABLE] = WEIR_CAUSE_NETWORK,
    [WEIR_ERROR_REFUSED] = WEIR_CAUSE_BUSY,
    [WEIR_ERROR_NOT_READY] = WEIR_CAUSE_BUSY,
    [WEIR_ERROR_FORBIDDEN] = WEIR_CAUSE_FORBIDDEN,
    [WEIR_ERROR_EXPIRED] = WEIR_CAUSE_EXPIRED,
    [WEIR_ERROR_LOGIN] = WEIR_CAUSE_SIGN_IN,
    [WEIR_ERROR_BOT_CHECK] = WEIR_CAUSE_SIGN_IN,
    [WEIR_ERROR_NO_HOST] = WEIR_CAUSE_NOT_FOUND,
    [WEIR_ERROR_CERTIFICATE] = WEIR_CAUSE_CERTIFICATE,
    [WEIR_ERROR_TOO_LARGE] = WEIR_CAUSE_NO_SPACE,
    [WEIR_ERROR_WRONG_CONTENT] = WEIR_CAUSE_WRONG_CONTENT,
    [WEIR_ERROR_CHECKSUM] = WEIR_CAUSE_CHECKSUM,
  };
  guint code = error != NULL ? error->code : WEIR_ERROR_FAILED;

  if (error != NULL && error->domain != WEIR_ERROR)
    return WEIR_CAUSE_NETWORK;
  if (code == WEIR_ERROR_TEMPORARY)
    return status >= 300 ? WEIR_CAUSE_SERVER_ERROR : WEIR_CAUSE_NETWORK;
  if (code < G_N_ELEMENTS (by_code) && by_code[code] != WEIR_CAUSE_NONE)
    return by_code[code];
  return find_by_status (status);
}

const char *
weir_cause_get_name (WeirCause cause)
{
  return names[cause];
}

WeirCause
weir_cause_parse (const char *name)
{
  for (WeirCause cause = 0; cause < WEIR_N_CAUSES; cause++)
    if (g_strcmp0 (name, names[cause]) == 0)
      return cause;
  return WEIR_CAUSE_OTHER;
}

gboolean
weir_cause_is_temporary (WeirCause cause)
{
  return cause == WEIR_CAUSE_BUSY || cause == WEIR_CAUSE_SERVER_ERROR ||
         cause == WEIR_CAUSE_NETWORK || cause == WEIR_CAUSE_NO_SPACE;
}
