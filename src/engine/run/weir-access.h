#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* This module gives the transport the user's logins, cookies, certificates and headers. The files
 * that the options name are read on a worker.
 *
 * A header that may hold a secret and names no host is bound to the list's one site, as
 * weir-header.h explains. Until that site is known, no request goes out. */
typedef struct _WeirAccess WeirAccess;

/* Reads the files that @options name, for a list that is being opened. Unbound headers are left
 * out. The call blocks. Pass the result to weir_access_new(), even if there is an error. */
gpointer weir_access_load (WeirTransport *transport, const WeirOptions *options, GError **error);

WeirAccess *weir_access_new (WeirListTools *tools, gpointer loaded);
void weir_access_free (WeirAccess *self);

/* Applies the options in the tools, and makes their folder if it is new. Only files whose paths
 * have changed are read again, unless @read_all. */
void weir_access_apply (WeirAccess *self, gboolean read_all);

/* Gives the transport what a list has brought. Any thread may call this. The transport has
 * @sign_in before it gets any row that is added afterwards. */
void weir_access_post_sign_in (WeirListTools *tools, const WeirSignIn *sign_in);

/* Returns whether requests may go out. @sites_are_final says that the list can name no further
 * site. */
gboolean weir_access_is_ready (WeirAccess *self, gboolean sites_are_final);
/* Fills in the members of @progress that are about unbound headers. */
void weir_access_describe (WeirAccess *self, WeirProgress *progress, gboolean sites_are_final);

G_END_DECLS
