#include "weir-checksum.h"

#include <openssl/evp.h>
#include <string.h>

#include "weir-crc.h"

#define HEX "0123456789abcdefABCDEF"
#define BASE64 G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/="
#define GIT_PREFIX "git-sha1:"

typedef struct
{
  const char *key;    /* (unowned) The key is the name in lower case, without dashes. */
  const char *name;   /* (unowned) */
  const char *prefix; /* (unowned) */
  gsize digits;
  const EVP_MD *(*get_digest) (void); /* A CRC has no digest function. */
  WeirCrc crc;
} Algorithm;

/* The algorithms are ordered from weakest to strongest. */
static const Algorithm algorithms[] = {
  { "crc32", "CRC-32", "crc32:", 8, NULL, WEIR_CRC_32 },
  { "crc32c", "CRC-32C", "crc32c:", 8, NULL, WEIR_CRC_32C },
  { "crc64nvme", "CRC-64", "crc64nvme:", 16, NULL, WEIR_CRC_64_NVME },
  { .key = "md5", .name = "MD5", .prefix = "", .digits = 32, .get_digest = EVP_md5 },
  { .key = "gitsha1",
    .name = "Git SHA-1",
    .prefix = GIT_PREFIX,
    .digits = 40,
    .get_digest = EVP_sha1 },
  { .key = "sha1", .name = "SHA-1", .prefix = "", .digits = 40, .get_digest = EVP_sha1 },
  { .key = "sha256", .name = "SHA-256", .prefix = "", .digits = 64, .get_digest = EVP_sha256 },
  { .key = "sha384", .name = "SHA-384", .prefix = "", .digits = 96, .get_digest = EVP_sha384 },
  { .key = "sha512", .name = "SHA-512", .prefix = "", .digits = 128, .get_digest = EVP_sha512 },
};

struct _WeirHasher
{
  const Algorithm *algorithm; /* (unowned) */
  EVP_MD_CTX *sum;            /* (owned) (nullable) A CRC has no context. */
  guint64 crc;
  gint64 position;
};

static const Algorithm *
find_algorithm (const char *checksum)
{
  gsize length = strlen (checksum);

  for (const Algorithm *next = algorithms; next < algorithms + G_N_ELEMENTS (algorithms); next++)
    if (length == strlen (next->prefix) + next->digits && g_str_has_prefix (checksum, next->prefix))
      return next;
  return NULL;
}

/* An export writes a checksum that has its algorithm in front as "crc-32=crc32:…". */
static char *
parse_exported (const char *text)
{
  const char *equals = strchr (text, '=');
  const Algorithm *algorithm = equals != NULL ? find_algorithm (equals + 1) : NULL;

  if (algorithm == NULL || algorithm->prefix[0] == '\0' ||
      strspn (equals + 1 + strlen (algorithm->prefix), HEX) != algorithm->digits)
    return NULL;
  return g_ascii_strdown (equals + 1, -1);
}

char *
weir_checksum_parse (const char *text)
{
  if (text[strspn (text, HEX)] != '\0' || find_algorithm (text) == NULL)
    return parse_exported (text);
  return g_ascii_strdown (text, -1);
}

static char *
format_hex (const guint8 *bytes, gsize length)
{
  char *hex = g_malloc0 (2 * length + 1);

  for (gsize i = 0; i < 2 * length; i++)
    hex[i] = HEX[bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15];
  return hex;
}

static char *
dup_hex (const char *value, gsize digits)
{
  g_autofree guchar *bytes = NULL;
  gsize length = 0;

  if (strlen (value) == digits && strspn (value, HEX) == digits)
    return g_ascii_strdown (value, -1);

  if (value[strspn (value, BASE64)] == '\0')
    bytes = g_base64_decode (value, &length);
  return bytes != NULL && length * 2 == digits ? format_hex (bytes, length) : NULL;
}

char *
weir_checksum_parse_named (const char *name, const char *value)
{
  g_autoptr (GString) key = g_string_ascii_down (g_string_new (name));

  g_string_replace (key, "-", "", 0);
  for (gsize i = 0; i < G_N_ELEMENTS (algorithms); i++)
    if (g_str_equal (key->str, algorithms[i].key))
      {
        g_autofree char *hex = dup_hex (value, algorithms[i].digits);

        return hex != NULL ? g_strconcat (algorithms[i].prefix, hex, NULL) : NULL;
      }
  return NULL;
}

char *
weir_checksum_find_in_link (const char *link, char **unusable)
{
  const char *hash = strchr (link, '#');
  g_auto (GStrv) parts = hash != NULL ? g_strsplit (hash + 1, "&", -1) : NULL;
  char *best = NULL;

  for (gsize i = 0; parts != NULL && parts[i] != NULL; i++)
    {
      const char *equals = strchr (parts[i], '=');
      g_autofree char *name = equals != NULL ? g_ascii_strdown (parts[i], equals - parts[i]) : NULL;
      g_autofree char *checksum = NULL;

      if (name == NULL || !(g_str_equal (name, "md5") || g_str_has_prefix (name, "blake2") ||
                            (g_str_has_prefix (name, "sha") && !g_ascii_isalpha (name[3]))))
        continue;
      checksum = weir_checksum_parse_named (name, equals + 1);
      if (checksum == NULL && unusable != NULL && *unusable == NULL)
        *unusable = g_strdup (parts[i]);
      if (checksum != NULL && weir_checksum_is_stronger (checksum, best))
        {
          g_free (best);
          best = g_steal_pointer (&checksum);
        }
    }
  return best;
}

const char *
weir_checksum_get_name (const char *checksum)
{
  const Algorithm *algorithm = find_algorithm (checksum);

  g_return_val_if_fail (algorithm != NULL, "");
  return algorithm->name;
}

gboolean
weir_checksum_is_stronger (const char *checksum, const char *other)
{
  return other == NULL || find_algorithm (checksum) > find_algorithm (other);
}

/* OpenSSL uses the processor's hash instructions, and GChecksum does not. */
WeirHasher *
weir_hasher_new (const char *like, gint64 size)
{
  const Algorithm *algorithm = find_algorithm (like);
  WeirHasher *hasher = g_new0 (WeirHasher, 1);

  if (algorithm != NULL && algorithm->get_digest != NULL)
    {
      hasher->sum = EVP_MD_CTX_new ();
      if (!EVP_DigestInit_ex (hasher->sum, algorithm->get_digest (), NULL))
        algorithm = NULL;
    }

  /* A text that is no checksum, or whose algorithm the system forbids, will match nothing. */
  hasher->algorithm = algorithm != NULL ? algorithm : algorithms;
  if (g_str_equal (hasher->algorithm->prefix, GIT_PREFIX))
    {
      g_autofree char *header = g_strdup_printf ("blob %" G_GINT64_FORMAT, size);

      EVP_DigestUpdate (hasher->sum, header, strlen (header) + 1);
    }
  return hasher;
}

void
weir_hasher_free (WeirHasher *hasher)
{
  EVP_MD_CTX_free (hasher->sum);
  g_free (hasher);
}

gboolean
weir_hasher_fits (const WeirHasher *hasher, const char *checksum)
{
  return hasher->algorithm == find_algorithm (checksum);
}

gint64
weir_hasher_get_position (const WeirHasher *hasher)
{
  return hasher->position;
}

void
weir_hasher_update (WeirHasher *hasher, const guint8 *data, gsize size)
{
  hasher->position += size;
  if (hasher->algorithm->get_digest != NULL)
    EVP_DigestUpdate (hasher->sum, data, size);
  else if (hasher->algorithm->crc == WEIR_CRC_32C)
    hasher->crc = weir_crc32c (hasher->crc, data, size);
  else
    hasher->crc = weir_crc (hasher->algorithm->crc, hasher->crc, data, size);
}

char *
weir_hasher_finish (WeirHasher *hasher)
{
  const Algorithm *algorithm = hasher->algorithm;
  guint8 digest[EVP_MAX_MD_SIZE];
  guint length = 0;
  g_autofree char *hex = NULL;

  if (algorithm->get_digest != NULL)
    {
      EVP_DigestFinal_ex (hasher->sum, digest, &length);
      hex = format_hex (digest, length);
    }
  else
    hex = g_strdup_printf ("%0*" G_GINT64_MODIFIER "x", (int) algorithm->digits, hasher->crc);

  weir_hasher_free (hasher);
  return g_strconcat (algorithm->prefix, hex, NULL);
}

/* Idle threads of the pool may be ending when the process exits, and OpenSSL's clean-up at exit is
 * not safe beside them. */
void
weir_checksum_prepare_process (void)
{
  OPENSSL_init_crypto (OPENSSL_INIT_NO_ATEXIT, NULL);
}
