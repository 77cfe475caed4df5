#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* WeirSites holds the first two sites that the user has named in a list. They decide where a
 * header that may hold a secret goes if it names no host. A site is a host, with its port if
 * that is unusual. Any thread may call these functions. */
typedef struct _WeirSites WeirSites;

WeirSites *weir_sites_new (void);
void weir_sites_free (WeirSites *self);

/* Notes the site of @url. The URLs of a pipe cannot all be known before the first is fetched, so
 * a URL that @is_piped counts only if it is the first. */
void weir_sites_add (WeirSites *self, const char *url, gboolean is_piped);
void weir_sites_forget (WeirSites *self);

/* Returns the first site, and sets @second. The caller owns both strings. Each is NULL if there
 * is no such site. */
char *weir_sites_dup (WeirSites *self, char **second);

G_END_DECLS
