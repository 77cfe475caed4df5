#include "config.h"

#include "weir-row-actions.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-row-dialogs.h"
#include "weir-row-set.h"
#include "weir-row-sign-in.h"
#include "weir-spans.h"
#include "weir-undo.h"
#include "weir-url.h"

/* Copying is limited because every copied row must be loaded first. */
#define MAX_ROWS_TO_COPY 20000
/* Only this many selected rows are loaded to find out whether any is in conflict or has gone. */
#define MAX_ROWS_TO_EXAMINE 2000

struct _WeirRowActions
{
  GSimpleActionGroup parent_instance;

  WeirWorkspace *workspace; /* (owned) */
  WeirRowModel *model;      /* (unowned) */
  GtkWidget *parent;        /* (unowned) */

  /* The model loads only the rows in view, so a selection of several is examined separately. */
  GtkBitset *examined; /* (owned) */
  gboolean is_examining;
  gboolean has_conflict;
  gboolean has_gone;
  gboolean had_failures; /* The list's last progress counted some failed rows. */
};

G_DEFINE_FINAL_TYPE (WeirRowActions, weir_row_actions, G_TYPE_SIMPLE_ACTION_GROUP)

static const WeirFile *
get_selected_file (WeirRowActions *self)
{
  WeirRowItem *item = weir_row_model_get_selected_item (self->model);

  return item != NULL ? weir_row_item_get_file (item) : NULL;
}

static gboolean
has_rows (WeirRowActions *self, WeirFilter filter)
{
  return !gtk_bitset_is_empty (weir_row_model_get_rows (self->model, filter));
}

static gboolean
has_selected (WeirRowActions *self, WeirFilter filter)
{
  return weir_row_set_overlaps (weir_row_model_get_selected (self->model),
                                weir_row_model_get_rows (self->model, filter));
}

static GArray *
dup_selected (WeirRowActions *self)
{
  return weir_row_set_to_spans (weir_row_model_get_selected (self->model));
}

static gboolean
is_named (GSimpleAction *action, const char *name)
{
  return g_str_equal (g_action_get_name (G_ACTION (action)), name);
}

static void
open_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;
  g_autofree char *path = weir_file_dup_path (get_selected_file (self));

  if (is_named (action, "open"))
    weir_compat_open_file (self->parent, path);
  else
    weir_compat_show_in_folder (self->parent, path);
}

static void
on_loaded_to_copy (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirWorkspace) workspace = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, &error);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *message = NULL;

  if (rows == NULL)
    {
      weir_workspace_report_problem (workspace, error->message);
      return;
    }
  for (guint i = 0; i < rows->len; i++)
    {
      g_autofree char *url = weir_url_strip_login (((WeirFile *) rows->pdata[i])->links.url);

      g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", url);
    }
  gdk_clipboard_set_text (gdk_display_get_clipboard (gdk_display_get_default ()), text->str);
  message = g_strdup_printf (ngettext ("%'u URL copied", "%'u URLs copied", rows->len), rows->len);
  weir_workspace_notify (workspace, message);
}

static void
load_to_copy (WeirEngine *engine, gpointer data)
{
  WeirRowActions *self = data;
  g_autoptr (GArray) rows = dup_selected (self);

  weir_engine_load_rows_async (engine, rows, NULL, on_loaded_to_copy,
                               g_object_ref (self->workspace));
}

static void
copy_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;

  if (gtk_bitset_get_size (weir_row_model_get_selected (self->model)) > MAX_ROWS_TO_COPY)
    weir_workspace_notify (self->workspace, _ ("Too many to copy. Use Export Report instead."));
  else
    weir_workspace_request (self->workspace, load_to_copy, g_object_ref (self), g_object_unref);
}

static void
start_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;
  g_autoptr (GArray) rows = dup_selected (self);

  weir_workspace_start_rows (self->workspace, rows);
}

static void
start_if_alone (WeirWorkspace *workspace)
{
  if (gtk_bitset_is_empty (
          weir_row_model_get_rows (weir_workspace_get_model (workspace), WEIR_FILTER_WAITING)) &&
      weir_workspace_get_progress (workspace)->state == WEIR_RUN_IDLE)
    weir_workspace_start_waiting (workspace);
}

void
weir_row_actions_change (WeirWorkspace *workspace, WeirRowsChange change, const GtkBitset *rows)
{
  g_autoptr (GArray) spans = weir_row_set_to_spans (rows);

  weir_workspace_change_rows (workspace, change, spans);
  if (change == WEIR_ROWS_USE_SERVERS)
    weir_workspace_notify (workspace, ngettext ("Yours is kept with the ending “.mismatch”",
                                                "Yours are kept with the ending “.mismatch”",
                                                gtk_bitset_get_size (rows)));
}

void
weir_row_actions_retry (WeirWorkspace *workspace, const GtkBitset *rows)
{
  weir_row_actions_change (workspace, WEIR_ROWS_RETRY, rows);
  start_if_alone (workspace);
}

static void
change_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  static const struct
  {
    const char *name;
    WeirRowsChange change;
    gboolean is_retry;
  } changes[] = {
    { .name = "cancel", .change = WEIR_ROWS_CANCEL },
    { .name = "pause", .change = WEIR_ROWS_PAUSE },
    { .name = "next", .change = WEIR_ROWS_PUT_NEXT },
    { .name = "retry", .change = WEIR_ROWS_RETRY, .is_retry = TRUE },
    { .name = "keep", .change = WEIR_ROWS_KEEP_ANYWAY, .is_retry = TRUE },
    { .name = "again", .change = WEIR_ROWS_FETCH_AGAIN, .is_retry = TRUE },
  };
  WeirRowActions *self = data;
  g_autoptr (GArray) rows = dup_selected (self);
  gsize i = 0;

  while (!is_named (action, changes[i].name))
    i++;
  weir_workspace_change_rows (self->workspace, changes[i].change, rows);
  if (changes[i].is_retry)
    start_if_alone (self->workspace);
}

/* The engine leaves alone those rows that are not in conflict, or have not gone. */
static void
change_files_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;
  WeirRowsChange change = is_named (action, "trash")       ? WEIR_ROWS_TRASH_GONE
                          : is_named (action, "keep-mine") ? WEIR_ROWS_KEEP_MINE
                                                           : WEIR_ROWS_USE_SERVERS;
  g_autoptr (GtkBitset) rows = weir_row_model_dup_matching (
      self->model, change == WEIR_ROWS_TRASH_GONE ? WEIR_FILTER_DONE : WEIR_FILTER_FAILED);

  gtk_bitset_intersect (rows, weir_row_model_get_selected (self->model));
  weir_row_actions_change (self->workspace, change, rows);
}

static void
edit_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;

  if (is_named (action, "rename"))
    weir_row_dialogs_rename (self->parent, self->workspace, get_selected_file (self));
  else if (is_named (action, "sign-in"))
    weir_row_sign_in_begin (self->parent, self->workspace, get_selected_file (self)->id);
  else if (is_named (action, "set-checksum"))
    weir_row_dialogs_set_checksum (self->parent, self->workspace, get_selected_file (self));
  else
    weir_row_dialogs_change_link (self->parent, self->workspace, get_selected_file (self));
}

static void
retry_one_action (GSimpleAction *action, GVariant *id, gpointer data)
{
  g_autoptr (GtkBitset) row = gtk_bitset_new_range (g_variant_get_uint32 (id), 1);

  weir_row_actions_retry (WEIR_ROW_ACTIONS (data)->workspace, row);
}

static void
retry_failed_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;

  gtk_widget_activate_action (self->parent, "app.retry-failed", NULL);
  start_if_alone (self->workspace);
}

void
weir_row_actions_remove (WeirWorkspace *workspace, const GtkBitset *rows)
{
  guint count = gtk_bitset_get_size (rows);
  g_autoptr (GArray) spans = weir_row_set_to_spans (rows);
  g_autofree char *message = g_strdup_printf (
      ngettext ("%'u removed from the list", "%'u removed from the list", count), count);

  weir_undo_remove_rows (workspace, spans, message);
}

static void
remove_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;

  weir_row_actions_remove (self->workspace, weir_row_model_get_selected (self->model));
}

static void
clear_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  WeirRowActions *self = data;
  WeirFilter filter = is_named (action, "clear-done") ? WEIR_FILTER_DONE : WEIR_FILTER_ALL;

  weir_row_actions_remove (self->workspace, weir_row_model_get_rows (self->model, filter));
}

static void
undo_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  weir_workspace_undo (WEIR_ROW_ACTIONS (data)->workspace);
}

static void
select_all_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_selection_model_select_all (GTK_SELECTION_MODEL (WEIR_ROW_ACTIONS (data)->model));
}

static void
select_none_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_selection_model_unselect_all (GTK_SELECTION_MODEL (WEIR_ROW_ACTIONS (data)->model));
}

static void
change_filter (GSimpleAction *action, GVariant *name, gpointer data)
{
  for (WeirFilter filter = 0; filter < WEIR_N_FILTERS; filter++)
    if (g_str_equal (g_variant_get_string (name, NULL), weir_filter_get_name (filter)))
      {
        g_simple_action_set_state (action, name);
        weir_row_model_set_filter (WEIR_ROW_ACTIONS (data)->model, filter);
      }
}

/* Once its last row has left, the Failed filter would hide the downloads that follow. */
static void
on_progress (WeirRowActions *self, const WeirProgress *progress)
{
  if (self->had_failures && progress->failed == 0 &&
      weir_row_model_get_filter (self->model) == WEIR_FILTER_FAILED)
    g_action_group_change_action_state (
        G_ACTION_GROUP (self), "filter",
        g_variant_new_string (weir_filter_get_name (WEIR_FILTER_ALL)));
  self->had_failures = progress->failed > 0;
}

static const GActionEntry actions[] = {
  { .name = "open", .activate = open_action },
  { .name = "show", .activate = open_action },
  { .name = "copy", .activate = copy_action },
  { .name = "cancel", .activate = change_action },
  { .name = "retry", .activate = change_action },
  { .name = "keep", .activate = change_action },
  { .name = "again", .activate = change_action },
  { .name = "start", .activate = start_action },
  { .name = "pause", .activate = change_action },
  { .name = "next", .activate = change_action },
  { .name = "keep-mine", .activate = change_files_action },
  { .name = "use-servers", .activate = change_files_action },
  { .name = "trash", .activate = change_files_action },
  { .name = "rename", .activate = edit_action },
  { .name = "set-checksum", .activate = edit_action },
  { .name = "change-link", .activate = edit_action },
  { .name = "sign-in", .activate = edit_action },
  { .name = "retry-one", .activate = retry_one_action, .parameter_type = "u" },
  { .name = "retry-failed", .activate = retry_failed_action },
  { .name = "remove", .activate = remove_action },
  { .name = "clear-done", .activate = clear_action },
  { .name = "clear-all", .activate = clear_action },
  { .name = "undo", .activate = undo_action },
  { .name = "select-all", .activate = select_all_action },
  { .name = "select-none", .activate = select_none_action },
  { .name = "filter", .parameter_type = "s", .state = "'all'", .change_state = change_filter },
};

static void
enable (WeirRowActions *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), enabled);
}

static gboolean
is_in_conflict (const WeirFile *file)
{
  return file->state == WEIR_STATE_FAILED && file->cause == WEIR_CAUSE_CONFLICT;
}

static gboolean
is_gone (const WeirFile *file)
{
  return file->state == WEIR_STATE_DONE && (file->flags & WEIR_FILE_GONE);
}

static void update (WeirRowActions *self);

static void
on_examined (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (WeirRowActions) self = user_data;
  g_autoptr (GPtrArray) rows = weir_engine_query_finish (WEIR_ENGINE (engine), result, NULL);

  self->is_examining = self->has_conflict = self->has_gone = FALSE;
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      self->has_conflict |= is_in_conflict (rows->pdata[i]);
      self->has_gone |= is_gone (rows->pdata[i]);
    }
  update (self);
}

static void
load_to_examine (WeirEngine *engine, gpointer data)
{
  WeirRowActions *self = data;
  g_autoptr (GArray) rows = weir_row_set_to_spans (self->examined);

  weir_engine_load_rows_async (engine, rows, NULL, on_examined, g_object_ref (self));
}

static void
examine_selection (WeirRowActions *self)
{
  g_autoptr (GtkBitset) rows =
      weir_row_set_head (weir_row_model_get_selected (self->model), MAX_ROWS_TO_EXAMINE);

  if (self->is_examining || gtk_bitset_equals (rows, self->examined))
    return;
  gtk_bitset_unref (self->examined);
  self->examined = g_steal_pointer (&rows);
  self->has_conflict = self->has_gone = FALSE;
  self->is_examining = gtk_bitset_get_size (self->examined) > 1;
  if (self->is_examining)
    weir_workspace_request (self->workspace, load_to_examine, g_object_ref (self), g_object_unref);
}

/* An update may have changed what the selected rows are. */
static void
on_finished (WeirRowActions *self)
{
  gtk_bitset_remove_all (self->examined);
  update (self);
}

static void
update (WeirRowActions *self)
{
  const WeirFile *file = get_selected_file (self);
  gboolean has_file =
      file != NULL && file->name != NULL && weir_state_get_group (file->state) == WEIR_GROUP_DONE;
  gboolean has_failed = has_selected (self, WEIR_FILTER_FAILED);
  gboolean has_unfinished =
      has_selected (self, WEIR_FILTER_ACTIVE) || has_selected (self, WEIR_FILTER_WAITING);
  gboolean is_unsaved = file != NULL && file->expected.listing == NULL &&
                        weir_state_get_group (file->state) != WEIR_GROUP_DONE;
  gboolean has_any = has_selected (self, WEIR_FILTER_ALL);
  gboolean has_conflict;

  examine_selection (self);
  has_conflict = file != NULL ? is_in_conflict (file) : has_failed && self->has_conflict;

  enable (self, "open", has_file);
  enable (self, "show", has_file || (file != NULL && has_conflict));
  enable (self, "keep-mine", has_conflict);
  enable (self, "use-servers", has_conflict);
  enable (self, "trash", file != NULL ? is_gone (file) : self->has_gone);
  enable (self, "copy", has_any);
  enable (self, "cancel", has_unfinished);
  enable (self, "start", has_selected (self, WEIR_FILTER_WAITING));
  enable (self, "next", has_selected (self, WEIR_FILTER_WAITING));
  enable (self, "pause", has_unfinished && (file == NULL || file->state != WEIR_STATE_PAUSED));
  enable (self, "rename",
          is_unsaved && file->name == NULL && !has_selected (self, WEIR_FILTER_ACTIVE));
  enable (self, "set-checksum", is_unsaved && !has_conflict);
  enable (self, "retry", has_failed);
  enable (self, "sign-in", has_failed && file != NULL && weir_row_sign_in_may_help (file->cause));
  enable (self, "again", has_selected (self, WEIR_FILTER_DONE));
  enable (self, "keep", has_failed && file != NULL && file->flags & WEIR_FILE_WRONG_CONTENT);
  enable (self, "change-link", file != NULL && !has_file);
  enable (self, "remove", has_any);
  enable (self, "select-none", has_any);
  enable (self, "retry-failed", has_rows (self, WEIR_FILTER_FAILED));
  enable (self, "clear-done", has_rows (self, WEIR_FILTER_DONE));
  enable (self, "clear-all", has_rows (self, WEIR_FILTER_ALL));

  /* A filter left over from an emptied list would hide what is added next. */
  if (!has_rows (self, WEIR_FILTER_ALL) &&
      weir_row_model_get_filter (self->model) != WEIR_FILTER_ALL)
    g_action_group_change_action_state (G_ACTION_GROUP (self), "filter",
                                        g_variant_new_string ("all"));
}

static void
weir_row_actions_finalize (GObject *object)
{
  g_object_unref (WEIR_ROW_ACTIONS (object)->workspace);
  gtk_bitset_unref (WEIR_ROW_ACTIONS (object)->examined);
  G_OBJECT_CLASS (weir_row_actions_parent_class)->finalize (object);
}

static void
weir_row_actions_class_init (WeirRowActionsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_row_actions_finalize;
}

static void
weir_row_actions_init (WeirRowActions *self)
{
  self->examined = gtk_bitset_new_empty ();
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
}

GActionGroup *
weir_row_actions_new (WeirWorkspace *workspace, GtkWidget *parent)
{
  WeirRowActions *self = g_object_new (WEIR_TYPE_ROW_ACTIONS, NULL);

  self->workspace = g_object_ref (workspace);
  self->model = weir_workspace_get_model (workspace);
  self->parent = parent;
  g_signal_connect_object (self->model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (workspace, "finished", G_CALLBACK (on_finished), self,
                           G_CONNECT_SWAPPED);
  update (self);
  return G_ACTION_GROUP (self);
}
