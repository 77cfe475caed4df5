#include "weir-source-facts.h"

#include <string.h>

#include "weir-signed-link.h"
#include "weir-text.h"
#include "weir-url.h"

#define MAX_HINT 40

void
weir_source_facts_free (WeirSourceFacts *self)
{
  g_free (self->id);
  g_free (self->address);
  g_free (self->choices);
  g_free (self->own_top);
  g_free (self->top);
  g_free (self);
}

void
weir_source_facts_set_forgotten (WeirSourceFacts *self, gboolean is_forgotten)
{
  self->is_forgotten = is_forgotten;
  self->since = MAX (g_get_real_time (), self->since + 1);
}

/* A bucket's web page names its prefix in the fragment, so that counts as a query here. */
gboolean
weir_source_facts_has_bucket_query (const char *address)
{
  const char *query = strchrnul (address, '?');

  return g_str_has_prefix (query, WEIR_BUCKET_QUERY) &&
         strpbrk (query + strlen (WEIR_BUCKET_QUERY), "?&#") == NULL;
}

char *
weir_source_facts_dup_public (const char *address)
{
  g_autofree char *whole = g_strdelimit (g_strdup (address), "#", '?');

  if (weir_source_facts_has_bucket_query (whole))
    return weir_url_strip_login (whole);
  return weir_signed_link_dup_public (whole);
}

char *
weir_source_facts_replace_top (const char *path, const char *top)
{
  const char *rest = path != NULL && top != NULL ? strchr (path, '/') : NULL;

  return rest != NULL ? g_strconcat (top, rest, NULL) : g_strdup (path);
}

static GStrv
split_address (const char *address)
{
  g_autofree char *whole = weir_source_facts_dup_public (address);
  g_auto (GStrv) halves = g_strsplit (whole, WEIR_BUCKET_QUERY, 2);
  g_autofree char *shown = g_strjoinv ("", halves);
  const char *start = strstr (shown, "://");

  g_strchomp (g_strdelimit (shown, "?", '/'));
  if (g_str_has_suffix (shown, "/"))
    shown[strlen (shown) - 1] = '\0';
  return g_strsplit (start != NULL ? start + MIN (strlen ("://"), strlen (start)) : shown, "/", -1);
}

char *
weir_source_facts_name_apart (const char *own_top, const char *address, const char *rival)
{
  g_auto (GStrv) parts = split_address (address);
  g_auto (GStrv) others = split_address (rival);
  guint n = g_strv_length (parts);
  guint n_others = g_strv_length (others);
  g_autofree char *unescaped = NULL;
  g_autofree char *printable = NULL;
  g_autofree char *hint = NULL;

  while (n > 1 && n_others > 0 && g_str_equal (parts[n - 1], others[n_others - 1]))
    {
      n--;
      n_others--;
    }
  unescaped = n > 0 ? g_uri_unescape_string (parts[n - 1], "/") : NULL;
  printable = weir_text_printable (unescaped != NULL ? unescaped : "2");
  hint = weir_text_shorten (printable, MAX_HINT);
  return g_strdup_printf ("%s (%s)", own_top, hint);
}
