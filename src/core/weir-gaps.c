#include "weir-gaps.h"

#define N_CELLS 64

static void
join_with_next (GArray *gaps, guint place)
{
  WeirGap *gap = &g_array_index (gaps, WeirGap, place);

  if (place + 1 < gaps->len && gap->end == gap[1].start)
    {
      gap->end = gap[1].end;
      g_array_remove_index (gaps, place + 1);
    }
}

void
weir_gaps_add (GArray **gaps, WeirGap gap)
{
  guint place = 0;

  if (gap.start >= gap.end)
    return;
  if (*gaps == NULL)
    *gaps = g_array_new (FALSE, FALSE, sizeof (WeirGap));

  while (place < (*gaps)->len && g_array_index (*gaps, WeirGap, place).start < gap.start)
    place++;
  g_array_insert_val (*gaps, place, gap);
  join_with_next (*gaps, place);
  if (place > 0)
    join_with_next (*gaps, place - 1);
}

void
weir_gaps_remove (GArray *gaps, WeirGap range)
{
  for (guint i = gaps != NULL && range.start < range.end ? gaps->len : 0; i > 0; i--)
    {
      WeirGap gap = g_array_index (gaps, WeirGap, i - 1);

      if (gap.start >= range.end || gap.end <= range.start)
        continue;
      g_array_remove_index (gaps, i - 1);
      weir_gaps_add (&gaps, (WeirGap){ gap.start, range.start });
      weir_gaps_add (&gaps, (WeirGap){ range.end, gap.end });
    }
}

WeirGap
weir_gaps_find (const GArray *gaps, WeirGap range)
{
  for (guint i = 0; gaps != NULL && i < gaps->len; i++)
    {
      WeirGap gap = g_array_index (gaps, WeirGap, i);

      if (gap.end > range.start && gap.start < range.end)
        return (WeirGap){ MAX (gap.start, range.start), MIN (gap.end, range.end) };
    }
  return (WeirGap){ 0 };
}

gint64
weir_gaps_count_bytes (const GArray *gaps)
{
  gint64 count = 0;

  for (guint i = 0; gaps != NULL && i < gaps->len; i++)
    count += g_array_index (gaps, WeirGap, i).end - g_array_index (gaps, WeirGap, i).start;
  return count;
}

guint64
weir_gap_get_map (WeirGap gap, gint64 length)
{
  guint64 map = 0;

  for (guint cell = 0; cell < N_CELLS; cell++)
    {
      double middle = (cell + 0.5) * (double) length / N_CELLS;

      map |= (guint64) (middle >= (double) gap.start && middle < (double) gap.end) << cell;
    }
  return map;
}
