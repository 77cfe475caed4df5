#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Signing in has two halves. A transport says what a server needs in the login members of
 * WeirReplyFacts. The window asks the user, and gives the transport a WeirSignIn. */

/* A WeirSignInKind says what the user must give. */
typedef enum
{
  WEIR_SIGN_IN_PASSWORD, /* The server wants a user name and a password. */
  WEIR_SIGN_IN_SESSION,  /* The server wants a token or a browser's cookies. */
  WEIR_SIGN_IN_KEYS,     /* The server wants the keys of an S3 account. */
  /* One secret is wanted, and no user name: ssh's password or passphrase, or a share's password. */
  WEIR_SIGN_IN_SECRET,
  WEIR_SIGN_IN_HOST_KEY, /* ssh has met a new host key, which the user must accept. */
} WeirSignInKind;

/* A WeirSignIn is the user's answer for one origin. A copy that weir_sign_in_copy() made owns its
 * strings. */
typedef struct
{
  WeirSignInKind kind;
  const char *origin; /* (unowned) */
  /* (unowned) (nullable) The answer is to this prompt, as WeirReplyFacts.login_prompt had it. */
  const char *prompt;
  const char *user;          /* (unowned) (nullable) For keys, this is the access key's ID. */
  const char *password;      /* (unowned) (nullable) For keys, this is the secret key. */
  const char *session_token; /* (unowned) (nullable) Temporary keys come with this token. */
  const char *endpoint;      /* (unowned) (nullable) The keys are for the S3 server at this URL. */
  /* (unowned) (nullable) A session consists of these "Name: value" lines. */
  const char *const *headers;
} WeirSignIn;

WeirSignIn *weir_sign_in_copy (const WeirSignIn *self);
void weir_sign_in_free (WeirSignIn *copy);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSignIn, weir_sign_in_free)

G_END_DECLS
