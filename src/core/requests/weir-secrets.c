#include "weir-secrets.h"

#include <string.h>

/* A shorter value is a setting such as "1" or "en", and masking it would only garble the message.
 */
#define SHORTEST_SECRET 4
/* So many bytes of a longer secret count as that secret. A server may cut or escape what it quotes,
 * and so does Weir. */
#define SHORTEST_PART 10

#define MASK "***"

void
weir_secrets_add (GPtrArray **secrets, const char *secret)
{
  if (secret == NULL || strlen (secret) < SHORTEST_SECRET ||
      (*secrets != NULL && g_ptr_array_find_with_equal_func (*secrets, secret, g_str_equal, NULL)))
    return;
  if (*secrets == NULL)
    *secrets = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (*secrets, g_strdup (secret));
}

void
weir_secrets_add_header (GPtrArray **secrets, const char *value)
{
  gsize scheme = strspn (value, G_CSET_A_2_Z G_CSET_a_2_z);
  g_auto (GStrv) words = g_strsplit_set (value + (value[scheme] == ' ' ? scheme : 0), " ;,\"", -1);

  for (GStrv word = words; *word != NULL; word++)
    {
      const char *equals = strchr (*word, '=');

      /* Base64 ends in equals signs, and has no name in front. */
      weir_secrets_add (secrets, equals != NULL && equals[strspn (equals, "=")] != '\0' ? equals + 1
                                                                                        : *word);
    }
}

void
weir_secrets_add_query (GPtrArray **secrets, const char *query)
{
  static const char *const signs[] = {
    "key", "token", "sig", "secret", "auth", "pass", "credential"
  };
  g_auto (GStrv) parameters = query != NULL ? g_strsplit (query, "&", -1) : NULL;

  for (GStrv name = parameters; name != NULL && *name != NULL; name++)
    {
      char *value = *name;

      strsep (&value, "=");
      for (gsize i = 0; i < G_N_ELEMENTS (signs) && value != NULL; i++)
        if (strcasestr (*name, signs[i]) != NULL)
          weir_secrets_add (secrets, value);
    }
}

/* Returns how many bytes at the start of @text give @secret away, or 0. */
static gsize
measure_leak (const char *text, const char *secret)
{
  gsize length = strlen (secret);
  gsize least = MIN (length, SHORTEST_PART);
  gsize count = least;
  const char *found = strnlen (text, least) == least ? memmem (secret, length, text, least) : NULL;

  gsize shared = 0;

  /* A quotation that was shortened may end in the first few characters of the secret. */
  while (text[shared] != '\0' && text[shared] == secret[shared])
    shared++;
  if (found == NULL)
    return shared > 2 && g_str_has_prefix (text + shared, "…") ? shared : 0;
  while (text[count] != '\0' && text[count] == found[count])
    count++;
  return count;
}

/* A short password may be an ordinary word, so it is sought only in what the message quotes. */
void
weir_secrets_mask (const GPtrArray *secrets, char **message)
{
  const char *quote = secrets != NULL && *message != NULL ? strstr (*message, "“") : NULL;
  g_autofree char *valid = NULL;
  GString *masked;

  if (secrets == NULL || *message == NULL)
    return;

  masked = g_string_new (NULL);
  for (const char *p = *message; *p != '\0';)
    {
      gsize leak = 0;

      for (guint i = 0; i < secrets->len; i++)
        if ((quote != NULL && p > quote) || strlen (secrets->pdata[i]) >= SHORTEST_PART)
          leak = MAX (leak, measure_leak (p, secrets->pdata[i]));
      g_string_append_len (masked, leak > 0 ? MASK : p, leak > 0 ? strlen (MASK) : 1);
      p += MAX (leak, 1);
    }

  valid = g_string_free (masked, FALSE);
  g_free (*message);
  *message = g_utf8_make_valid (valid, -1);
}
