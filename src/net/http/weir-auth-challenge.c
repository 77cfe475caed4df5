#include "config.h"

#include "weir-auth-challenge.h"

#include <string.h>

static gboolean
has_scheme (const char *challenge, const char *scheme)
{
  gsize length = strlen (scheme);

  return g_ascii_strncasecmp (challenge, scheme, length) == 0 &&
         (challenge[length] == '\0' || g_ascii_isspace (challenge[length]));
}

static gboolean
offers_basic (const char *challenges)
{
  GSList *items = soup_header_parse_list (challenges);
  gboolean found = FALSE;

  for (GSList *item = items; item != NULL && !found; item = item->next)
    found = has_scheme (item->data, "Basic");
  soup_header_free_list (items);
  return found;
}

static gboolean
is_usable_digest (const char *challenge, SoupMessage *message)
{
  g_autoptr (GHashTable) parameters = NULL;
  g_autoptr (SoupAuth) auth = NULL;

  if (!has_scheme (challenge, "Digest"))
    return FALSE;

  /* Some versions of libsoup crash without these two. */
  parameters = soup_header_parse_param_list (challenge + strlen ("Digest"));
  if (g_hash_table_lookup (parameters, "realm") == NULL ||
      g_hash_table_lookup (parameters, "nonce") == NULL)
    return FALSE;

  auth = soup_auth_new (SOUP_TYPE_AUTH_DIGEST, message, challenge);
  return auth != NULL;
}

static const char *
find_digest (SoupMessage *message)
{
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  soup_message_headers_iter_init (&iter, soup_message_get_response_headers (message));
  while (soup_message_headers_iter_next (&iter, &name, &value))
    if (g_ascii_strcasecmp (name, "WWW-Authenticate") == 0 && is_usable_digest (value, message))
      return value;
  return NULL;
}

void
weir_auth_challenge_read (WeirAuthChallenge *challenge, SoupMessage *unauthorized)
{
  const char *challenges = soup_message_headers_get_list (
      soup_message_get_response_headers (unauthorized), "WWW-Authenticate");

  weir_auth_challenge_clear (challenge);
  /* Some servers leave the header out, to keep a browser from showing its dialog. */
  if (challenges == NULL || offers_basic (challenges))
    {
      challenge->scheme = WEIR_SCHEME_BASIC;
      return;
    }

  challenge->digest = g_strdup (find_digest (unauthorized));
  if (challenge->digest != NULL)
    challenge->scheme = WEIR_SCHEME_DIGEST;
}

void
weir_auth_challenge_clear (WeirAuthChallenge *challenge)
{
  challenge->scheme = WEIR_SCHEME_NONE;
  g_clear_pointer (&challenge->digest, g_free);
}

static char *
answer_digest (const char *challenge, SoupMessage *message, const char *user, const char *password)
{
  SoupAuth *auth = soup_auth_new (SOUP_TYPE_AUTH_DIGEST, message, challenge);

  /* It listens to the message without holding a reference to itself. */
  g_object_set_data_full (G_OBJECT (message), "weir-digest", auth, g_object_unref);
  soup_auth_authenticate (auth, user, password);
  return soup_auth_get_authorization (auth, message);
}

void
weir_auth_challenge_answer (const WeirAuthChallenge *challenge,
                            SoupMessage *message,
                            const char *user,
                            const char *password)
{
  g_autofree char *value = challenge->scheme == WEIR_SCHEME_DIGEST
                               ? answer_digest (challenge->digest, message, user, password)
                               : weir_auth_challenge_answer_basic (user, password);

  /* Digest quotes the user's name as it is, line breaks and all. */
  soup_message_headers_replace (soup_message_get_request_headers (message), "Authorization",
                                g_strdelimit (value, "\r\n", ' '));
}

char *
weir_auth_challenge_answer_basic (const char *user, const char *password)
{
  g_autofree char *pair = g_strconcat (user, ":", password, NULL);
  g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));

  return g_strconcat ("Basic ", encoded, NULL);
}
