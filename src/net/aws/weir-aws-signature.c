#include "weir-aws-signature.h"

#include <string.h>

#define ALGORITHM "AWS4-HMAC-SHA256"
#define HASH_SIZE 32

static char *
respell (const char *text, const char *kept, gboolean plus_is_space)
{
  GString *spelt = g_string_new (NULL);

  for (const char *p = text; *p != '\0'; p++)
    {
      guchar byte = *p == '+' && plus_is_space ? ' ' : *p;

      if (*p == '%' && g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2]))
        {
          byte = 16 * g_ascii_xdigit_value (p[1]) + g_ascii_xdigit_value (p[2]);
          p += 2;
        }
      if (g_ascii_isalnum (byte) || (byte != '\0' && strchr (kept, byte) != NULL))
        g_string_append_c (spelt, (char) byte);
      else
        g_string_append_printf (spelt, "%%%02X", byte);
    }
  return g_string_free (spelt, FALSE);
}

char *
weir_aws_signature_spell_path (const char *path, gboolean plus_is_space)
{
  return respell (path, "-._~/", plus_is_space);
}

/* A pair is a GStrv of a name and a value. */
static int
compare_names (gconstpointer first, gconstpointer second)
{
  return strcmp ((*(const GStrv *) first)[0], (*(const GStrv *) second)[0]);
}

static int
compare_pairs (gconstpointer first, gconstpointer second)
{
  int order = compare_names (first, second);

  return order != 0 ? order : strcmp ((*(const GStrv *) first)[1], (*(const GStrv *) second)[1]);
}

/* Takes over @name and @value. */
static void
add_pair (GPtrArray *pairs, char *name, char *value)
{
  char *pair[] = { name, value, NULL };

  g_ptr_array_add (pairs, g_memdup2 (pair, sizeof pair));
}

static void
append_query (GString *text, const char *query)
{
  g_auto (GStrv) parameters = g_strsplit (query != NULL ? query : "", "&", -1);
  g_autoptr (GPtrArray) pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);

  for (GStrv parameter = parameters; *parameter != NULL; parameter++)
    {
      char *value = *parameter;
      const char *name = strsep (&value, "=");

      if (name[0] != '\0')
        add_pair (pairs, respell (name, "-._~", TRUE),
                  respell (value != NULL ? value : "", "-._~", TRUE));
    }

  g_ptr_array_sort (pairs, compare_pairs);
  for (guint i = 0; i < pairs->len; i++)
    {
      GStrv pair = pairs->pdata[i];

      g_string_append_printf (text, "%s%s=%s", i > 0 ? "&" : "", pair[0], pair[1]);
    }
}

static char *
squeeze_spaces (const char *value)
{
  GString *squeezed = g_string_new (NULL);

  for (const char *p = value; *p != '\0'; p++)
    if (!g_ascii_isspace (*p) || !g_ascii_isspace (p[1]))
      g_string_append_c (squeezed, g_ascii_isspace (*p) ? ' ' : *p);
  return g_strstrip (g_string_free (squeezed, FALSE));
}

/* Starts each header on a new line of @text. Returns their names, joined by semicolons. */
static char *
append_headers (GString *text, const char *const *lines)
{
  g_autoptr (GPtrArray) pairs = g_ptr_array_new_with_free_func ((GDestroyNotify) g_strfreev);
  GString *names = g_string_new (NULL);

  for (; *lines != NULL; lines++)
    {
      const char *colon = strchr (*lines, ':');

      add_pair (pairs, g_ascii_strdown (*lines, colon - *lines), squeeze_spaces (colon + 1));
    }

  /* The sort is stable, so the values of one name keep their order. */
  g_ptr_array_sort (pairs, compare_names);
  for (guint i = 0; i < pairs->len; i++)
    {
      GStrv pair = pairs->pdata[i];

      if (i > 0 && compare_names (&pairs->pdata[i - 1], &pairs->pdata[i]) == 0)
        {
          g_string_append_printf (text, ",%s", pair[1]);
          continue;
        }
      g_string_append_printf (text, "\n%s:%s", pair[0], pair[1]);
      g_string_append_printf (names, "%s%s", i > 0 ? ";" : "", pair[0]);
    }
  return g_string_free (names, FALSE);
}

/* The signing key is the secret, hashed with each part of the @scope in turn. */
static char *
sign_text (const char *text, const char *secret, const char *scope)
{
  g_auto (GStrv) parts = g_strsplit (scope, "/", -1);
  g_autofree char *first_key = g_strconcat ("AWS4", secret, NULL);
  const guchar *key = (const guchar *) first_key;
  gsize size = strlen (first_key);
  guchar digest[HASH_SIZE];

  for (GStrv part = parts; *part != NULL; part++)
    {
      g_autoptr (GHmac) hmac = g_hmac_new (G_CHECKSUM_SHA256, key, size);

      size = sizeof digest;
      g_hmac_update (hmac, (const guchar *) *part, -1);
      g_hmac_get_digest (hmac, digest, &size);
      key = digest;
    }
  return g_compute_hmac_for_string (G_CHECKSUM_SHA256, key, size, text, -1);
}

char *
weir_aws_signature_make (const WeirAwsRequest *request, const WeirAwsKeys *keys)
{
  g_autoptr (GString) canonical = g_string_new (NULL);
  g_autofree char *path = weir_aws_signature_spell_path (request->path, FALSE);
  g_autofree char *scope =
      g_strdup_printf ("%.8s/%s/%s/aws4_request", request->time, request->region, request->service);
  g_autofree char *names = NULL;
  g_autofree char *hash = NULL;
  g_autofree char *text = NULL;
  g_autofree char *signature = NULL;

  g_string_append_printf (canonical, "%s\n%s\n", request->method, path);
  append_query (canonical, request->query);
  names = append_headers (canonical, request->headers);
  g_string_append_printf (canonical, "\n\n%s\n%s", names, request->body_hash);

  hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, canonical->str, -1);
  text = g_strjoin ("\n", ALGORITHM, request->time, scope, hash, NULL);
  signature = sign_text (text, keys->secret, scope);
  return g_strdup_printf (ALGORITHM " Credential=%s/%s, SignedHeaders=%s, Signature=%s", keys->id,
                          scope, names, signature);
}
