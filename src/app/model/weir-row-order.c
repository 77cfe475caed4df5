#include "weir-row-order.h"

#define WORD_BITS 64

guint
weir_row_order_get_id (const WeirOrder *order, guint rank)
{
  return order != NULL && rank < order->length ? order->ids[rank] : rank;
}

guint
weir_row_order_get_rank (const WeirOrder *order, guint id)
{
  return order != NULL && id < order->length ? order->ranks[id] : id;
}

/* Adding to a GtkBitset is far faster in ascending order, so the mapped members are first
 * collected in a plain array of bits. */
static GtkBitset *
map_members (const guint *table, guint length, const GtkBitset *set)
{
  g_autofree guint64 *words = g_new0 (guint64, length / WORD_BITS + 1);
  GtkBitset *image = gtk_bitset_new_empty ();
  GtkBitsetIter iter;
  guint member;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, set, &member); more && member < length;
       more = gtk_bitset_iter_next (&iter, &member))
    words[table[member] / WORD_BITS] |= (guint64) 1 << table[member] % WORD_BITS;
  for (guint i = 0; i <= length / WORD_BITS; i++)
    for (guint64 word = words[i]; word != 0; word &= word - 1)
      gtk_bitset_add (image, i * WORD_BITS + __builtin_ctzll (word));
  return image;
}

/* If @set has most of the rows, it is quicker to map the few rows that it lacks. */
static GtkBitset *
map_set (const guint *table, guint length, const GtkBitset *set)
{
  gboolean has_most = gtk_bitset_get_size_in_range (set, 0, length - 1) > length / 2;
  g_autoptr (GtkBitset) base = gtk_bitset_new_range (0, has_most ? length : 0);
  g_autoptr (GtkBitset) rest = gtk_bitset_copy (set);
  GtkBitset *image;

  gtk_bitset_difference (rest, base);
  image = map_members (table, length, rest);
  gtk_bitset_difference (image, base);
  gtk_bitset_remove_range (rest, 0, length);
  gtk_bitset_union (image, rest);
  return image;
}

GtkBitset *
weir_row_order_dup_ids (const WeirOrder *order, const GtkBitset *ranks)
{
  return order != NULL ? map_set (order->ids, order->length, ranks) : gtk_bitset_copy (ranks);
}

GtkBitset *
weir_row_order_dup_ranks (const WeirOrder *order, const GtkBitset *ids)
{
  return order != NULL ? map_set (order->ranks, order->length, ids) : gtk_bitset_copy (ids);
}

GArray *
weir_row_order_list_ids (const WeirOrder *order, const GtkBitset *ranks)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));
  GtkBitsetIter iter;
  guint rank;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, ranks, &rank); more;
       more = gtk_bitset_iter_next (&iter, &rank))
    {
      guint id = weir_row_order_get_id (order, rank);

      g_array_append_val (ids, id);
    }
  return ids;
}
