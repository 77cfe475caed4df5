#pragma once

#include "weir-netrc.h"
#include "weir-provenance.h"

G_BEGIN_DECLS

/* These functions decide whether a credential may go with a request. HTTP and FTP ask them for
 * every hop.
 *
 * A credential goes where the user meant it to go. A credential that names a host may go to that
 * host, whoever linked to it. A credential that names no host goes only to what the user listed,
 * since a server can point anywhere.
 *
 * A server also cannot make Weir send a credential in the clear by pointing from an encrypted
 * address to an unencrypted address. */

/* A WeirCredential says what a credential names. The caller has checked that the named host fits
 * the request. */
typedef enum
{
  /* The credential names a scheme as well as a host. It is a login in the URL or typed for the
   * origin, a token in the environment for that endpoint, or "machine http://host" in .netrc. */
  WEIR_CREDENTIAL_FOR_ORIGIN,
  /* The credential is a machine in .netrc, a header with its hosts, or a cookie. */
  WEIR_CREDENTIAL_FOR_HOST,
  WEIR_CREDENTIAL_DEFAULT_LOGIN, /* The credential is the default entry of .netrc. */
  WEIR_CREDENTIAL_FOR_LIST,      /* The credential is a header for every host in the list. */
} WeirCredential;

/* A WeirRoute says how a request came about. */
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
  WEIR_WITHHELD_IN_CLEAR,      /* Anyone on the network could read the credential. */
} WeirWithholding;

WeirWithholding weir_credential_decide (WeirCredential credential, const WeirRoute *route);

/* Returns the entry of the nullable @netrc that may go to @url, or NULL. If @user is given, only
 * that user's entries count. If an entry is withheld, @why is set. */
const WeirNetrcEntry *weir_credential_find_login (WeirNetrc *netrc,
                                                  const WeirUrl *url,
                                                  const char *user,
                                                  const WeirRoute *route,
                                                  WeirWithholding *why);

/* If @url lies in a public share of Nextcloud or ownCloud, returns the length of the part of its
 * path that names the share. Otherwise returns 0. A share has a password and no user. */
gsize weir_credential_measure_share (const WeirUrl *url);

/* These two functions say what was withheld from @url and how to allow it. They return NULL if
 * nothing was withheld. */
char *weir_credential_explain_login (WeirWithholding why, const WeirUrl *url);
char *weir_credential_explain_header (WeirWithholding why, const WeirUrl *url, const char *name);

G_END_DECLS
