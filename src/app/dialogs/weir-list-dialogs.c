#include "config.h"

#include "weir-list-dialogs.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-text-dialog.h"

typedef struct
{
  WeirLists *lists;         /* (owned) */
  WeirWorkspace *workspace; /* (owned) (nullable) A new list has no workspace yet. */
} Naming;

static void
naming_free (gpointer data)
{
  g_autofree Naming *naming = data;

  g_object_unref (naming->lists);
  g_clear_object (&naming->workspace);
}

static gboolean
check_name (const char *name, gpointer data, GError **error)
{
  const Naming *naming = data;
  WeirWorkspace *holder = weir_lists_find_name (naming->lists, name);

  if (holder == NULL || holder == naming->workspace)
    return TRUE;
  g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED, _ ("Another list has that name."));
  return FALSE;
}

static void
on_named (const char *name, gpointer data)
{
  const Naming *naming = data;

  if (naming->workspace != NULL)
    weir_settings_set_name (weir_workspace_get_settings (naming->workspace), name);
  else
    g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "list",
                                    g_variant_new_string (name));
}

void
weir_list_dialog_present (GtkWidget *parent, WeirLists *lists, WeirWorkspace *workspace)
{
  gboolean is_new = workspace == NULL;
  Naming naming = { .lists = g_object_ref (lists),
                    .workspace = is_new ? NULL : g_object_ref (workspace) };
  g_autofree char *name =
      is_new ? g_strdup ("") : weir_settings_dup_name (weir_workspace_get_settings (workspace));
  WeirTextDialog dialog = { .heading = is_new ? _ ("New List") : _ ("Rename List"),
                            .body = is_new
                                        ? _ ("Each list has its own folder, headers and cookies.")
                                        : NULL,
                            .label = _ ("Name"),
                            .text = name,
                            .button = is_new ? _ ("C_reate") : _ ("_Rename"),
                            .check = check_name };

  weir_text_dialog_present (parent, &dialog, on_named, g_memdup2 (&naming, sizeof naming),
                            naming_free);
}
