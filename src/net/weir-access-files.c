#include "config.h"

#include "weir-access-files.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>
#include <string.h>

#include "weir-error.h"

#define MAX_SIZE (16 * 1024 * 1024)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

/* Returns why the file cannot be read, or NULL. */
static const char *
read_into (GString *text, const char *path)
{
  g_autoptr (FILE) file = fopen (path, "re");
  char block[BUFSIZ];

  while (file != NULL && !feof (file) && !ferror (file) && text->len <= MAX_SIZE)
    g_string_append_len (text, block, fread (block, 1, sizeof block, file));

  if (file == NULL || ferror (file))
    return g_strerror (errno);
  if (text->len > MAX_SIZE)
    return _ ("it is larger than the limit of 16 MiB");
  return strlen (text->str) < text->len ? _ ("it is not plain text; save it as UTF-8 text") : NULL;
}

char *
weir_access_file_read (const char *path, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  const char *problem = read_into (text, path);

  if (problem != NULL)
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("Cannot read “%s”: %s"), path, problem);
      return NULL;
    }

  if (g_str_has_prefix (text->str, BYTE_ORDER_MARK))
    g_string_erase (text, 0, strlen (BYTE_ORDER_MARK));
  return g_string_free (g_steal_pointer (&text), FALSE);
}

WeirNetrc *
weir_access_file_load_netrc (const char *path, GError **error)
{
  const char *named = g_getenv ("NETRC");
  g_autofree char *usual = named != NULL && named[0] != '\0'
                               ? g_strdup (named)
                               : g_build_filename (g_get_home_dir (), ".netrc", NULL);
  /* A file that nobody named must not stand in the way of downloads that need no login. */
  GError **told = path != NULL ? error : NULL;
  g_autofree char *text = weir_access_file_read (path != NULL ? path : usual, told);
  WeirNetrc *netrc = text != NULL ? weir_netrc_parse (text, told) : NULL;

  if (text != NULL && netrc == NULL && path != NULL)
    g_prefix_error (error, _ ("Cannot use “%s”: "), path);
  return netrc;
}
