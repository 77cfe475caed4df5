#include "weir-ranges.h"

#include <inttypes.h>
#include <string.h>

#include "weir-crc.h"

static WeirRange
join (WeirRange first, WeirRange second)
{
  first.crc = weir_crc32c_combine (first.crc, second.crc, second.end - second.start);
  first.end = second.end;
  return first;
}

static void
join_with_next (GArray *ranges, guint place)
{
  WeirRange *first = &g_array_index (ranges, WeirRange, place);

  if (place + 1 < ranges->len && first->end == first[1].start && first->kind == first[1].kind &&
      first->end != WEIR_HEAD_RANGE_SIZE)
    {
      *first = join (*first, first[1]);
      g_array_remove_index (ranges, place + 1);
    }
}

void
weir_ranges_add (GArray **ranges, WeirRange range)
{
  guint place;

  if (*ranges == NULL)
    *ranges = g_array_new (FALSE, FALSE, sizeof (WeirRange));

  place = (*ranges)->len;
  while (place > 0 && g_array_index (*ranges, WeirRange, place - 1).start > range.start)
    place--;

  g_array_insert_val (*ranges, place, range);
  join_with_next (*ranges, place);
  if (place > 0)
    join_with_next (*ranges, place - 1);
}

void
weir_ranges_add_data (GArray **ranges, gint64 offset, const guint8 *data, gsize size)
{
  while (size > 0)
    {
      gsize count = size;

      if (offset < WEIR_HEAD_RANGE_SIZE)
        count = MIN (size, (gsize) (WEIR_HEAD_RANGE_SIZE - offset));
      weir_ranges_add (ranges, (WeirRange){ .start = offset,
                                            .end = offset + count,
                                            .crc = weir_crc32c (0, data, count),
                                            .kind = WEIR_RANGE_WRITTEN });
      offset += count;
      data += count;
      size -= count;
    }
}

static void
settle_written (GArray **ranges, gboolean flushed)
{
  g_autoptr (GArray) old = g_steal_pointer (ranges);

  for (guint i = 0; old != NULL && i < old->len; i++)
    {
      WeirRange range = g_array_index (old, WeirRange, i);

      if (range.kind == WEIR_RANGE_WRITTEN && flushed)
        range.kind = WEIR_RANGE_FLUSHED;
      if (range.kind != WEIR_RANGE_WRITTEN)
        weir_ranges_add (ranges, range);
    }
}

void
weir_ranges_mark_flushed (GArray **ranges)
{
  settle_written (ranges, TRUE);
}

void
weir_ranges_drop_unflushed (GArray **ranges)
{
  settle_written (ranges, FALSE);
}

WeirRange
weir_ranges_get_prefix (const GArray *ranges)
{
  WeirRange prefix = { 0 };

  for (guint i = 0; ranges != NULL && i < ranges->len; i++)
    if (g_array_index (ranges, WeirRange, i).start == prefix.end)
      prefix = join (prefix, g_array_index (ranges, WeirRange, i));
  return prefix;
}

WeirRange
weir_ranges_find_gap (const GArray *ranges, gint64 from)
{
  WeirRange gap = { .start = from, .end = G_MAXINT64 };

  for (guint i = 0; ranges != NULL && i < ranges->len && gap.end == G_MAXINT64; i++)
    {
      const WeirRange *range = &g_array_index (ranges, WeirRange, i);

      if (range->start > gap.start)
        gap.end = range->start;
      else
        gap.start = MAX (gap.start, range->end);
    }
  return gap;
}

gint64
weir_ranges_count_bytes (const GArray *ranges)
{
  gint64 count = 0;

  for (guint i = 0; ranges != NULL && i < ranges->len; i++)
    count += g_array_index (ranges, WeirRange, i).end - g_array_index (ranges, WeirRange, i).start;
  return count;
}

char *
weir_ranges_to_string (const GArray *ranges)
{
  GString *text;

  if (ranges == NULL)
    return NULL;

  text = g_string_new (NULL);
  for (guint i = 0; i < ranges->len; i++)
    {
      const WeirRange *range = &g_array_index (ranges, WeirRange, i);
      char word[64];

      g_snprintf (word, sizeof word, " %c%" PRId64 "-%" PRId64 ":%08x", range->kind, range->start,
                  range->end, range->crc);
      g_string_append (text, word + (i == 0));
    }
  return g_string_free (text, FALSE);
}

GArray *
weir_ranges_parse (const char *text)
{
  GArray *ranges = NULL;
  gint64 reached = 0;

  while (text != NULL && *text != '\0' && strchr ("wf", *text) != NULL)
    {
      WeirRange range = { .kind = (WeirRangeKind) *text };
      char *rest;

      range.start = g_ascii_strtoll (text + 1, &rest, 10);
      range.end = *rest == '-' ? g_ascii_strtoll (rest + 1, &rest, 10) : 0;
      if (*rest != ':' || range.start < reached || range.end <= range.start)
        break;
      range.crc = (guint32) g_ascii_strtoull (rest + 1, &rest, 16);
      weir_ranges_add (&ranges, range);
      reached = range.end;
      text = rest + (*rest == ' ');
    }
  return ranges;
}
