#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Bytes that a file lacks. A set of them is a GArray, in order and apart; NULL stands for none. */
typedef struct
{
  gint64 start;
  gint64 end; /* One past the last byte. */
} WeirGap;

/* @gap may be empty, and must overlap none. */
void weir_gaps_add (GArray **gaps, WeirGap gap);
void weir_gaps_remove (GArray *gaps, WeirGap range);

/* The first bytes of the set that lie in @range, or zeros. */
WeirGap weir_gaps_find (const GArray *gaps, WeirGap range);
gint64 weir_gaps_count_bytes (const GArray *gaps);

/* A bit for each 64th of a file of @length bytes whose middle is in @gap. */
guint64 weir_gap_get_map (WeirGap gap, gint64 length);

G_END_DECLS
