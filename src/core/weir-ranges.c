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

void
weir_ranges_add (GArray **ranges, WeirRange range)
{
  WeirRange *before;
  guint place;

  if (*ranges == NULL)
    *ranges = g_array_new (FALSE, FALSE, sizeof (WeirRange));

  place = (*ranges)->len;
  while (place > 0 && g_array_index (*ranges, WeirRange, place - 1).start > range.start)
    place--;

  before = place > 0 ? &g_array_index (*ranges, WeirRange, place - 1) : NULL;
  if (before != NULL && before->end == range.start && before->kind == range.kind &&
      range.start != WEIR_HEAD_RANGE_SIZE)
    *before = join (*before, range);
  else
    g_array_insert_val (*ranges, place, range);
}

void
weir_ranges_add_data (GArray **ranges, gint64 offset, const guint8 *data, gsize size)
{
  while (size > 0)
    {
      gsize count = size;

      if (offset < WEIR_HEAD_RANGE_SIZE)
        count = MIN (size, (gsize) (WEIR_HEAD_RANGE_SIZE - offset));
      weir_ranges_add (ranges, (WeirRange){ offset, offset + count, weir_crc32c (0, data, count),
                                            WEIR_RANGE_WRITTEN });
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

  while (text != NULL && *text != '\0' && strchr ("wfi", *text) != NULL)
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
