#pragma once

#include "weir-netrc.h"
#include "weir-provenance.h"

G_BEGIN_DECLS

/* Decides whether a credential may go with a request. HTTP and FTP ask for every hop.
 *
 * A credential goes where the user meant it to go. One that names a host may go to that host,
 * whoever linked to it. One that names no host goes only to what the user listed, since a server
 * can point anywhere. And a server cannot make Weir send either in the clear, by pointing from an
 * encrypted address to an unencrypted one. */

/* Where a credential came from. The caller has seen that what it names fits the request. */
typedef enum
{
  /* It names a scheme as well as a host: a login in the URL or typed for the origin, a token in the
   * environment for that endpoint, or "machine http://host" in .netrc. */
  WEIR_CREDENTIAL_FOR_ORIGIN,
  WEIR_CREDENTIAL_FOR_HOST,      /* A machine in .netrc, a header with its hosts, or a cookie. */
  WEIR_CREDENTIAL_DEFAULT_LOGIN, /* The default entry of .netrc. */
  WEIR_CREDENTIAL_FOR_LIST,      /* A header for every host in the list. */
} WeirCredential;

/* How a request came about. */
typedef struct
{
  WeirProvenance provenance;
  gboolean is_encrypted;
  gboolean is_on_users_host; /* A redirect has changed only the scheme or the port. */
} WeirRoute;

typedef enum
{
  WEIR_CREDENTIAL_SENT,
  WEIR_WITHHELD_FROM_STRANGER, /* The user did not name the host. */
  WEIR_WITHHELD_IN_CLEAR,      /* Anyone on the network could read it. */
} WeirWithholding;

WeirWithholding weir_credential_decide (WeirCredential credential, const WeirRoute *route);

/* The entry of the nullable @netrc that may go to @url, or NULL. If @user is given, only that
 * user's entries count. If an entry is withheld, @why is set. */
const WeirNetrcEntry *weir_credential_find_login (WeirNetrc *netrc,
                                                  const WeirUrl *url,
                                                  const char *user,
                                                  const WeirRoute *route,
                                                  WeirWithholding *why);

/* Each says what was withheld from @url and how to allow it, or returns NULL if nothing was. */
char *weir_credential_explain_login (WeirWithholding why, const WeirUrl *url);
char *weir_credential_explain_header (WeirWithholding why, const WeirUrl *url, const char *name);

G_END_DECLS
