#include "config.h"

#include "weir-background.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

#include "weir-portal.h"
#include "weir-sandbox.h"

#define OPTION "--background"
#define DELETED " (deleted)"

/* Answers may come in any order, and the file must follow the latest request. */
static gboolean wants_autostart;

/* Flatpak takes the name of a command. Elsewhere Weir need not be on the session's PATH. */
static char *
dup_program (void)
{
  g_autofree char *path =
      weir_sandbox_is_active () ? NULL : g_file_read_link ("/proc/self/exe", NULL);

  if (path == NULL || !g_utf8_validate (path, -1, NULL))
    return g_strdup ("weir");
  /* Linux adds a word to the path of a program that an upgrade has replaced. */
  return g_strndup (path,
                    strlen (path) - (g_str_has_suffix (path, DELETED) ? strlen (DELETED) : 0));
}

/* The quoting is that of the Desktop Entry Specification, which differs from the shell's. */
static char *
dup_exec (void)
{
  g_autofree char *program = dup_program ();
  GString *exec = g_string_new ("\"");

  for (const char *c = program; *c != '\0'; c++)
    {
      if (strchr ("\"`$\\%", *c) != NULL)
        g_string_append_c (exec, *c == '%' ? '%' : '\\');
      g_string_append_c (exec, *c);
    }
  g_string_append (exec, "\" " OPTION);
  return g_string_free (exec, FALSE);
}

static char *
dup_autostart_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "autostart", WEIR_APP_ID ".desktop", NULL);
}

static gboolean
write_autostart (GError **error)
{
  g_autofree char *path = dup_autostart_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *exec = dup_exec ();
  g_autoptr (GKeyFile) entry = g_key_file_new ();

  /* The user may have switched the entry off in the desktop's settings, which adds a key. */
  g_key_file_load_from_file (entry, path, G_KEY_FILE_NONE, NULL);
  g_key_file_set_string (entry, G_KEY_FILE_DESKTOP_GROUP, "Type", "Application");
  g_key_file_set_string (entry, G_KEY_FILE_DESKTOP_GROUP, "Name", "Weir");
  g_key_file_set_string (entry, G_KEY_FILE_DESKTOP_GROUP, "Comment",
                         _ ("Keeping lists up to date"));
  g_key_file_set_string (entry, G_KEY_FILE_DESKTOP_GROUP, "Icon", WEIR_APP_ID);
  g_key_file_set_string (entry, G_KEY_FILE_DESKTOP_GROUP, "Exec", exec);
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (entry, path, error);
}

/* Outside a sandbox, the portal may not know which app is asking. It then fails, or says that it
 * has set no autostart, but it does not stop Weir from running. */
static void
on_answered (WeirPortalAnswer answer, GVariant *results, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  gboolean is_looked_after = answer == WEIR_PORTAL_GRANTED;
  GError *error = NULL;

  if (is_looked_after)
    g_variant_lookup (results, "autostart", "b", &is_looked_after);
  if (weir_sandbox_is_active () || answer == WEIR_PORTAL_DENIED)
    g_task_return_boolean (task, answer == WEIR_PORTAL_GRANTED || answer == WEIR_PORTAL_MISSING);
  else if (wants_autostart && !is_looked_after && !write_autostart (&error))
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
weir_background_request_async (gboolean autostart,
                               GCancellable *cancellable,
                               GAsyncReadyCallback callback,
                               gpointer user_data)
{
  g_autofree char *program = dup_program ();
  g_autofree char *path = dup_autostart_path ();
  const char *const command[] = { program, OPTION, NULL };

  wants_autostart = autostart;
  if (!autostart)
    g_unlink (path);
  weir_portal_request_background (autostart ? command : NULL, on_answered,
                                  g_task_new (NULL, cancellable, callback, user_data));
}

gboolean
weir_background_request_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
