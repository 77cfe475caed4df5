#include "config.h"

#include "weir-export-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-file-actions.h"
#include "weir-list-view.h"
#include "weir-row-set.h"
#include "weir-widgets.h"

#define FORM_KEY "weir-form"
#define PARENT_KEY "weir-parent"
#define DIALOG_WIDTH 460
#define BUTTON_WIDTH 80

static void
on_manifest_chosen (GtkWidget *list_view, const char *path, gpointer unused)
{
  weir_upkeep_bar_verify (weir_list_view_get_upkeep_bar (WEIR_LIST_VIEW (list_view)), path);
}

static void
export_checksums (GtkWidget *list_view, WeirWorkspace *workspace)
{
  g_autoptr (WeirOptions) options =
      weir_settings_dup_options (weir_workspace_get_settings (workspace));
  /* The manifest is suggested inside the download folder, because the names in it are relative
   * to that folder. */
  g_autofree char *path = g_build_filename (options->folder, "SHA256SUMS", NULL);
  WeirRowModel *model = weir_workspace_get_model (workspace);

  if (weir_row_set_overlaps (weir_row_model_get_shown (model),
                             weir_row_model_get_rows (model, WEIR_FILTER_DONE)))
    weir_compat_choose (list_view, WEIR_CHOOSE_NEW_FILE, _ ("Export Checksums"), path,
                        on_manifest_chosen, NULL);
  else
    weir_workspace_notify (workspace, _ ("No saved files are shown"));
}

static void
export_urls (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_file_actions_export (list_view, workspace, WEIR_EXPORT_URLS,
                            weir_row_model_get_shown (weir_workspace_get_model (workspace)));
}

static void
export_failed (GtkWidget *list_view, WeirWorkspace *workspace)
{
  g_autoptr (GtkBitset) rows =
      weir_row_model_dup_matching (weir_workspace_get_model (workspace), WEIR_FILTER_FAILED);

  weir_file_actions_export (list_view, workspace, WEIR_EXPORT_FAILED, rows);
}

static void
export_report (GtkWidget *list_view, WeirWorkspace *workspace)
{
  weir_file_actions_export (list_view, workspace, WEIR_EXPORT_REPORT,
                            weir_row_model_get_shown (weir_workspace_get_model (workspace)));
}

static const struct
{
  const char *title;
  const char *subtitle;
  const char *button;
  const char *spoken;
  void (*run) (GtkWidget *list_view, WeirWorkspace *workspace);
  WeirFilter needs; /* The form is offered only if some row passes this filter. */
} forms[] = {
  { .title = N_ ("URLs"),
    .subtitle = N_ ("A list that Weir can open again"),
    .button = N_ ("Save…"),
    .spoken = N_ ("Export URLs"),
    .run = export_urls },
  { .title = N_ ("Failed URLs"),
    .subtitle = N_ ("Only the links that failed"),
    .button = N_ ("Save…"),
    .spoken = N_ ("Export Failed URLs"),
    .run = export_failed,
    .needs = WEIR_FILTER_FAILED },
  { .title = N_ ("Report"),
    .subtitle = N_ ("A CSV table of what became of each link"),
    .button = N_ ("Save…"),
    .spoken = N_ ("Export Report"),
    .run = export_report },
  { .title = N_ ("Checksums"),
    .subtitle = N_ ("A SHA256SUMS file for the saved files"),
    .button = N_ ("Save…"),
    .spoken = N_ ("Export Checksums"),
    .run = export_checksums,
    .needs = WEIR_FILTER_DONE },
  { .title = N_ ("Command"),
    .subtitle = N_ ("One line for a terminal or cron that updates the whole list"),
    .button = N_ ("Copy"),
    .spoken = N_ ("Copy as Command"),
    .run = weir_file_actions_copy_command },
};

static void
on_clicked (GtkWidget *button, GtkWidget *dialog)
{
  g_autoptr (GtkWidget) parent = g_object_ref (g_object_get_data (G_OBJECT (dialog), PARENT_KEY));
  gsize form = GPOINTER_TO_SIZE (g_object_get_data (G_OBJECT (button), FORM_KEY));

  weir_compat_dialog_close (dialog);
  forms[form].run (parent, weir_list_view_get_workspace (WEIR_LIST_VIEW (parent)));
}

static GtkWidget *
new_row (gsize form, GtkWidget *dialog)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (forms[form].title), "subtitle",
                                 _ (forms[form].subtitle), "focusable", FALSE, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, "width-request",
                                    BUTTON_WIDTH, NULL);

  weir_button_dress (GTK_BUTTON (button), _ (forms[form].button), NULL);
  weir_widget_set_accessible_name (button, _ (forms[form].spoken));
  g_object_set_data (G_OBJECT (button), FORM_KEY, GSIZE_TO_POINTER (form));
  g_signal_connect (button, "clicked", G_CALLBACK (on_clicked), dialog);
  adw_action_row_add_suffix (ADW_ACTION_ROW (row), button);
  return row;
}

static char *
describe_scope (WeirRowModel *model)
{
  guint shown = gtk_bitset_get_size (weir_row_model_get_shown (model));
  guint all = gtk_bitset_get_size (weir_row_model_get_rows (model, WEIR_FILTER_ALL));

  if (shown == all)
    return NULL;
  return g_strdup_printf (_ ("The filter and the search apply, and show %'u of %'u rows."), shown,
                          all);
}

void
weir_export_dialog_present (GtkWidget *parent, WeirWorkspace *workspace)
{
  WeirRowModel *model = weir_workspace_get_model (workspace);
  g_autofree char *scope = describe_scope (model);
  GtkWidget *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "description", scope, NULL);
  GtkWidget *dialog = weir_compat_dialog_new (_ ("Export"), NULL, group, DIALOG_WIDTH, -1);

  gtk_widget_add_css_class (group, "dialog-content");
  g_object_set_data_full (G_OBJECT (dialog), PARENT_KEY, g_object_ref (parent), g_object_unref);
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (!gtk_bitset_is_empty (weir_row_model_get_rows (model, forms[i].needs)))
      adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), new_row (i, dialog));
  weir_compat_dialog_present (dialog, parent);
}
