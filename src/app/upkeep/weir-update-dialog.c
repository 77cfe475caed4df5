#include "config.h"

#include "weir-update-dialog.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-row-actions.h"
#include "weir-row-set.h"
#include "weir-row-sign-in.h"
#include "weir-text.h"
#include "weir-widgets.h"

/* A drop-down takes long to make. The conflicts after these follow the choice for all. */
#define MAX_CONFLICTS 30

/* The choices are in the order of the drop-downs. */
typedef enum
{
  KEEP_BOTH,
  KEEP_MINE,
  USE_SERVERS,
  N_CHOICES,
} Choice;

typedef struct
{
  GtkDropDown *drop_down; /* (unowned) */
  guint id;
} Conflict;

typedef struct
{
  GtkWidget *dialog;        /* (unowned) The dialog owns this struct. */
  GtkWidget *parent;        /* (owned) */
  WeirWorkspace *workspace; /* (owned) */
  WeirAgreedFunc func;
  gboolean fetches;
  GtkDropDown *for_all; /* (unowned) (nullable) */
  GArray *conflicts;    /* (owned) Conflict */
  GtkBitset *unshown;   /* (owned) These conflicts have no row of their own. */
  guint refused_row;    /* This row has failed for want of a login, if it is not 0. */
} Review;

static void
review_free (gpointer data)
{
  g_autofree Review *self = data;

  g_object_unref (self->parent);
  g_object_unref (self->workspace);
  g_array_unref (self->conflicts);
  gtk_bitset_unref (self->unshown);
}

/* ---- Rows ---- */

/* @subtitle is nullable. */
static AdwActionRow *
new_row (const char *title, const char *subtitle)
{
  g_autofree char *printable = weir_text_printable (title);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  g_object_set (row, "title", printable, "subtitle", subtitle, NULL);
  return row;
}

static GtkWidget *
new_rest_row (guint count)
{
  g_autofree char *title =
      g_strdup_printf (ngettext ("And %'u more", "And %'u more", count), count);

  return GTK_WIDGET (new_row (title, NULL));
}

/* Returns NULL if nothing is known of the size that is to be fetched. */
static char *
describe_size (const WeirSizes *sizes)
{
  return sizes->files > sizes->unsized ? weir_sizes_format (sizes, sizes->bytes) : NULL;
}

static char *
describe_file_size (const WeirFile *file)
{
  WeirSizes sizes = { 0 };

  weir_update_preview_measure (file, &sizes);
  return describe_size (&sizes);
}

static GtkWidget *
new_size_label (const char *size)
{
  return g_object_new (GTK_TYPE_LABEL, "label", size, "css-classes",
                       (const char *[]){ "dim-label", "numeric", NULL }, NULL);
}

/* The rows of a group are made only when the user asks to see them. */
static void
fill_group (AdwExpanderRow *expander)
{
  g_autoptr (GPtrArray) files = g_object_steal_data (G_OBJECT (expander), "files");
  g_autofree guint *count = g_object_steal_data (G_OBJECT (expander), "count");

  for (guint i = 0; files != NULL && i < files->len; i++)
    {
      g_autofree char *title = weir_file_dup_title (files->pdata[i]);
      g_autofree char *size = describe_file_size (files->pdata[i]);
      AdwActionRow *row = new_row (title, NULL);

      if (size != NULL)
        adw_action_row_add_suffix (row, new_size_label (size));
      adw_expander_row_add_row (expander, GTK_WIDGET (row));
    }
  if (files != NULL && *count > files->len)
    adw_expander_row_add_row (expander, new_rest_row (*count - files->len));
}

static char *
dup_group_title (WeirFileOutcome outcome, guint n)
{
  if (outcome == WEIR_FILE_OUTCOME_NEW)
    return g_strdup_printf (ngettext ("%'u New File", "%'u New Files", n), n);
  if (outcome == WEIR_FILE_OUTCOME_CHANGED)
    return g_strdup_printf (ngettext ("%'u Changed File", "%'u Changed Files", n), n);
  if (outcome == WEIR_FILE_OUTCOME_MISSING)
    return g_strdup_printf (ngettext ("%'u Missing File", "%'u Missing Files", n), n);
  if (outcome == WEIR_FILE_OUTCOME_GONE)
    return g_strdup_printf (
        ngettext ("%'u File Gone From the Server", "%'u Files Gone From the Server", n), n);
  if (outcome == WEIR_FILE_OUTCOME_EDITED)
    return g_strdup_printf (ngettext ("%'u File Edited Here", "%'u Files Edited Here", n), n);
  return g_strdup_printf (ngettext ("%'u File Not Checked", "%'u Files Not Checked", n), n);
}

static void
add_groups (AdwPreferencesGroup *list,
            const WeirUpdatePreview *preview,
            const WeirFileOutcome *outcomes,
            gsize n_outcomes)
{
  for (gsize i = 0; i < n_outcomes; i++)
    {
      const WeirOutcomeGroup *group = &preview->of[outcomes[i]];
      g_autofree char *title = dup_group_title (outcomes[i], group->count);
      g_autofree char *size = describe_size (&group->sizes);
      GObject *row;

      if (group->count == 0)
        continue;
      row = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", title, "subtitle", size, NULL);
      g_object_set_data_full (row, "files", g_ptr_array_ref (group->files),
                              (GDestroyNotify) g_ptr_array_unref);
      g_object_set_data_full (row, "count", g_memdup2 (&group->count, sizeof group->count), g_free);
      g_signal_connect (row, "notify::expanded", G_CALLBACK (fill_group), NULL);
      adw_preferences_group_add (list, GTK_WIDGET (row));
      gtk_widget_set_visible (GTK_WIDGET (list), TRUE);
    }
}

/* ---- Conflicts ---- */

/* Older GTK gives the focus to the drop-down's button, and tells a screen reader neither the row
 * nor the choice. */
static void
name_choice (GtkDropDown *drop_down, GParamSpec *pspec, AdwPreferencesRow *row)
{
  g_autofree char *name =
      g_strdup_printf ("%s: %s", adw_preferences_row_get_title (row),
                       gtk_string_object_get_string (gtk_drop_down_get_selected_item (drop_down)));
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (drop_down));

  /* Current GTK names the button after the drop-down, and the drop-down after its chosen item. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (drop_down), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  weir_widget_set_accessible_name (drop_down, name);
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  weir_widget_set_accessible_name (button, name);
}

static GtkDropDown *
add_choice (AdwPreferencesGroup *list, const char *title, const char *subtitle)
{
  const char *const choices[] = { _ ("Keep Both"), _ ("Keep Mine"), _ ("Use the Server’s"), NULL };
  GtkWidget *drop_down = gtk_drop_down_new_from_strings (choices);
  AdwActionRow *row = new_row (title, subtitle);

  gtk_widget_set_valign (drop_down, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, drop_down);
  /* The drop-down is the row's one stop for the keyboard. */
  gtk_widget_set_focusable (GTK_WIDGET (row), FALSE);
  g_signal_connect_object (drop_down, "notify::selected", G_CALLBACK (name_choice), row, 0);
  name_choice (GTK_DROP_DOWN (drop_down), NULL, ADW_PREFERENCES_ROW (row));
  adw_preferences_group_add (list, GTK_WIDGET (row));
  return GTK_DROP_DOWN (drop_down);
}

static void
choose_for_all (Review *self)
{
  for (guint i = 0; i < self->conflicts->len; i++)
    gtk_drop_down_set_selected (g_array_index (self->conflicts, Conflict, i).drop_down,
                                gtk_drop_down_get_selected (self->for_all));
}

static void
add_conflicts (Review *self, AdwPreferencesGroup *list, const WeirOutcomeGroup *group)
{
  gtk_widget_set_visible (GTK_WIDGET (list), group->count > 0);
  if (group->count > 1)
    {
      g_autofree char *title = g_strdup_printf (
          ngettext ("All %'u Conflict", "All %'u Conflicts", group->count), group->count);
      g_autofree char *size = describe_size (&group->sizes);

      self->for_all = add_choice (list, title, size);
      g_signal_connect_swapped (self->for_all, "notify::selected", G_CALLBACK (choose_for_all),
                                self);
    }
  for (guint i = 0; i < MIN (group->files->len, MAX_CONFLICTS); i++)
    {
      const WeirFile *file = group->files->pdata[i];
      g_autofree char *title = file->saved.contested != NULL ? g_strdup (file->saved.contested)
                                                             : weir_file_dup_title (file);
      g_autofree char *size = describe_file_size (file);
      Conflict conflict = { .drop_down = add_choice (list, title, size), .id = file->id };

      g_array_append_val (self->conflicts, conflict);
      gtk_bitset_remove (self->unshown, file->id);
    }
  if (group->count > self->conflicts->len)
    adw_preferences_group_add (list, new_rest_row (group->count - self->conflicts->len));
}

static void
settle (Review *self, Choice choice, WeirRowsChange change)
{
  g_autoptr (GtkBitset) rows = gtk_bitset_new_empty ();

  if (self->for_all != NULL && gtk_drop_down_get_selected (self->for_all) == choice)
    gtk_bitset_union (rows, self->unshown);
  for (guint i = 0; i < self->conflicts->len; i++)
    {
      const Conflict *conflict = &g_array_index (self->conflicts, Conflict, i);

      if (gtk_drop_down_get_selected (conflict->drop_down) == choice)
        gtk_bitset_add (rows, conflict->id);
    }
  if (!gtk_bitset_is_empty (rows))
    weir_row_actions_change (self->workspace, change, rows);
}

/* ---- The dialog ---- */

static void
fetch (WeirEngine *engine, gpointer unused)
{
  weir_engine_fetch_found (engine);
}

static void
agree (Review *self)
{
  settle (self, KEEP_MINE, WEIR_ROWS_KEEP_MINE);
  settle (self, USE_SERVERS, WEIR_ROWS_USE_SERVERS);
  if (self->fetches)
    weir_workspace_request (self->workspace, fetch, NULL, NULL);
  self->func (self->parent);
  weir_compat_dialog_close (self->dialog);
}

static void
sign_in (Review *self)
{
  weir_row_sign_in_begin (self->parent, self->workspace, self->refused_row);
  weir_compat_dialog_close (self->dialog);
}

static void
offer_sign_in (GtkWidget *group, guint id)
{
  Review *self = g_object_get_data (G_OBJECT (group), "weir-review");

  self->refused_row = id;
  gtk_widget_set_visible (group, id != 0);
}

static void
show_total (GtkLabel *label, WeirWorkspace *workspace, const WeirUpdatePreview *preview)
{
  WeirSizes sizes = preview->sizes;
  g_autofree char *text = NULL;

  sizes.free_space = weir_workspace_get_progress (workspace)->sizes.free_space;
  text = weir_sizes_describe (&sizes);
  gtk_label_set_label (label, text);
  weir_widget_set_css_class (label, "warning", !weir_sizes_fit (&sizes));
  gtk_widget_set_visible (GTK_WIDGET (label), sizes.files > 0);
}

static gpointer
get (GtkBuilder *builder, const char *name)
{
  return gtk_builder_get_object (builder, name);
}

void
weir_update_dialog_present (GtkWidget *parent,
                            WeirWorkspace *workspace,
                            const WeirUpdatePreview *preview,
                            WeirAgreedFunc func)
{
  static const WeirFileOutcome fetched[] = { WEIR_FILE_OUTCOME_NEW, WEIR_FILE_OUTCOME_CHANGED,
                                             WEIR_FILE_OUTCOME_MISSING };
  static const WeirFileOutcome left[] = { WEIR_FILE_OUTCOME_UNCHECKED, WEIR_FILE_OUTCOME_GONE,
                                          WEIR_FILE_OUTCOME_EDITED };
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-update-dialog.ui");
  const WeirOutcomeGroup *conflicts = &preview->of[WEIR_FILE_OUTCOME_CONFLICT];
  Review *self = g_new (Review, 1);

  *self = (Review){ .parent = g_object_ref (parent),
                    .workspace = g_object_ref (workspace),
                    .func = func,
                    .fetches = preview->sizes.files > 0,
                    .conflicts = g_array_new (FALSE, FALSE, sizeof (Conflict)),
                    .unshown = weir_row_set_from_spans (conflicts->rows) };
  show_total (get (builder, "total"), workspace, preview);
  add_conflicts (self, get (builder, "conflicts"), conflicts);
  add_groups (get (builder, "fetched"), preview, fetched, G_N_ELEMENTS (fetched));
  add_groups (get (builder, "left"), preview, left, G_N_ELEMENTS (left));
  if (!self->fetches)
    gtk_button_set_label (get (builder, "agree_button"), _ ("_Settle"));

  self->dialog = weir_compat_dialog_new (self->fetches ? _ ("Updates Found") : _ ("Conflicts"),
                                         get (builder, "header"), get (builder, "page"), 520, 560);
  g_object_set_data_full (G_OBJECT (self->dialog), "weir-review", self, review_free);
  /* The dialog may come up while the user is typing, so no single key agrees to it. */
  g_object_set (self->dialog, "focus-widget", get (builder, "cancel_button"), NULL);
  g_signal_connect_swapped (get (builder, "agree_button"), "clicked", G_CALLBACK (agree), self);
  g_signal_connect_swapped (get (builder, "cancel_button"), "clicked",
                            G_CALLBACK (weir_compat_dialog_close), self->dialog);
  g_signal_connect_swapped (get (builder, "sign_in_button"), "clicked", G_CALLBACK (sign_in), self);
  weir_compat_dialog_present (self->dialog, parent);
  g_object_set_data (get (builder, "refused"), "weir-review", self);
  if (preview->of[WEIR_FILE_OUTCOME_UNCHECKED].count > 0)
    weir_row_sign_in_find (get (builder, "refused"), workspace, offer_sign_in);
}
