#include "weir-row-cache.h"

#include "weir-row-set.h"

struct _WeirRowCache
{
  /* Maps a row ID to its unowned WeirRowItem, until the item is finalized. */
  GHashTable *items; /* (owned) */
  GtkBitset *held;   /* (owned) The IDs that are keys of the hash table. */
  GtkBitset *wanted; /* (owned) */
  WeirRowsWanted on_wanted;
  gpointer user_data; /* (unowned) */
};

static void
want (WeirRowCache *cache, guint id)
{
  gboolean is_first = gtk_bitset_is_empty (cache->wanted);

  gtk_bitset_add (cache->wanted, id);
  if (is_first)
    cache->on_wanted (cache->user_data);
}

static WeirRowItem *
find_item (WeirRowCache *cache, guint id)
{
  return g_hash_table_lookup (cache->items, GUINT_TO_POINTER (id));
}

static void
remember_item (WeirRowCache *cache, WeirRowItem *item)
{
  guint id = weir_row_item_get_id (item);

  g_hash_table_insert (cache->items, GUINT_TO_POINTER (id), item);
  gtk_bitset_add (cache->held, id);
  want (cache, id);
}

static void
forget_item (gpointer data, GObject *item)
{
  WeirRowCache *cache = data;
  guint id = weir_row_item_get_id ((WeirRowItem *) item);

  g_hash_table_remove (cache->items, GUINT_TO_POINTER (id));
  gtk_bitset_remove (cache->held, id);
  gtk_bitset_remove (cache->wanted, id);
}

WeirRowCache *
weir_row_cache_new (WeirRowsWanted on_wanted, gpointer user_data)
{
  WeirRowCache *cache = g_new0 (WeirRowCache, 1);

  cache->items = g_hash_table_new (NULL, NULL);
  cache->held = gtk_bitset_new_empty ();
  cache->wanted = gtk_bitset_new_empty ();
  cache->on_wanted = on_wanted;
  cache->user_data = user_data;
  return cache;
}

static void
release_item (gpointer id, gpointer item, gpointer cache)
{
  g_object_weak_unref (item, forget_item, cache);
}

void
weir_row_cache_free (WeirRowCache *cache)
{
  g_hash_table_foreach (cache->items, release_item, cache);
  g_hash_table_unref (cache->items);
  gtk_bitset_unref (cache->held);
  gtk_bitset_unref (cache->wanted);
  g_free (cache);
}

WeirRowItem *
weir_row_cache_dup_item (WeirRowCache *cache, guint id)
{
  WeirRowItem *item = find_item (cache, id);

  if (item != NULL)
    return g_object_ref (item);
  item = weir_row_item_new (id);
  g_object_weak_ref (G_OBJECT (item), forget_item, cache);
  remember_item (cache, item);
  return item;
}

const GtkBitset *
weir_row_cache_get_held (WeirRowCache *cache)
{
  return cache->held;
}

void
weir_row_cache_reassign (WeirRowCache *cache, GArray *from, GArray *to)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  g_return_if_fail (from->len == to->len && from->len == gtk_bitset_get_size (cache->held));

  /* All items are removed before any is added again, because the new ID of one may be the old ID
   * of another. */
  for (guint i = 0; i < from->len; i++)
    {
      WeirRowItem *item = find_item (cache, g_array_index (from, guint, i));

      g_ptr_array_add (items, g_object_ref (item));
      forget_item (cache, G_OBJECT (item));
    }
  for (guint i = 0; i < items->len; i++)
    {
      weir_row_item_reassign (items->pdata[i], g_array_index (to, guint, i));
      remember_item (cache, items->pdata[i]);
    }
}

void
weir_row_cache_mark_stale (WeirRowCache *cache, guint first, guint count)
{
  GtkBitsetIter iter;
  guint id;

  for (gboolean more = gtk_bitset_iter_init_at (&iter, cache->held, first, &id);
       more && id - first < count; more = gtk_bitset_iter_next (&iter, &id))
    {
      weir_row_item_mark_stale (find_item (cache, id));
      want (cache, id);
    }
}

GArray *
weir_row_cache_take_wanted (WeirRowCache *cache)
{
  GArray *spans =
      gtk_bitset_is_empty (cache->wanted) ? NULL : weir_row_set_to_spans (cache->wanted);

  gtk_bitset_remove_all (cache->wanted);
  return spans;
}

void
weir_row_cache_fill (WeirRowCache *cache, GPtrArray *row_batch, const WeirProgress *progress)
{
  for (guint i = 0; i < row_batch->len; i++)
    {
      const WeirFile *file = g_ptr_array_index (row_batch, i);
      WeirRowItem *item = find_item (cache, file->id);

      if (item != NULL)
        weir_row_item_fill (item, file, progress);
    }
}

static void
follow_progress (gpointer id, gpointer item, gpointer progress)
{
  weir_row_item_follow (item, progress);
}

void
weir_row_cache_follow (WeirRowCache *cache, WeirProgress *progress)
{
  g_hash_table_foreach (cache->items, follow_progress, progress);
}
