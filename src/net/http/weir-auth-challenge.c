#include "weir-auth-challenge.h"

#include <string.h>

static gboolean
has_scheme (const char *challenge, const char *scheme)
{
  gsize length = strlen (scheme);

  return g_ascii_strncasecmp (challenge, scheme, length) == 0 &&
         (challenge[length] == '\0' || g_ascii_isspace (challenge[length]));
}

/* Returns the hash that a Digest challenge asks for, or -1 if it cannot be answered. */
static int
find_hash (GHashTable *digest)
{
  const char *name = g_hash_table_lookup (digest, "algorithm");
  const char *qualities = g_hash_table_lookup (digest, "qop");

  if (g_hash_table_lookup (digest, "realm") == NULL ||
      g_hash_table_lookup (digest, "nonce") == NULL ||
      (qualities != NULL && !soup_header_contains (qualities, "auth")))
    return -1;
  if (name == NULL || has_scheme (name, "MD5") || has_scheme (name, "MD5-sess"))
    return G_CHECKSUM_MD5;
  return has_scheme (name, "SHA-256") || has_scheme (name, "SHA-256-sess") ? G_CHECKSUM_SHA256 : -1;
}

/* Commas separate both challenges and their parameters, but only a parameter has "=" after its
 * name. */
static gboolean
is_parameter (const char *item)
{
  const char *rest = item + strcspn (item, "= \t");

  return rest[strspn (rest, " \t")] == '=';
}

static void
consider_digest (WeirAuthChallenge *challenge, GSList *item)
{
  g_autoptr (GString) text = g_string_new ((char *) item->data + strlen ("Digest"));
  g_autoptr (GHashTable) digest = NULL;

  for (item = item->next; item != NULL && is_parameter (item->data); item = item->next)
    g_string_append (g_string_append_c (text, ','), item->data);

  digest = soup_header_parse_param_list (text->str);
  if (find_hash (digest) <= (challenge->digest != NULL ? find_hash (challenge->digest) : -1))
    return;

  weir_auth_challenge_clear (challenge);
  challenge->scheme = WEIR_SCHEME_DIGEST;
  challenge->stale = g_hash_table_lookup (digest, "stale") != NULL &&
                     has_scheme (g_hash_table_lookup (digest, "stale"), "true");
  challenge->digest = g_steal_pointer (&digest);
}

void
weir_auth_challenge_read (WeirAuthChallenge *challenge, SoupMessage *unauthorized)
{
  const char *challenges = soup_message_headers_get_list (
      soup_message_get_response_headers (unauthorized), "WWW-Authenticate");
  /* Some servers leave the header out, to keep a browser from showing its dialog. */
  GSList *items = soup_header_parse_list (challenges != NULL ? challenges : "Basic");

  weir_auth_challenge_clear (challenge);
  challenge->is_assumed = challenges == NULL;
  for (GSList *item = items; item != NULL; item = item->next)
    if (has_scheme (item->data, "Digest"))
      consider_digest (challenge, item);
    /* Nextcloud says DummyBasic for the same reason. */
    else if ((has_scheme (item->data, "Basic") || has_scheme (item->data, "DummyBasic")) &&
             challenge->scheme == WEIR_SCHEME_NONE)
      challenge->scheme = WEIR_SCHEME_BASIC;
  soup_header_free_list (items);
}

void
weir_auth_challenge_clear (WeirAuthChallenge *challenge)
{
  g_clear_pointer (&challenge->digest, g_hash_table_unref);
  *challenge = (WeirAuthChallenge){ .scheme = WEIR_SCHEME_NONE };
}

/* Returns the hash of the NULL-terminated @parts, joined by colons. */
static char *
hash_parts (GHashTable *digest, const char *const *parts)
{
  g_autofree char *text = g_strjoinv (":", (char **) parts);

  return g_compute_checksum_for_string (find_hash (digest), text, -1);
}

#define HASH(digest, ...) hash_parts (digest, (const char *const[]){ __VA_ARGS__, NULL })

static void
append_quoted (GString *answer, const char *name, const char *value)
{
  if (value != NULL)
    soup_header_g_string_append_param_quoted (g_string_append (answer, ", "), name, value);
}

/* Answers as RFC 7616 says, because libsoup's own Digest knows only MD5. Each nonce is used
 * once. */
static char *
answer_digest (GHashTable *digest, SoupMessage *message, const char *user, const char *password)
{
  GUri *uri = soup_message_get_uri (message);
  const char *realm = g_hash_table_lookup (digest, "realm");
  const char *nonce = g_hash_table_lookup (digest, "nonce");
  const char *algorithm = g_hash_table_lookup (digest, "algorithm");
  gboolean counted = g_hash_table_lookup (digest, "qop") != NULL;
  gboolean session = algorithm != NULL && strcasestr (algorithm, "-sess") != NULL;
  g_autofree char *own_nonce = g_uuid_string_random ();
  g_autofree char *target = g_strjoin ("?", g_uri_get_path (uri), g_uri_get_query (uri), NULL);
  g_autofree char *login = HASH (digest, user, realm, password != NULL ? password : "");
  g_autofree char *secret = session ? HASH (digest, login, nonce, own_nonce) : g_strdup (login);
  g_autofree char *request = HASH (digest, soup_message_get_method (message), target);
  g_autofree char *response =
      counted ? HASH (digest, secret, nonce, "00000001", own_nonce, "auth", request)
              : HASH (digest, secret, nonce, request);
  GString *answer = g_string_new ("Digest ");

  soup_header_g_string_append_param_quoted (answer, "username", user);
  append_quoted (answer, "realm", realm);
  append_quoted (answer, "nonce", nonce);
  append_quoted (answer, "uri", target);
  append_quoted (answer, "response", response);
  append_quoted (answer, "opaque", g_hash_table_lookup (digest, "opaque"));
  append_quoted (answer, "cnonce", counted || session ? own_nonce : NULL);
  if (algorithm != NULL)
    soup_header_g_string_append_param (g_string_append (answer, ", "), "algorithm", algorithm);
  if (counted)
    g_string_append (answer, ", qop=auth, nc=00000001");
  return g_string_free (answer, FALSE);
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

  /* Digest quotes the user's name unchanged, so the name could carry line breaks into the
   * header. */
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
