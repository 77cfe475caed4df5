#include "weir-source-tree.h"

#include <string.h>

#include "weir-file-name.h"

#define FILES_PER_IDLE 4000

struct _WeirSourceTree
{
  GObject parent_instance;

  WeirSourceFolder *root;   /* (unowned) */
  GStringChunk *strings;    /* (owned) */
  GHashTable *folders;      /* (owned) Maps a path to its owned WeirSourceFolder. */
  GPtrArray *files;         /* (owned) */
  WeirSelection *selection; /* (owned) */

  guint n_items; /* The number of items that the list model last announced. */
  /* The files from this index on do not reflect the selection yet. */
  guint n_counted;
  guint idle;
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirSourceTree,
                               weir_source_tree,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static guint changed_signal;

static void
add_lines (WeirSourceFolder *folder, int n)
{
  for (; folder != NULL; folder = folder->is_open ? folder->node.parent : NULL)
    folder->n_lines += n;
}

static void
count (WeirSourceCount *total, const WeirSourceNode *file, int sign)
{
  total->files += sign;
  total->unsized += file->size < 0 ? sign : 0;
  total->bytes += sign * MAX (file->size, 0);
}

static void
follow_selection (WeirSourceTree *self, WeirSourceNode *file)
{
  if (weir_selection_wants_file (self->selection, file->path) == file->is_chosen)
    return;

  file->is_chosen = !file->is_chosen;
  for (WeirSourceFolder *folder = file->parent; folder != NULL; folder = folder->node.parent)
    count (&folder->chosen, file, file->is_chosen ? 1 : -1);
}

/* Returns the index at which @name belongs. Folders are listed concurrently, so they arrive in
 * any order. */
static int
find_place (const GPtrArray *folders, const char *name)
{
  guint first = 0;

  for (guint end = folders->len; first < end;)
    {
      guint middle = first + (end - first) / 2;

      if (strverscmp (((WeirSourceNode *) folders->pdata[middle])->name, name) < 0)
        first = middle + 1;
      else
        end = middle;
    }
  return (int) first;
}

static WeirSourceFolder *
new_folder (WeirSourceTree *self, const char *path, WeirSourceFolder *parent)
{
  WeirSourceFolder *folder = g_new0 (WeirSourceFolder, 1);

  folder->node = (WeirSourceNode){ .path = g_string_chunk_insert (self->strings, path),
                                   .parent = parent,
                                   .is_folder = TRUE };
  folder->node.name = folder->node.path + (parent != NULL ? strlen (parent->node.path) : 0);
  folder->folders = g_ptr_array_new ();
  folder->files = g_ptr_array_new ();
  folder->depth = parent != NULL ? parent->depth + 1 : 0;
  folder->is_open = folder->depth <= 1;
  g_hash_table_insert (self->folders, (gpointer) folder->node.path, folder);
  if (parent != NULL)
    g_ptr_array_insert (parent->folders, find_place (parent->folders, folder->node.name), folder);
  add_lines (parent, 1);
  return folder;
}

static WeirSourceFolder *
ensure_folder (WeirSourceTree *self, const char *file_path)
{
  g_autofree char *whole = g_strndup (file_path, weir_file_name_get_base (file_path) - file_path);
  WeirSourceFolder *folder = g_hash_table_lookup (self->folders, whole);

  if (folder != NULL)
    return folder;

  folder = self->root;
  for (const char *slash = strchr (whole, '/'); slash != NULL; slash = strchr (slash + 1, '/'))
    {
      g_autofree char *path = g_strndup (whole, slash + 1 - whole);
      WeirSourceFolder *known = g_hash_table_lookup (self->folders, path);

      folder = known != NULL ? known : new_folder (self, path, folder);
    }
  return folder;
}

void
weir_source_tree_add (WeirSourceTree *self, const char *path, const char *name, gint64 size)
{
  g_autofree char *whole = g_strconcat (path, g_str_has_suffix (path, "/") ? name : NULL, NULL);
  WeirSourceNode *file = g_new (WeirSourceNode, 1);

  *file = (WeirSourceNode){ .path = g_string_chunk_insert (self->strings, whole),
                            .name = NULL,
                            .parent = ensure_folder (self, whole),
                            .size = size };
  file->name = weir_file_name_get_base (file->path);
  g_ptr_array_add (self->files, file);
  g_ptr_array_add (file->parent->files, file);
  add_lines (file->parent, 1);
  for (WeirSourceFolder *folder = file->parent; folder != NULL; folder = folder->node.parent)
    count (&folder->all, file, 1);
  follow_selection (self, file);
}

/* New lines are announced at the end, wherever they are, so that the view keeps its place. */
void
weir_source_tree_flush (WeirSourceTree *self)
{
  guint before = self->n_items;

  self->n_items = self->root->n_lines;
  if (self->n_items > before)
    g_list_model_items_changed (G_LIST_MODEL (self), before, 0, self->n_items - before);
  g_signal_emit (self, changed_signal, 0);
}

const WeirSourceFolder *
weir_source_tree_get_root (WeirSourceTree *self)
{
  return self->root;
}

WeirSourceNode *
weir_source_tree_get_node (WeirSourceTree *self, guint position)
{
  const WeirSourceFolder *folder = self->root;

  if (position >= folder->n_lines)
    return NULL;

  for (guint i = 0; position < folder->n_lines - folder->files->len || i > 0;)
    {
      WeirSourceFolder *child = folder->folders->pdata[i++];
      guint inside = child->is_open ? child->n_lines : 0;

      if (position-- == 0)
        return &child->node;
      if (position >= inside)
        position -= inside;
      else
        {
          folder = child;
          i = 0;
        }
    }
  return folder->files->pdata[position - (folder->n_lines - folder->files->len)];
}

void
weir_source_tree_set_open (WeirSourceTree *self, guint position, gboolean open)
{
  WeirSourceFolder *folder = (WeirSourceFolder *) weir_source_tree_get_node (self, position);

  if (folder == NULL || !folder->node.is_folder || folder->is_open == open)
    return;

  folder->is_open = open;
  add_lines (folder->node.parent, open ? (int) folder->n_lines : -(int) folder->n_lines);
  self->n_items = self->root->n_lines;
  g_list_model_items_changed (G_LIST_MODEL (self), position + 1, open ? 0 : folder->n_lines,
                              open ? folder->n_lines : 0);
  g_signal_emit (self, changed_signal, 0);
}

static gboolean
count_some (gpointer data)
{
  WeirSourceTree *self = data;
  guint end = MIN (self->n_counted + FILES_PER_IDLE, self->files->len);

  while (self->n_counted < end)
    follow_selection (self, self->files->pdata[self->n_counted++]);
  if (end < self->files->len)
    return G_SOURCE_CONTINUE;

  self->idle = 0;
  g_signal_emit (self, changed_signal, 0);
  return G_SOURCE_REMOVE;
}

static void
count_again (WeirSourceTree *self)
{
  self->n_counted = 0;
  if (self->idle == 0)
    self->idle = g_idle_add (count_some, self);
}

static gboolean
is_within (const char *choice, const char *path)
{
  return g_str_has_suffix (path, "/") ? g_str_has_prefix (choice + 1, path)
                                      : g_str_equal (choice + 1, path);
}

void
weir_source_tree_choose (WeirSourceTree *self, const WeirSourceNode *node, gboolean chosen)
{
  g_autofree char *choice = g_strconcat (chosen ? "+" : "-", node->path, NULL);
  g_auto (GStrv) before = self->selection->choices;
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();

  for (GStrv old = before; old != NULL && *old != NULL; old++)
    if (!is_within (*old, node->path))
      g_strv_builder_add (kept, *old);
  g_strv_builder_add (kept, choice);
  self->selection->choices = g_strv_builder_end (kept);
  count_again (self);
}

void
weir_source_tree_choose_types (WeirSourceTree *self, GStrv ticked, GStrv unticked)
{
  if (g_strv_length (ticked) > g_strv_length (unticked))
    g_clear_pointer (&ticked, g_strfreev);

  g_strfreev (self->selection->only_types);
  g_strfreev (self->selection->left_out_types);
  self->selection->only_types = ticked;
  self->selection->left_out_types = unticked;
  count_again (self);
}

void
weir_source_tree_set_pattern (WeirSourceTree *self, const char *pattern)
{
  g_auto (GStrv) words = g_strsplit (pattern, " ", -1);
  g_autoptr (GStrvBuilder) include = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) exclude = g_strv_builder_new ();

  for (GStrv word = words; *word != NULL; word++)
    {
      const char *text = *word + (**word == '!');
      g_autofree char *glob =
          strpbrk (text, "*?[/") != NULL ? g_strdup (text) : g_strconcat ("*", text, "*", NULL);

      if (text[0] != '\0')
        g_strv_builder_add (text != *word ? exclude : include, glob);
    }

  g_strfreev (self->selection->include);
  g_strfreev (self->selection->exclude);
  self->selection->include = g_strv_builder_end (include);
  self->selection->exclude = g_strv_builder_end (exclude);
  count_again (self);
}

const WeirSelection *
weir_source_tree_get_selection (WeirSourceTree *self)
{
  return self->selection;
}

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return WEIR_SOURCE_TREE (model)->n_items;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
free_folder (gpointer data)
{
  g_autofree WeirSourceFolder *folder = data;

  g_ptr_array_unref (folder->folders);
  g_ptr_array_unref (folder->files);
}

static void
weir_source_tree_finalize (GObject *object)
{
  WeirSourceTree *self = WEIR_SOURCE_TREE (object);

  g_clear_handle_id (&self->idle, g_source_remove);
  g_hash_table_unref (self->folders);
  g_ptr_array_unref (self->files);
  g_string_chunk_free (self->strings);
  weir_selection_free (self->selection);
  G_OBJECT_CLASS (weir_source_tree_parent_class)->finalize (object);
}

static void
weir_source_tree_class_init (WeirSourceTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_source_tree_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_SOURCE_TREE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
weir_source_tree_init (WeirSourceTree *self)
{
  self->strings = g_string_chunk_new (1 << 16);
  self->folders = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_folder);
  self->files = g_ptr_array_new_with_free_func (g_free);
  self->selection = g_new0 (WeirSelection, 1);
  self->root = new_folder (self, "", NULL);
}

WeirSourceTree *
weir_source_tree_new (void)
{
  return g_object_new (WEIR_TYPE_SOURCE_TREE, NULL);
}
