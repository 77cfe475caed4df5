#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A gap is a stretch of bytes that a file lacks. A set of gaps is a sorted GArray in which no
 * two touch. NULL stands for an empty set. */
typedef struct
{
  gint64 start;
  gint64 end; /* The end is one past the last byte. */
} WeirGap;

/* Adds @gap, which may be empty and must not overlap any gap in the set. */
void weir_gaps_add (GArray **gaps, WeirGap gap);
void weir_gaps_remove (GArray *gaps, WeirGap range);

/* Returns the first bytes of the set that lie in @range, or zeros. */
WeirGap weir_gaps_find (const GArray *gaps, WeirGap range);
gint64 weir_gaps_count_bytes (const GArray *gaps);

/* Returns a bit for each 64th of a file of @length bytes whose middle is in @gap. */
guint64 weir_gap_get_map (WeirGap gap, gint64 length);

G_END_DECLS
