#include "weir-spans.h"

#include <stdlib.h>

GArray *
weir_spans_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (WeirSpan));
}

void
weir_spans_add (GArray *spans, guint id, guint tag)
{
  WeirSpan *last = spans->len > 0 ? &g_array_index (spans, WeirSpan, spans->len - 1) : NULL;
  WeirSpan span = { .first = id, .count = 1, .tag = tag };

  if (last != NULL && last->tag == tag && last->first + last->count == id)
    last->count++;
  else
    g_array_append_val (spans, span);
}

static int
compare_spans (const void *a, const void *b)
{
  const WeirSpan *first = a;
  const WeirSpan *second = b;

  /* Spans that overlap are equal, which makes this the search for an id as well. */
  return (first->first >= second->first + second->count) -
         (second->first >= first->first + first->count);
}

gboolean
weir_spans_contain (GArray *spans, guint id)
{
  WeirSpan wanted = { .first = id, .count = 1 };

  return spans == NULL || (spans->len > 0 && bsearch (&wanted, spans->data, spans->len,
                                                      sizeof (WeirSpan), compare_spans) != NULL);
}

void
weir_spans_sort (GArray *spans)
{
  g_array_sort (spans, compare_spans);
}
