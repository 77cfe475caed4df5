#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirNamer says who told Weir of a URL's origin. */
typedef enum
{
  WEIR_NAMED_BY_USER,     /* The origin is in the user's list, or is that of the user's source. */
  WEIR_NAMED_BY_REDIRECT, /* A URL that the user named redirected to the origin. */
  WEIR_NAMED_BY_PAGE,     /* A web page, a listing or a list's mirror named the origin. */
} WeirNamer;

/* The provenance says how Weir came by a URL, which decides what credentials may go to that URL. */
typedef struct
{
  WeirNamer named_by;
  gboolean left_tls; /* Somewhere on the way, an encrypted reply pointed to an unencrypted URL. */
} WeirProvenance;

G_END_DECLS
