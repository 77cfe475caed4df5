#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A request header as the user gives it, in one of three forms:
 *
 *   "@a.example,b.example:8080 Name: value"   for those hosts
 *   "@* Name: value"                          for every host in the list
 *   "Name: value"                             for the list's one site
 *
 * A header in the last form that may hold a secret is called unbound. The engine binds it to the
 * list's site before anything is sent. A harmless one, such as Accept, is for every host. */

/* Returns whether @header can be sent. The error never quotes the value. */
gboolean weir_header_check (const char *header, GError **error);

/* Returns whether the header at @index can be sent, and does not conflict with an earlier one. */
gboolean weir_header_check_at (const char *const *headers, gsize index, GError **error);

/* Returns the "Name: value" part of @header. */
const char *weir_header_get_line (const char *header);

/* Returns the hosts that @header names, in lower case. */
GStrv weir_header_dup_hosts (const char *header);

/* Returns whether @header goes to the @host whose URLs have @authority. */
gboolean weir_header_is_for (const char *header, const char *host, const char *authority);

/* Returns whether @header names hosts, as opposed to "*" or none. */
gboolean weir_header_names_hosts (const char *header);

char *weir_header_dup_name (const char *header);

/* Returns whether a header of this @name may hold a secret. All but a few well-known ones may. */
gboolean weir_header_name_may_be_secret (const char *name);
/* Returns whether @header has a value, and a name that may hold a secret. */
gboolean weir_header_may_be_secret (const char *header);

/* Returns the first unbound header among the nullable @headers, or NULL. */
const char *weir_headers_find_unbound (const char *const *headers);
/* Returns a copy of @headers in which the unbound headers are bound to @hosts, which has the
 * form that weir_header_new() takes. If @hosts is NULL, the unbound headers are left out. */
GStrv weir_headers_bind (const char *const *headers, const char *hosts);

/* Returns a header for @hosts, which are names or links separated by commas or spaces. */
char *weir_header_new (const char *hosts, const char *line);

G_END_DECLS
