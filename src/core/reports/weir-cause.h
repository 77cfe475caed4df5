#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Why a file failed, in few enough kinds to count and to act on. */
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
  WEIR_CAUSE_OTHER,
  WEIR_N_CAUSES,
} WeirCause;

/* @error is nullable, and @status is that of the last reply, or 0. */
WeirCause weir_cause_find (const GError *error, guint status);

/* The word in queues, JSON and reports. NULL stands for WEIR_CAUSE_NONE. */
const char *weir_cause_get_name (WeirCause cause);
WeirCause weir_cause_parse (const char *name);

/* Whether the same request may succeed later. */
gboolean weir_cause_is_temporary (WeirCause cause);

G_END_DECLS
