#pragma once

#include "weir-url.h"

G_BEGIN_DECLS

typedef struct _WeirNetrc WeirNetrc;

typedef struct
{
  char *machine; /* NULL for the default entry. */
  char *user;
  char *password;
} WeirNetrcEntry;

/* Fails only if @text has words but no entry. */
WeirNetrc *weir_netrc_parse (const char *text, GError **error);
void weir_netrc_free (WeirNetrc *netrc);

/* The entry for @url's origin, else the first for its host, else the default one if @or_default,
 * else NULL. If @user is given, only that user's entries count. */
const WeirNetrcEntry *
weir_netrc_find (WeirNetrc *netrc, const WeirUrl *url, const char *user, gboolean or_default);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirNetrc, weir_netrc_free)

G_END_DECLS
