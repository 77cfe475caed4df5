#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A cause says why a file failed. There are few causes, so that failures can be grouped by them. */
typedef enum
{
  WEIR_CAUSE_NONE,
  WEIR_CAUSE_NOT_FOUND,
  WEIR_CAUSE_FORBIDDEN,
  WEIR_CAUSE_SIGN_IN,
  WEIR_CAUSE_EXPIRED,
  WEIR_CAUSE_BUSY,
  WEIR_CAUSE_SERVER_ERROR,
  WEIR_CAUSE_NETWORK,
  WEIR_CAUSE_CERTIFICATE,
  WEIR_CAUSE_WRONG_CONTENT,
  WEIR_CAUSE_CHECKSUM,
  WEIR_CAUSE_NO_SPACE,
  WEIR_CAUSE_CONFLICT,
  WEIR_CAUSE_INCOMPLETE_LISTING,
  WEIR_CAUSE_OTHER,
  WEIR_N_CAUSES,
} WeirCause;

/* Returns the cause of a failure. @error is nullable, and @status is that of the last reply, or
 * 0. */
WeirCause weir_cause_find (const GError *error, guint status);

/* Returns the name of @cause in queues, JSON and reports, or NULL for WEIR_CAUSE_NONE. */
const char *weir_cause_get_name (WeirCause cause);
WeirCause weir_cause_parse (const char *name);

/* Returns whether the same request may succeed later. */
gboolean weir_cause_is_temporary (WeirCause cause);

G_END_DECLS
