#include "weir-checksum.h"

#include <string.h>

#include "weir-crc.h"

#define HEX "0123456789abcdefABCDEF"
#define BASE64 G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+/="
#define GIT_PREFIX "git-sha1:"

typedef struct
{
  const char *key; /* The name in lower case, without dashes. */
  const char *name;
  const char *prefix;
  gsize digits;
  gboolean is_crc;
  int type; /* A WeirCrc or a GChecksumType. */
} Algorithm;

/* Weakest first. */
static const Algorithm algorithms[] = {
  { "crc32", "CRC-32", "crc32:", 8, TRUE, WEIR_CRC_32 },
  { "crc32c", "CRC-32C", "crc32c:", 8, TRUE, WEIR_CRC_32C },
  { "crc64nvme", "CRC-64", "crc64nvme:", 16, TRUE, WEIR_CRC_64_NVME },
  { "md5", "MD5", "", 32, FALSE, G_CHECKSUM_MD5 },
  { "gitsha1", "Git SHA-1", GIT_PREFIX, 40, FALSE, G_CHECKSUM_SHA1 },
  { "sha1", "SHA-1", "", 40, FALSE, G_CHECKSUM_SHA1 },
  { "sha256", "SHA-256", "", 64, FALSE, G_CHECKSUM_SHA256 },
  { "sha384", "SHA-384", "", 96, FALSE, G_CHECKSUM_SHA384 },
  { "sha512", "SHA-512", "", 128, FALSE, G_CHECKSUM_SHA512 },
};

struct _WeirHasher
{
  const Algorithm *algorithm;
  GChecksum *sum; /* Owned; NULL for a CRC. */
  guint64 crc;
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

char *
weir_checksum_parse (const char *text)
{
  if (text[strspn (text, HEX)] != '\0' || find_algorithm (text) == NULL)
    return NULL;
  return g_ascii_strdown (text, -1);
}

static char *
dup_hex (const char *value, gsize digits)
{
  g_autofree guchar *bytes = NULL;
  gsize length = 0;
  GString *hex;

  if (strlen (value) == digits && strspn (value, HEX) == digits)
    return g_ascii_strdown (value, -1);

  if (value[strspn (value, BASE64)] == '\0')
    bytes = g_base64_decode (value, &length);
  if (bytes == NULL || length * 2 != digits)
    return NULL;

  hex = g_string_new (NULL);
  for (gsize i = 0; i < length; i++)
    g_string_append_printf (hex, "%02x", bytes[i]);
  return g_string_free (hex, FALSE);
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

WeirHasher *
weir_hasher_new (const char *like, gint64 size)
{
  const Algorithm *algorithm = find_algorithm (like);
  WeirHasher *hasher = g_new0 (WeirHasher, 1);

  /* What is no checksum at all then matches nothing. */
  hasher->algorithm = algorithm != NULL ? algorithm : algorithms;
  if (!hasher->algorithm->is_crc)
    hasher->sum = g_checksum_new (hasher->algorithm->type);

  if (g_str_equal (hasher->algorithm->prefix, GIT_PREFIX))
    {
      g_autofree char *header = g_strdup_printf ("blob %" G_GINT64_FORMAT, size);

      weir_hasher_update (hasher, (const guint8 *) header, strlen (header) + 1);
    }
  return hasher;
}

void
weir_hasher_update (WeirHasher *hasher, const guint8 *data, gsize size)
{
  if (hasher->sum != NULL)
    g_checksum_update (hasher->sum, data, size);
  else if (hasher->algorithm->type == WEIR_CRC_32C)
    hasher->crc = weir_crc32c (hasher->crc, data, size);
  else
    hasher->crc = weir_crc (hasher->algorithm->type, hasher->crc, data, size);
}

char *
weir_hasher_finish (WeirHasher *hasher)
{
  g_autofree WeirHasher *finished = hasher;
  g_autoptr (GChecksum) sum = finished->sum;
  const Algorithm *algorithm = finished->algorithm;

  if (sum != NULL)
    return g_strconcat (algorithm->prefix, g_checksum_get_string (sum), NULL);
  return g_strdup_printf ("%s%0*" G_GINT64_MODIFIER "x", algorithm->prefix, (int) algorithm->digits,
                          finished->crc);
}
