#include "weir-row-set.h"

#include "weir-spans.h"

/* A full block of this many IDs is handled in one step, so that a million consecutive rows do
 * not take a million steps. */
#define BLOCK 1024

GtkBitset *
weir_row_set_from_spans (GArray *spans)
{
  GtkBitset *set = gtk_bitset_new_empty ();

  for (guint i = 0; i < spans->len; i++)
    {
      const WeirSpan *span = &g_array_index (spans, WeirSpan, i);

      /* Single rows are common in a search, and a range costs far more. */
      if (span->count == 1)
        gtk_bitset_add (set, span->first);
      else
        gtk_bitset_add_range (set, span->first, span->count);
    }
  return set;
}

GArray *
weir_row_set_to_spans (const GtkBitset *set)
{
  GArray *spans = weir_spans_new ();
  GtkBitsetIter iter;
  guint id;

  for (gboolean more = gtk_bitset_iter_init_first (&iter, set, &id); more;
       more = gtk_bitset_iter_next (&iter, &id))
    {
      weir_spans_add (spans, id, 0);
      if (id % BLOCK == 0 && gtk_bitset_get_size_in_range (set, id, id + BLOCK - 1) == BLOCK)
        {
          g_array_index (spans, WeirSpan, spans->len - 1).count += BLOCK - 1;
          gtk_bitset_iter_init_at (&iter, set, id + BLOCK - 1, NULL);
        }
    }
  return spans;
}

guint
weir_row_set_rank (const GtkBitset *set, guint id)
{
  return id > 0 ? gtk_bitset_get_size_in_range (set, 0, id - 1) : 0;
}

GtkBitset *
weir_row_set_slice (const GtkBitset *set, guint first, guint last)
{
  GtkBitset *slice = gtk_bitset_new_range (first, last - first + 1);

  gtk_bitset_intersect (slice, set);
  return slice;
}

GtkBitset *
weir_row_set_head (const GtkBitset *set, guint count)
{
  if (count >= gtk_bitset_get_size (set))
    return gtk_bitset_copy (set);
  if (count == 0)
    return gtk_bitset_new_empty ();
  return weir_row_set_slice (set, gtk_bitset_get_minimum (set),
                             gtk_bitset_get_nth (set, count - 1));
}

gboolean
weir_row_set_overlaps (const GtkBitset *set, const GtkBitset *other)
{
  g_autoptr (GtkBitset) common = gtk_bitset_copy (set);

  gtk_bitset_intersect (common, other);
  return !gtk_bitset_is_empty (common);
}
