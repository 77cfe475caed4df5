#pragma once

#include "weir-auth-challenge.h"
#include "weir-credentials.h"
#include "weir-netrc.h"

G_BEGIN_DECLS

/* WeirLogins holds the known logins, and remembers which origins have accepted or refused them.
 *
 * Until an origin accepts a login, only one request at a time carries it, so that a wrong password
 * cannot lock an account. That request is the login's trial, and other requests wait for it. */
typedef struct _WeirLogins WeirLogins;
/* A WeirLogin is one user and password at one origin. */
typedef struct _WeirLogin WeirLogin;

/* A WeirVisit is a request that might need a login. */
typedef struct
{
  const WeirUrl *url;   /* (unowned) */
  const char *origin;   /* (unowned) */
  const char *user;     /* (unowned) (nullable) The user comes from a URL of this origin. */
  const char *password; /* (unowned) (nullable) The password comes from the same URL as @user. */
  WeirRoute route;
  /* (unowned) The reason is stored here if a login in .netrc may not go on this route. */
  WeirWithholding *withheld;
  WeirScheme asked;
} WeirVisit;

WeirLogins *weir_logins_new (void);
void weir_logins_free (WeirLogins *logins);
/* Takes over @netrc, which is nullable. */
void weir_logins_set_netrc (WeirLogins *logins, WeirNetrc *netrc);
/* If @user is NULL, @password is a share's, and goes under the user name that a URL has. */
void
weir_logins_give (WeirLogins *logins, const char *origin, const char *user, const char *password);
gboolean weir_logins_has_given (WeirLogins *logins, const char *origin);
/* Forgets which logins were accepted and which were turned down. */
void weir_logins_reset (WeirLogins *logins);
/* The passwords of shares last for one run. The window gives the right ones again when asked. */
void weir_logins_forget_secrets (WeirLogins *logins);

/* Returns the login that @visit should carry, or NULL. The login is valid until the next call. The
 * nullable @turned_down is set if a login was passed over because it had been turned down. */
WeirLogin *weir_logins_choose (WeirLogins *logins, const WeirVisit *visit, gboolean *turned_down);

/* Returns NULL if @login can be sent now. Otherwise another request is trying the login, and the
 * result is cancelled when that request has its answer. */
GCancellable *weir_login_get_trial (WeirLogin *login);
/* Adds @login to @message. Returns a reference, which weir_login_conclude() takes back. */
WeirLogin *
weir_login_use (WeirLogin *login, const WeirAuthChallenge *challenge, SoupMessage *message);
const char *weir_login_get_password (const WeirLogin *login);

/* Stops sending @login without a challenge, unless the login has been accepted before. */
void weir_login_wait_to_be_asked (WeirLogin *login);
/* Learns from the reply's @status, which is 0 if the reply says nothing about the password. */
void weir_login_conclude (WeirLogin *login, guint status);

G_END_DECLS
