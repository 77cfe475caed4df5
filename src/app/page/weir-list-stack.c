#include "config.h"

#include "weir-list-stack.h"

#include <glib/gi18n-lib.h>

#include "weir-shorten.h"

#define MAX_NAME_IN_TOAST 24

struct _WeirListStack
{
  GtkBox parent_instance;

  WeirLists *lists; /* (owned) */
  /* Maps a workspace to its list view, which is a child of the stack. */
  GHashTable *list_views; /* (owned) */
  WeirListView *own;      /* (unowned) */
  WeirListView *demo;     /* (unowned) (nullable) */
  gboolean narrow;
  gboolean closed;
};

typedef struct
{
  WeirListStack *stack;     /* (unowned) */
  WeirWorkspace *workspace; /* (unowned) The workspace's list view keeps it alive. */
  guint position;
  gboolean was_running;
} Removal;

G_DEFINE_FINAL_TYPE (WeirListStack, weir_list_stack, GTK_TYPE_BOX)

static guint switched_signal;
static guint progress_signal;

static WeirSettings *
get_own_settings (WeirListStack *self)
{
  return weir_workspace_get_settings (weir_list_view_get_workspace (self->own));
}

static void
update (WeirListStack *self)
{
  GHashTableIter iter;
  gpointer list_view;

  g_hash_table_iter_init (&iter, self->list_views);
  while (g_hash_table_iter_next (&iter, NULL, &list_view))
    gtk_widget_set_visible (list_view, list_view == weir_list_stack_get_shown (self));
  weir_list_view_lay_out (weir_list_stack_get_shown (self), self->narrow);

  g_signal_emit (self, switched_signal, 0);
}

static void
on_progress (WeirListStack *self)
{
  g_signal_emit (self, progress_signal, 0);
}

static void
on_key_changed (WeirListStack *self, const char *key)
{
  if (!self->closed && (g_str_equal (key, "name") || g_str_equal (key, "folder")))
    g_signal_emit (self, switched_signal, 0);
}

static WeirListView *
ensure_list_view (WeirListStack *self, WeirWorkspace *workspace)
{
  WeirListView *list_view = g_hash_table_lookup (self->list_views, workspace);

  if (list_view != NULL)
    return list_view;
  list_view = weir_list_view_new (workspace);
  g_hash_table_insert (self->list_views, workspace, list_view);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (list_view));
  g_signal_connect_object (workspace, "progress", G_CALLBACK (on_progress), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (
      weir_settings_get_keys_with (weir_workspace_get_settings (workspace), "name"), "changed",
      G_CALLBACK (on_key_changed), self, G_CONNECT_SWAPPED);
  return list_view;
}

static void
drop_list_view (WeirListStack *self, WeirWorkspace *workspace)
{
  GtkWidget *list_view = g_hash_table_lookup (self->list_views, workspace);

  g_signal_handlers_disconnect_by_data (workspace, self);
  g_hash_table_remove (self->list_views, workspace);
  gtk_box_remove (GTK_BOX (self), list_view);
}

static void
weir_list_stack_finalize (GObject *object)
{
  WeirListStack *self = WEIR_LIST_STACK (object);

  g_hash_table_unref (self->list_views);
  g_object_unref (self->lists);
  G_OBJECT_CLASS (weir_list_stack_parent_class)->finalize (object);
}

static void
weir_list_stack_class_init (WeirListStackClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_list_stack_finalize;
  switched_signal = g_signal_new ("switched", WEIR_TYPE_LIST_STACK, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
  progress_signal = g_signal_new ("progress", WEIR_TYPE_LIST_STACK, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
weir_list_stack_init (WeirListStack *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->list_views = g_hash_table_new (NULL, NULL);
}

WeirListStack *
weir_list_stack_new (WeirLists *lists)
{
  WeirListStack *self = g_object_new (WEIR_TYPE_LIST_STACK, NULL);
  g_autofree char *id = NULL;

  self->lists = g_object_ref (lists);
  self->own = ensure_list_view (self, weir_lists_get (lists, 0));
  id = g_settings_get_string (weir_settings_get_keys (get_own_settings (self)), "window-list");
  for (guint i = 0; i < weir_lists_get_length (lists); i++)
    ensure_list_view (self, weir_lists_get (lists, i));
  if (weir_lists_find_id (lists, id) != NULL)
    self->own = ensure_list_view (self, weir_lists_find_id (lists, id));

  update (self);
  return self;
}

void
weir_list_stack_close (WeirListStack *self)
{
  WeirSettings *settings = get_own_settings (self);

  self->closed = TRUE;
  g_settings_set_string (weir_settings_get_keys (settings), "window-list",
                         weir_settings_get_id (settings));
  if (self->demo != NULL)
    weir_workspace_close (weir_list_view_get_workspace (self->demo));
  weir_lists_close (self->lists);
}

void
weir_list_stack_set_narrow (WeirListStack *self, gboolean narrow)
{
  self->narrow = narrow;
  update (self);
}

WeirListView *
weir_list_stack_get_shown (WeirListStack *self)
{
  return self->demo != NULL ? self->demo : self->own;
}

WeirListView *
weir_list_stack_get_own (WeirListStack *self)
{
  return self->own;
}

void
weir_list_stack_show (WeirListStack *self, WeirWorkspace *workspace)
{
  self->own = ensure_list_view (self, workspace);
  weir_list_stack_set_demo (self, NULL);
}

void
weir_list_stack_set_demo (WeirListStack *self, WeirWorkspace *workspace)
{
  WeirWorkspace *before = self->demo != NULL ? weir_list_view_get_workspace (self->demo) : NULL;

  if (before != NULL)
    weir_workspace_close (before);
  self->demo = workspace != NULL ? ensure_list_view (self, workspace) : NULL;
  update (self);
  if (before != NULL)
    drop_list_view (self, before);
}

static void
decide_removal (WeirWorkspace *shown, gboolean undone, gpointer data)
{
  g_autofree Removal *removal = data;
  WeirListStack *self = removal->stack;

  if (undone)
    {
      weir_lists_put_back (self->lists, removal->workspace, removal->position);
      weir_list_stack_show (self, removal->workspace);
      if (removal->was_running)
        weir_workspace_start_waiting (removal->workspace);
      return;
    }
  weir_lists_erase (self->lists, removal->workspace);
  drop_list_view (self, removal->workspace);
}

void
weir_list_stack_remove_shown (WeirListStack *self)
{
  Removal removal = { .stack = self, .workspace = weir_list_view_get_workspace (self->own) };
  g_autofree char *name = weir_settings_dup_name (get_own_settings (self));
  g_autofree char *short_name = weir_shorten (name, MAX_NAME_IN_TOAST);
  g_autofree char *message =
      /* Translators: %s is the name of a list. */
      g_strdup_printf (_ ("“%s” removed. Its saved files stay."), short_name);
  WeirWorkspace *next;

  removal.was_running = weir_workspace_get_progress (removal.workspace)->state == WEIR_RUN_RUNNING;
  removal.position = weir_lists_take_out (self->lists, removal.workspace);
  next =
      weir_lists_get (self->lists, MIN (removal.position, weir_lists_get_length (self->lists) - 1));
  weir_list_stack_show (self, next);
  weir_workspace_offer_undo (next, message, decide_removal, g_memdup2 (&removal, sizeof removal),
                             FALSE);
}
