#pragma once

#include "weir-auth-challenge.h"
#include "weir-credentials.h"
#include "weir-netrc.h"

G_BEGIN_DECLS

/* The logins that are known, and what each origin has made of them. Until an origin accepts a
 * login, one request at a time carries it, so that a wrong password cannot lock an account. */
typedef struct _WeirLogins WeirLogins;
/* One user and password at one origin. */
typedef struct _WeirLogin WeirLogin;

/* A request that might need a login. Everything is borrowed. */
typedef struct
{
  const WeirUrl *url;
  const char *origin;
  const char *user;     /* From a URL of this origin; nullable. */
  const char *password; /* From the same URL; nullable. */
  WeirRoute route;
  WeirWithholding *withheld; /* Set if a login in .netrc may not go on this route. */
  WeirScheme asked;
} WeirVisit;

WeirLogins *weir_logins_new (void);
void weir_logins_free (WeirLogins *logins);
/* Takes @netrc, which is nullable. */
void weir_logins_set_netrc (WeirLogins *logins, WeirNetrc *netrc);
void
weir_logins_give (WeirLogins *logins, const char *origin, const char *user, const char *password);
/* Forgets which logins were accepted and which turned down. */
void weir_logins_reset (WeirLogins *logins);

/* The login that @visit should carry, or NULL. It is borrowed until the next call. @turned_down,
 * which is nullable, is set if one was passed over for that reason. */
WeirLogin *weir_logins_choose (WeirLogins *logins, const WeirVisit *visit, gboolean *turned_down);

/* NULL if @login can be sent now. Otherwise another request is trying it, and the result is
 * cancelled when that one has its answer. */
GCancellable *weir_login_get_trial (WeirLogin *login);
/* Signs @message in. Returns a reference, which weir_login_conclude() takes back. */
WeirLogin *
weir_login_use (WeirLogin *login, const WeirAuthChallenge *challenge, SoupMessage *message);
const char *weir_login_get_password (const WeirLogin *login);

/* Unless it has been accepted before, it is no longer sent without a challenge. */
void weir_login_wait_to_be_asked (WeirLogin *login);
/* Learns from the reply's @status, which is 0 if the reply says nothing about the password. */
void weir_login_conclude (WeirLogin *login, guint status);

G_END_DECLS
