#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A range is a stretch of a part file that Weir wrote. Each range has a CRC, which shows later
 * whether its bytes are still there.
 *
 * A set of ranges is a sorted GArray in which no two overlap. NULL stands for an empty set. */

/* The first range is never longer than this, so a short read shows whether a part file is
 * Weir's. */
#define WEIR_HEAD_RANGE_SIZE 512

/* These letters are stored in queues. */
typedef enum
{
  WEIR_RANGE_WRITTEN = 'w', /* The bytes survive a kill. */
  WEIR_RANGE_FLUSHED = 'f', /* The bytes survive a power cut. */
} WeirRangeKind;

typedef struct
{
  gint64 start;
  gint64 end; /* The end is one past the last byte. */
  guint32 crc;
  WeirRangeKind kind;
} WeirRange;

/* Adds @range, which must not overlap any other, and joins it to neighbours of the same kind. */
void weir_ranges_add (GArray **ranges, WeirRange range);

/* Adds @data as written at @offset. */
void weir_ranges_add_data (GArray **ranges, gint64 offset, const guint8 *data, gsize size);

void weir_ranges_mark_flushed (GArray **ranges);
void weir_ranges_drop_unflushed (GArray **ranges);

/* Returns the bytes that follow the start of the file without a gap, as one range. */
WeirRange weir_ranges_get_prefix (const GArray *ranges);

/* Returns the first bytes at or after @from that are not there. The last gap ends at G_MAXINT64. */
WeirRange weir_ranges_find_gap (const GArray *ranges, gint64 from);
gint64 weir_ranges_count_bytes (const GArray *ranges);

/* These two functions convert to and from the stored form, such as "f0-512:8a9136aa
 * w512-900:00c0ffee". Both turn NULL into NULL. */
char *weir_ranges_to_string (const GArray *ranges);
GArray *weir_ranges_parse (const char *text);

G_END_DECLS
