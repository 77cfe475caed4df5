#include "weir-file-preview.h"

#include "weir-shorten.h"

#define MAX_BYTES 2048
#define MAX_LINES 20
#define MAX_LINE_CHARACTERS 400
#define MAX_CHARACTER_BYTES 4

static char *
make_preview (char *bytes, gsize length)
{
  const char *end;
  g_auto (GStrv) lines = NULL;
  GString *preview = g_string_new (NULL);

  /* Reading may have stopped inside a character. */
  if (!g_utf8_validate_len (bytes, length, &end) && end + MAX_CHARACTER_BYTES <= bytes + MAX_BYTES)
    return g_string_free (preview, FALSE);

  bytes[end - bytes] = '\0';
  lines = g_strsplit (g_strdelimit (bytes, "\t", ' '), "\n", -1);
  for (guint i = 0; i < MAX_LINES && lines[i] != NULL; i++)
    {
      g_autofree char *line = weir_shorten (g_strchomp (lines[i]), MAX_LINE_CHARACTERS);

      g_string_append_printf (preview, "%s\n", line);
    }
  return g_strchomp (g_string_free (preview, FALSE));
}

static void
load_in_thread (GTask *task, gpointer file, gpointer data, GCancellable *cancellable)
{
  GError *error = NULL;
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, &error);
  char bytes[MAX_BYTES + 1];
  gsize length;

  if (stream != NULL && g_input_stream_read_all (G_INPUT_STREAM (stream), bytes, MAX_BYTES, &length,
                                                 cancellable, &error))
    g_task_return_pointer (task, make_preview (bytes, length), g_free);
  else
    g_task_return_error (task, error);
}

void
weir_file_preview_load_async (const char *path,
                              GCancellable *cancellable,
                              GAsyncReadyCallback callback,
                              gpointer user_data)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GTask) task = g_task_new (file, cancellable, callback, user_data);

  g_task_run_in_thread (task, load_in_thread);
}

char *
weir_file_preview_load_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
