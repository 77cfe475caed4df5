#include "weir-neighbours.h"

struct _WeirNeighbours
{
  GRWLock lock;
  GHashTable *folders; /* Owned: a borrowed WeirStore → its folder. */
};

WeirNeighbours *
weir_neighbours_new (void)
{
  WeirNeighbours *self = g_new0 (WeirNeighbours, 1);

  g_rw_lock_init (&self->lock);
  self->folders = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
weir_neighbours_free (WeirNeighbours *self)
{
  g_rw_lock_clear (&self->lock);
  g_hash_table_unref (self->folders);
  g_free (self);
}

void
weir_neighbours_set_folder (WeirNeighbours *self, WeirStore *store, const char *folder)
{
  g_rw_lock_writer_lock (&self->lock);
  if (folder != NULL)
    g_hash_table_insert (self->folders, store, g_strdup (folder));
  else
    g_hash_table_remove (self->folders, store);
  g_rw_lock_writer_unlock (&self->lock);
}

static gboolean
has_name (WeirStore *store, const char *folder, const char *name)
{
  g_autoptr (WeirFile) holder = NULL;
  gboolean listed = FALSE;

  weir_store_begin (store);
  holder =
      weir_store_find_name_holder (store, &(WeirFile){ .folder = (char *) folder }, name, &listed);
  weir_store_commit (store, NULL);
  return holder != NULL && listed;
}

gboolean
weir_neighbours_have_name (WeirNeighbours *self,
                           WeirStore *store,
                           const char *folder,
                           const char *name)
{
  gboolean found = FALSE;
  GHashTableIter iter;
  gpointer other;
  gpointer its_folder;

  g_rw_lock_reader_lock (&self->lock);
  g_hash_table_iter_init (&iter, self->folders);
  while (!found && g_hash_table_iter_next (&iter, &other, &its_folder))
    found = other != store && g_str_equal (its_folder, folder) && has_name (other, folder, name);
  g_rw_lock_reader_unlock (&self->lock);
  return found;
}
