#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Who put a URL's origin in Weir's way. */
typedef enum
{
  WEIR_NAMED_BY_USER,     /* The user's list has it, or it is the origin of the user's source. */
  WEIR_NAMED_BY_REDIRECT, /* A redirect from a URL that the user named. */
  WEIR_NAMED_BY_PAGE,     /* A server's page or listing, or a list's mirror of another link. */
} WeirNamer;

/* How Weir came by a URL, which decides what credentials may go to it. */
typedef struct
{
  WeirNamer named_by;
  gboolean left_tls; /* Somewhere on the way, an encrypted reply pointed to an unencrypted URL. */
} WeirProvenance;

G_END_DECLS
