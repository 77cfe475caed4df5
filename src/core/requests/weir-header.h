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

/* Whether @header can be sent. The error never quotes the value. */
gboolean weir_header_check (const char *header, GError **error);

/* The same for the one at @index in @headers, which must also go with those before it. */
gboolean weir_header_check_at (const char *const *headers, gsize index, GError **error);

/* Its "Name: value". */
const char *weir_header_get_line (const char *header);

/* In lower case. */
GStrv weir_header_dup_hosts (const char *header);

/* Whether it goes to the @host whose URLs have @authority. */
gboolean weir_header_is_for (const char *header, const char *host, const char *authority);

/* Whether it names hosts, as opposed to "*" or none. */
gboolean weir_header_names_hosts (const char *header);

char *weir_header_dup_name (const char *header);

/* Whether a header of this @name may hold a secret. All but a few well-known ones may. */
gboolean weir_header_name_may_be_secret (const char *name);
/* Whether @header is such a one, and has a value. */
gboolean weir_header_may_be_secret (const char *header);

/* The first unbound one among the nullable @headers, or NULL. */
const char *weir_headers_find_unbound (const char *const *headers);
/* Returns @headers with the unbound ones for @hosts, as weir_header_new() takes those. If @hosts is
 * NULL, the unbound ones are left out. */
GStrv weir_headers_bind (const char *const *headers, const char *hosts);

/* Puts one together from @hosts as people type them: names or links, between commas or spaces. */
char *weir_header_new (const char *hosts, const char *line);

G_END_DECLS
