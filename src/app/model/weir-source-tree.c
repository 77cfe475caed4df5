#include "weir-source-tree.h"

#include <string.h>

#include "weir-file-name.h"
#include "weir-zip-link.h"

#define FILES_PER_IDLE 4000

struct _WeirSourceTree
{
  GObject parent_instance;

  WeirSourceFolder *root; /* (unowned) */
  GStringChunk *strings;  /* (owned) */
  GHashTable *folders;    /* (owned) Maps a path to its owned WeirSourceFolder. */
  GPtrArray *files;       /* (owned) */
  GHashTable *saved;      /* (owned) (nullable) */
  /* (owned) The user edits the first selection of this chain. After it comes one for each file that
   * was ticked although a pattern or a type leaves it out, and last the @earlier ones. */
  WeirSelection *selection;
  const WeirSelection *earlier; /* (unowned) (nullable) */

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
static guint zip_opened_signal;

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
  total->saved += file->is_saved ? sign : 0;
  total->saved_bytes += file->is_saved ? sign * MAX (file->size, 0) : 0;
}

static gboolean
wants (const WeirSelection *selection, const WeirSourceNode *file)
{
  return weir_selection_wants_listed (selection, file->path, file->member_link);
}

static void
follow_selection (WeirSourceTree *self, WeirSourceNode *file)
{
  if (wants (self->selection, file) == file->is_chosen)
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

/* Returns the folder that stands for the zip of @file, or NULL if @file is in no zip. */
static char *
dup_zip_folder (const WeirSourceNode *file)
{
  g_autofree char *member = weir_zip_link_dup_path (file->member_link);

  return member != NULL && strlen (member) < strlen (file->path)
             ? g_strndup (file->path, strlen (file->path) - strlen (member))
             : NULL;
}

static void
append (GStrv *strings, const char *string)
{
  guint length = *strings != NULL ? g_strv_length (*strings) : 0;

  *strings = g_renew (char *, *strings, length + 2);
  (*strings)[length] = g_strdup (string);
  (*strings)[length + 1] = NULL;
}

static void count_again (WeirSourceTree *self);

/* A zip counts as opened only once a member has come. One that cannot be read stays a file. */
static void
note_member (WeirSourceTree *self, const WeirSourceNode *file)
{
  g_autofree char *folder = dup_zip_folder (file);
  WeirSelection *own = self->selection;
  WeirSourceFolder *node = folder != NULL ? g_hash_table_lookup (self->folders, folder) : NULL;

  if (node == NULL || own->opens_zips ||
      (own->opened_zips != NULL &&
       g_strv_contains ((const char *const *) own->opened_zips, folder)))
    return;
  append (&own->opened_zips, folder);
  if (!node->is_open)
    add_lines (node->node.parent, (int) node->n_lines);
  node->is_open = TRUE;
  count_again (self);
}

void
weir_source_tree_add (WeirSourceTree *self, const WeirEvent *found)
{
  const char *path = found->listed_path;
  g_autofree char *whole = g_strconcat (
      path, g_str_has_suffix (path, "/") ? weir_file_name_get_base (found->path) : NULL, NULL);
  g_autofree char *zip_folder = weir_zip_link_dup_folder (path);
  gboolean is_member = weir_zip_link_find (found->url) != NULL;
  const char *slash = strchr (whole, '/');
  WeirSourceNode *file = g_new (WeirSourceNode, 1);

  *file = (WeirSourceNode){
    .path = g_string_chunk_insert (self->strings, whole),
    .name = NULL,
    .parent = ensure_folder (self, whole),
    .size = found->bytes,
    .member_link = is_member ? g_string_chunk_insert (self->strings, found->url) : "",
    .is_saved = self->saved != NULL &&
                g_hash_table_contains (self->saved, slash != NULL ? slash + 1 : whole),
    .is_closed_zip = zip_folder != NULL && !is_member
  };
  file->is_fixed = self->earlier != NULL && wants (self->earlier, file);
  file->name = weir_file_name_get_base (file->path);
  g_ptr_array_add (self->files, file);
  g_ptr_array_add (file->parent->files, file);
  add_lines (file->parent, 1);
  for (WeirSourceFolder *folder = file->parent; folder != NULL; folder = folder->node.parent)
    count (&folder->all, file, 1);
  if (is_member)
    note_member (self, file);
  follow_selection (self, file);
}

void
weir_source_tree_clear (WeirSourceTree *self)
{
  guint before = self->n_items;

  g_ptr_array_set_size (self->files, 0);
  g_hash_table_remove_all (self->folders);
  g_string_chunk_clear (self->strings);
  self->root = new_folder (self, "", NULL);
  self->n_items = self->n_counted = 0;
  g_list_model_items_changed (G_LIST_MODEL (self), 0, before, 0);
  g_signal_emit (self, changed_signal, 0);
}

void
weir_source_tree_set_saved (WeirSourceTree *self, GHashTable *saved)
{
  g_clear_pointer (&self->saved, g_hash_table_unref);
  self->saved = g_hash_table_ref (saved);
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
  WeirSourceNode *node = weir_source_tree_get_node (self, position);
  WeirSourceFolder *folder = (WeirSourceFolder *) node;

  if (node != NULL && node->is_closed_zip && open)
    {
      node->is_closed_zip = FALSE;
      g_signal_emit (self, zip_opened_signal, 0, node->path);
      g_signal_emit (self, changed_signal, 0);
    }
  if (node == NULL || !node->is_folder || folder->is_open == open)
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

/* Returns a glob that matches only @path. */
static char *
dup_glob (const char *path)
{
  GString *glob = g_string_new (NULL);

  for (; *path != '\0'; path++)
    g_string_append_printf (glob, "%s%c", strchr ("*?[\\", *path) != NULL ? "\\" : "", *path);
  return g_string_free (glob, FALSE);
}

/* A tick on one file always counts, and a later choice of that file or its folder undoes it. */
static void
choose_exceptions (WeirSourceTree *self, const WeirSourceNode *node, gboolean chosen)
{
  g_autofree char *glob = dup_glob (node->path);
  g_autofree char *zip_folder = NULL;
  WeirSelection *exception;

  for (WeirSelection **link = &self->selection->other; *link != self->earlier;)
    if (node->is_folder ? !chosen && g_str_has_prefix ((*link)->include[0], glob)
                        : g_str_equal ((*link)->include[0], glob))
      {
        g_autoptr (WeirSelection) undone = *link;

        *link = g_steal_pointer (&undone->other);
      }
    else
      link = &(*link)->other;
  if (node->is_folder || !chosen || wants (self->selection, node))
    return;

  exception = g_new0 (WeirSelection, 1);
  zip_folder = dup_zip_folder (node);
  append (&exception->include, glob);
  if (zip_folder != NULL)
    append (&exception->opened_zips, zip_folder);
  exception->other = self->selection->other;
  self->selection->other = exception;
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
  choose_exceptions (self, node, chosen);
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

gboolean
weir_source_tree_wants_type (WeirSourceTree *self, const char *type)
{
  return weir_selection_wants_type (self->selection, type);
}

gboolean
weir_source_tree_pattern_allows_type (WeirSourceTree *self, const char *type)
{
  g_autofree char *ending = g_strconcat (".", type, NULL);
  GStrv globs = self->selection->include;

  for (GStrv glob = globs; glob != NULL && *glob != NULL; glob++)
    {
      const char *dot = strrchr (*glob, '.');

      if (dot == NULL || strpbrk (dot, "*?[]/") != NULL ||
          g_ascii_strcasecmp (dot, strrchr (ending, '.')) == 0)
        return TRUE;
    }
  return globs == NULL || globs[0] == NULL;
}

char *
weir_source_tree_dup_pattern (WeirSourceTree *self)
{
  GString *pattern = g_string_new (NULL);

  for (GStrv glob = self->selection->include; glob != NULL && *glob != NULL; glob++)
    g_string_append_printf (pattern, "%s ", *glob);
  for (GStrv glob = self->selection->exclude; glob != NULL && *glob != NULL; glob++)
    g_string_append_printf (pattern, "!%s ", *glob);
  return g_string_free (pattern, FALSE);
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
  g_clear_pointer (&self->saved, g_hash_table_unref);
  weir_selection_free (self->selection);
  G_OBJECT_CLASS (weir_source_tree_parent_class)->finalize (object);
}

static void
weir_source_tree_class_init (WeirSourceTreeClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_source_tree_finalize;
  changed_signal = g_signal_new ("changed", WEIR_TYPE_SOURCE_TREE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  zip_opened_signal = g_signal_new ("zip-opened", WEIR_TYPE_SOURCE_TREE, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
weir_source_tree_init (WeirSourceTree *self)
{
  self->strings = g_string_chunk_new (1 << 16);
  self->folders = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_folder);
  self->files = g_ptr_array_new_with_free_func (g_free);
  self->root = new_folder (self, "", NULL);
}

WeirSourceTree *
weir_source_tree_new (const WeirSelection *earlier, gboolean is_zip)
{
  WeirSourceTree *self = g_object_new (WEIR_TYPE_SOURCE_TREE, NULL);

  self->selection = weir_selection_copy (earlier);
  self->selection->opens_zips |= is_zip;
  g_clear_pointer (&self->selection->other, weir_selection_free);
  if (earlier != NULL)
    self->earlier = self->selection->other = weir_selection_copy (earlier);
  return self;
}
