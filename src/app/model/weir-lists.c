#include "weir-lists.h"

#include "weir-download-folder.h"
#include "weir-text.h"

#define FIRST_ID ""

struct _WeirLists
{
  GObject parent_instance;

  WeirEngineGroup *group; /* (owned) */
  GListStore *workspaces; /* (owned) */
  /* The stored IDs, including those of removed lists that can still be put back. */
  GPtrArray *ids; /* (owned) */
};

G_DEFINE_FINAL_TYPE (WeirLists, weir_lists, G_TYPE_OBJECT)

static void
save_ids (WeirLists *self)
{
  WeirSettings *any = weir_workspace_get_settings (weir_lists_get (self, 0));

  g_settings_set_strv (weir_settings_get_keys (any), "lists",
                       (const char *const *) self->ids->pdata);
}

/* @name is NULL for a stored list, which has a name already. */
static WeirWorkspace *
append (WeirLists *self, const char *id, const char *name)
{
  g_autofree char *file = g_strconcat ("window", *id != '\0' ? "-" : "", id, ".queue", NULL);
  g_autofree char *queue = g_build_filename (g_get_user_state_dir (), "weir", file, NULL);
  g_autoptr (WeirSettings) settings = weir_settings_new (id);
  g_autoptr (WeirWorkspace) workspace = weir_workspace_new (settings, queue, self->group);

  g_ptr_array_add (self->ids, g_strdup (id));
  if (name != NULL)
    weir_settings_set_name (settings, name);
  g_list_store_append (self->workspaces, workspace);
  return workspace;
}

static void
weir_lists_finalize (GObject *object)
{
  WeirLists *self = WEIR_LISTS (object);

  g_object_unref (self->workspaces);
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
  self->workspaces = g_list_store_new (WEIR_TYPE_WORKSPACE);
  self->ids = g_ptr_array_new_null_terminated (0, g_free, TRUE);
}

WeirLists *
weir_lists_new (void)
{
  WeirLists *self = g_object_new (WEIR_TYPE_LISTS, NULL);
  g_auto (GStrv) ids = weir_settings_dup_list_ids ();

  /* An ID becomes part of a file name and of a settings path, so only well-formed IDs are
   * accepted. */
  for (GStrv id = ids; *id != NULL; id++)
    if ((g_str_equal (*id, FIRST_ID) || g_uuid_string_is_valid (*id)) &&
        weir_lists_find_id (self, *id) == NULL)
      append (self, *id, NULL);
  if (weir_lists_get_length (self) == 0)
    append (self, FIRST_ID, NULL);
  return self;
}

void
weir_lists_close (WeirLists *self)
{
  for (guint i = 0; i < weir_lists_get_length (self); i++)
    weir_workspace_close (weir_lists_get (self, i));
}

GListModel *
weir_lists_get_model (WeirLists *self)
{
  return G_LIST_MODEL (self->workspaces);
}

guint
weir_lists_get_length (WeirLists *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->workspaces));
}

WeirWorkspace *
weir_lists_get (WeirLists *self, guint position)
{
  g_autoptr (WeirWorkspace) workspace =
      g_list_model_get_item (G_LIST_MODEL (self->workspaces), position);

  /* The store keeps the workspace alive. */
  return workspace;
}

WeirWorkspace *
weir_lists_find_id (WeirLists *self, const char *id)
{
  for (guint i = 0; i < weir_lists_get_length (self); i++)
    if (g_str_equal (weir_settings_get_id (weir_workspace_get_settings (weir_lists_get (self, i))),
                     id))
      return weir_lists_get (self, i);
  return NULL;
}

WeirWorkspace *
weir_lists_find_name (WeirLists *self, const char *name)
{
  g_autofree char *wanted = weir_text_printable (name);

  for (guint i = 0; i < weir_lists_get_length (self); i++)
    {
      g_autofree char *its =
          weir_settings_dup_name (weir_workspace_get_settings (weir_lists_get (self, i)));

      if (g_str_equal (its, wanted))
        return weir_lists_get (self, i);
    }
  return NULL;
}

WeirWorkspace *
weir_lists_add (WeirLists *self, const char *name)
{
  g_autofree char *id = g_uuid_string_random ();
  WeirWorkspace *workspace = append (self, id, name);

  save_ids (self);
  return workspace;
}

WeirWorkspace *
weir_lists_add_for_folder (WeirLists *self, const char *path)
{
  g_autofree char *base = weir_download_folder_dup_display_name (path);
  g_autofree char *name = g_strdup (base);
  WeirWorkspace *workspace;

  for (guint number = 2; weir_lists_find_name (self, name) != NULL; number++)
    {
      g_free (name);
      name = g_strdup_printf ("%s (%u)", base, number);
    }
  workspace = weir_lists_add (self, name);
  weir_settings_set_path (weir_workspace_get_settings (workspace), "folder", path);
  return workspace;
}

guint
weir_lists_take_out (WeirLists *self, WeirWorkspace *workspace)
{
  guint position = 0;

  weir_workspace_settle (workspace);
  weir_workspace_pause (workspace);
  g_list_store_find (self->workspaces, workspace, &position);
  g_list_store_remove (self->workspaces, position);
  return position;
}

void
weir_lists_put_back (WeirLists *self, WeirWorkspace *workspace, guint position)
{
  g_list_store_insert (self->workspaces, MIN (position, weir_lists_get_length (self)), workspace);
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
