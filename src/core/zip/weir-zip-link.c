#include "weir-zip-link.h"

#include <string.h>

#include "weir-url.h"

#define FRAGMENT "#zip="
#define EXTENSION ".zip"

char *
weir_zip_link_new (const char *url, const char *path)
{
  g_autofree char *escaped = g_uri_escape_string (path, "/", FALSE);

  return g_strdup_printf ("%.*s" FRAGMENT "%s", (int) strcspn (url, "#"), url, escaped);
}

const char *
weir_zip_link_find (const char *url)
{
  const char *fragment = strchr (url, '#');

  return fragment != NULL && g_str_has_prefix (fragment, FRAGMENT) ? fragment : NULL;
}

char *
weir_zip_link_dup_path (const char *url)
{
  const char *fragment = weir_zip_link_find (url);

  return fragment != NULL ? weir_url_unescape (fragment + strlen (FRAGMENT)) : NULL;
}

char *
weir_zip_link_dup_folder (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;
  const char *dot = strrchr (name + strspn (name, ". "), '.');

  if (dot == NULL || g_ascii_strcasecmp (dot, EXTENSION) != 0)
    return NULL;
  return g_strdup_printf ("%.*s/", (int) (dot - path), path);
}
