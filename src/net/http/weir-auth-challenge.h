#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

typedef enum
{
  WEIR_SCHEME_NONE, /* The server asked for nothing, or for nothing that a password answers. */
  WEIR_SCHEME_BASIC,
  WEIR_SCHEME_DIGEST,
} WeirScheme;

/* A WeirAuthChallenge says how a 401 asks to be answered. It starts as all zeroes. */
typedef struct
{
  WeirScheme scheme;
  GHashTable *digest;  /* (owned) (nullable) These are the parameters of a Digest challenge. */
  gboolean stale;      /* The password may be right, but its nonce was too old. */
  gboolean is_assumed; /* The reply named no scheme, so Basic is only a guess. */
} WeirAuthChallenge;

void weir_auth_challenge_read (WeirAuthChallenge *challenge, SoupMessage *unauthorized);
void weir_auth_challenge_clear (WeirAuthChallenge *challenge);
/* Adds a login to @message, by Digest if the server asked for Digest, and otherwise by Basic. */
void weir_auth_challenge_answer (const WeirAuthChallenge *challenge,
                                 SoupMessage *message,
                                 const char *user,
                                 const char *password);
/* Returns the value of an Authorization header. @password is nullable. */
char *weir_auth_challenge_answer_basic (const char *user, const char *password);

G_END_DECLS
