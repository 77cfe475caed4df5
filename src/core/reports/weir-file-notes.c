#include "config.h"

#include "weir-file-notes.h"

#include "weir-file-name.h"

#include <glib/gi18n-lib.h>

WeirCheck
weir_file_get_check (const WeirFile *file)
{
  if (file->flags & WEIR_FILE_EDITED)
    return WEIR_CHECK_NOTHING;
  if (file->saved.checksum != NULL)
    return file->flags & WEIR_FILE_SERVER_DIGEST ? WEIR_CHECK_SERVER_DIGEST : WEIR_CHECK_CHECKSUM;
  if (weir_state_is_saved (file->state) && !(file->flags & WEIR_FILE_NO_LENGTH))
    return WEIR_CHECK_LENGTH;
  return WEIR_CHECK_NOTHING;
}

const char *
weir_check_get_name (WeirCheck check)
{
  static const char *const names[] = { "nothing", "length", "server-digest", "checksum" };

  return names[check];
}

char *
weir_file_dup_notes (const WeirFile *file)
{
  static const struct
  {
    WeirFileFlags flag;
    const char *words;
  } notes[] = {
    { WEIR_FILE_INSECURE, N_ ("redirected from https to unencrypted http") },
    { WEIR_FILE_NO_LENGTH, N_ ("the server gave no length to check the file against") },
    { WEIR_FILE_PLACEHOLDER, N_ ("redirected to a different file, which may be a placeholder") },
    { WEIR_FILE_KEPT_PACKED, N_ ("kept gzip-compressed, as the server sent it") },
    { WEIR_FILE_ADOPTED, N_ ("the same file was in the folder already") },
    { WEIR_FILE_BESIDE_CUT,
      N_ ("saved under a number, because an unfinished copy of it has its name") },
    { WEIR_FILE_SET_ASIDE, N_ ("the earlier file is kept beside it as “.mismatch”") },
    { WEIR_FILE_EDITED, N_ ("changed on disk since it was saved") },
    { WEIR_FILE_GONE, N_ ("no longer on the server") },
  };
  const char *found[G_N_ELEMENTS (notes) + 1] = { NULL };
  gsize n = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (notes); i++)
    if (file->flags & notes[i].flag)
      found[n++] = _ (notes[i].words);
  return n > 0 ? g_strjoinv ("; ", (char **) found) : NULL;
}

char *
weir_file_explain_number (const WeirFile *file)
{
  g_autofree char *wanted =
      file->name != NULL ? weir_file_name_dup_unnumbered (file->name, file->id) : NULL;

  if (wanted == NULL || g_strcmp0 (file->name, file->expected.name) == 0)
    return NULL;
  return g_strdup_printf (
      _ ("saved as “%s”, because the name “%s” is taken, in this or another letter case"),
      file->name, wanted);
}
