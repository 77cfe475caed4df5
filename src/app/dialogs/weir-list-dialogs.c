#include "config.h"

#include "weir-list-dialogs.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-download-folder.h"
#include "weir-widgets.h"

typedef struct
{
  WeirLists *lists;         /* (owned) */
  GtkWidget *alert;         /* (unowned) */
  GtkEditable *entry;       /* (unowned) */
  GtkWidget *problem;       /* (unowned) */
  GtkWidget *folder_button; /* (unowned) */
  GtkLabel *folder_label;   /* (unowned) */
  char *chosen_folder;      /* (owned) (nullable) */
} NewList;

static void
new_list_free (gpointer data, GClosure *closure)
{
  g_autofree NewList *form = data;

  g_object_unref (form->lists);
  g_free (form->chosen_folder);
}

static char *
dup_name (const NewList *form)
{
  return g_strstrip (g_strdup (gtk_editable_get_text (form->entry)));
}

/* Returns NULL in a sandbox that has no download folder, until the user has chosen a folder. */
static char *
dup_folder (const NewList *form)
{
  g_autofree char *name = dup_name (form);

  return form->chosen_folder != NULL ? g_strdup (form->chosen_folder)
                                     : weir_download_folder_dup_for_list (name);
}

static void
update (const NewList *form)
{
  g_autofree char *name = dup_name (form);
  g_autofree char *folder = dup_folder (form);
  g_autofree char *shown =
      folder != NULL ? weir_download_folder_dup_display_path (folder) : g_strdup (_ ("Choose…"));
  /* Translators: %s is a folder. */
  g_autofree char *spoken = g_strdup_printf (_ ("Save to %s"), shown);
  gboolean is_taken = weir_lists_find_name (form->lists, name) != NULL;

  gtk_widget_set_visible (form->problem, is_taken);
  gtk_label_set_label (form->folder_label, shown);
  weir_widget_set_accessible_name (form->folder_button, spoken);
  weir_compat_alert_enable_response (form->alert, "accept", *name != '\0' && !is_taken);
}

static void
on_folder_chosen (GtkWidget *button, const char *path, gpointer data)
{
  NewList *form = data;

  g_free (form->chosen_folder);
  form->chosen_folder = g_strdup (path);
  update (form);
}

static void
choose_folder (NewList *form)
{
  g_autofree char *start = weir_download_folder_dup_default ();

  weir_compat_choose (form->folder_button, WEIR_CHOOSE_FOLDER, _ ("Choose Where Files Go"), start,
                      on_folder_chosen, form);
}

/* The list gets its folder before it is shown, because showing it opens its queue. */
static void
create (const NewList *form)
{
  g_autofree char *name = dup_name (form);
  g_autofree char *folder = dup_folder (form);

  if (weir_lists_find_name (form->lists, name) == NULL)
    weir_settings_set_path (weir_workspace_get_settings (weir_lists_add (form->lists, name)),
                            "folder", folder);
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "list",
                                  g_variant_new_string (name));
}

void
weir_list_dialog_present (GtkWidget *parent, WeirLists *lists)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-list-dialogs.ui");
  NewList *form = g_new (NewList, 1);

  *form = (NewList){
    .lists = g_object_ref (lists),
    .alert = weir_compat_confirmation_new (_ ("New List"), NULL, _ ("C_reate"),
                                           gtk_builder_get_object (builder, "form")),
    .entry = GTK_EDITABLE (gtk_builder_get_object (builder, "entry")),
    .problem = GTK_WIDGET (gtk_builder_get_object (builder, "problem")),
    .folder_button = GTK_WIDGET (gtk_builder_get_object (builder, "folder_button")),
    .folder_label = GTK_LABEL (gtk_builder_get_object (builder, "folder_label")),
  };
  g_signal_connect_swapped (form->entry, "notify::text", G_CALLBACK (update), form);
  g_signal_connect_swapped (form->folder_button, "clicked", G_CALLBACK (choose_folder), form);
  g_signal_connect_data (form->alert, "response::accept", G_CALLBACK (create), form, new_list_free,
                         G_CONNECT_SWAPPED);
  update (form);
  weir_compat_dialog_present (form->alert, parent);
  gtk_widget_grab_focus (GTK_WIDGET (form->entry));
}
