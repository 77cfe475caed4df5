#pragma once

#include "weir-url.h"

G_BEGIN_DECLS

typedef struct _WeirNetrc WeirNetrc;

typedef struct
{
  char *machine;  /* (owned) (nullable) The default entry has no machine. */
  char *user;     /* (owned) */
  char *password; /* (owned) */
} WeirNetrcEntry;

/* Fails only if @text has words but no entry. */
WeirNetrc *weir_netrc_parse (const char *text, GError **error);
void weir_netrc_free (WeirNetrc *netrc);

/* Returns the entry for @url's origin, or else the first entry for its host, or else the default
 * entry if @or_default is set, or else NULL. If @user is given, only that user's entries count. */
const WeirNetrcEntry *
weir_netrc_find (WeirNetrc *netrc, const WeirUrl *url, const char *user, gboolean or_default);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirNetrc, weir_netrc_free)

G_END_DECLS
