#include "weir-lists.h"

#include "weir-text.h"

#define FIRST_ID ""

struct _WeirLists
{
  GObject parent_instance;

  /* All owned. */
  WeirEngineGroup *group;
  GPtrArray *workspaces;
  GPtrArray *ids; /* As they are stored: with those that may yet be put back. */
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirLists,
                               weir_lists,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static GType
get_item_type (GListModel *model)
{
  return WEIR_TYPE_WORKSPACE;
}

static guint
get_n_items (GListModel *model)
{
  return WEIR_LISTS (model)->workspaces->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  WeirWorkspace *workspace = weir_lists_get (WEIR_LISTS (model), position);

  return workspace != NULL ? g_object_ref (workspace) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
save_ids (WeirLists *self)
{
  WeirSettings *any = weir_workspace_get_settings (weir_lists_get (self, 0));

  g_settings_set_strv (weir_settings_get_keys (any), "lists",
                       (const char *const *) self->ids->pdata);
}

static WeirWorkspace *
append (WeirLists *self, const char *id)
{
  g_autofree char *name = g_strconcat ("window", *id != '\0' ? "-" : "", id, ".queue", NULL);
  g_autofree char *queue = g_build_filename (g_get_user_state_dir (), "weir", name, NULL);
  g_autoptr (WeirSettings) settings = weir_settings_new (id);
  WeirWorkspace *workspace = weir_workspace_new (settings, queue, self->group);

  g_ptr_array_add (self->ids, g_strdup (id));
  g_ptr_array_add (self->workspaces, workspace);
  return workspace;
}

static void
weir_lists_finalize (GObject *object)
{
  WeirLists *self = WEIR_LISTS (object);

  g_ptr_array_unref (self->workspaces);
  g_ptr_array_unref (self->ids);
  weir_engine_group_unref (self->group);
  G_OBJECT_CLASS (weir_lists_parent_class)->finalize (object);
}

static void
weir_lists_class_init (WeirListsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_lists_finalize;
}

static void
weir_lists_init (WeirLists *self)
{
  self->group = weir_engine_group_new ();
  self->workspaces = g_ptr_array_new_with_free_func (g_object_unref);
  self->ids = g_ptr_array_new_null_terminated (0, g_free, TRUE);
}

WeirLists *
weir_lists_new (void)
{
  WeirLists *self = g_object_new (WEIR_TYPE_LISTS, NULL);
  g_auto (GStrv) ids = weir_settings_dup_list_ids ();

  /* An ID becomes part of two paths. */
  for (GStrv id = ids; *id != NULL; id++)
    if ((g_str_equal (*id, FIRST_ID) || g_uuid_string_is_valid (*id)) &&
        weir_lists_find_id (self, *id) == NULL)
      append (self, *id);
  if (self->workspaces->len == 0)
    append (self, FIRST_ID);
  return self;
}

void
weir_lists_close (WeirLists *self)
{
  for (guint i = 0; i < self->workspaces->len; i++)
    weir_workspace_close (self->workspaces->pdata[i]);
}

guint
weir_lists_get_length (WeirLists *self)
{
  return self->workspaces->len;
}

WeirWorkspace *
weir_lists_get (WeirLists *self, guint position)
{
  return position < self->workspaces->len ? self->workspaces->pdata[position] : NULL;
}

WeirWorkspace *
weir_lists_find_id (WeirLists *self, const char *id)
{
  for (guint i = 0; i < self->workspaces->len; i++)
    if (g_str_equal (
            weir_settings_get_id (weir_workspace_get_settings (self->workspaces->pdata[i])), id))
      return self->workspaces->pdata[i];
  return NULL;
}

WeirWorkspace *
weir_lists_find_name (WeirLists *self, const char *name)
{
  g_autofree char *wanted = weir_text_printable (name);

  for (guint i = 0; i < self->workspaces->len; i++)
    {
      g_autofree char *its =
          weir_settings_dup_name (weir_workspace_get_settings (self->workspaces->pdata[i]));

      if (g_str_equal (its, wanted))
        return self->workspaces->pdata[i];
    }
  return NULL;
}

WeirWorkspace *
weir_lists_add (WeirLists *self, const char *name)
{
  g_autofree char *id = g_uuid_string_random ();
  WeirWorkspace *workspace = append (self, id);

  weir_settings_set_name (weir_workspace_get_settings (workspace), name);
  save_ids (self);
  g_list_model_items_changed (G_LIST_MODEL (self), self->workspaces->len - 1, 0, 1);
  return workspace;
}

guint
weir_lists_take_out (WeirLists *self, WeirWorkspace *workspace)
{
  guint position = 0;

  weir_workspace_settle (workspace);
  weir_workspace_pause (workspace);
  g_ptr_array_find (self->workspaces, workspace, &position);
  g_ptr_array_remove_index (self->workspaces, position);
  g_list_model_items_changed (G_LIST_MODEL (self), position, 1, 0);
  return position;
}

void
weir_lists_put_back (WeirLists *self, WeirWorkspace *workspace, guint position)
{
  position = MIN (position, self->workspaces->len);
  g_ptr_array_insert (self->workspaces, (int) position, g_object_ref (workspace));
  g_list_model_items_changed (G_LIST_MODEL (self), position, 0, 1);
}

void
weir_lists_erase (WeirLists *self, WeirWorkspace *workspace)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (
          self->ids, weir_settings_get_id (weir_workspace_get_settings (workspace)), g_str_equal,
          &index))
    g_ptr_array_remove_index (self->ids, index);
  save_ids (self);
  weir_workspace_erase (workspace);
}
