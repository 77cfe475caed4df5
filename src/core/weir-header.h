#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A request header as the user gives it: "Name: value", for every host in the list, or
 * "@a.example,b.example:8080 Name: value", for those hosts alone. */

/* Whether @header can be sent. The error never quotes the value. */
gboolean weir_header_check (const char *header, GError **error);

/* The same for the one at @index in @headers, which must also go with those before it. */
gboolean weir_header_check_at (const char *const *headers, gsize index, GError **error);

/* Its "Name: value". */
const char *weir_header_get_line (const char *header);

/* In lower case. None means all. */
GStrv weir_header_dup_hosts (const char *header);

/* Whether it goes to the @host whose URLs have @authority. */
gboolean weir_header_is_for (const char *header, const char *host, const char *authority);

/* Puts one together from @hosts as people type them: names or links, between commas or spaces. */
char *weir_header_new (const char *hosts, const char *line);

G_END_DECLS
