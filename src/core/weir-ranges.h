#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The ranges of a part file that Weir wrote, each with a CRC that shows later whether it is still
 * there. They are kept in a GArray, in order and apart. NULL stands for none. */

/* The first range is never longer than this, so a glance tells whose part file it is. */
#define WEIR_HEAD_RANGE_SIZE 512

/* These letters are stored in queues. */
typedef enum
{
  WEIR_RANGE_WRITTEN = 'w', /* It survives a kill. */
  WEIR_RANGE_FLUSHED = 'f', /* It survives a power cut. */
} WeirRangeKind;

typedef struct
{
  gint64 start;
  gint64 end; /* One past the last byte. */
  guint32 crc;
  WeirRangeKind kind;
} WeirRange;

/* Joins @range to its neighbours if they are of the same kind. It must overlap none. */
void weir_ranges_add (GArray **ranges, WeirRange range);

/* Adds @data as written at @offset. */
void weir_ranges_add_data (GArray **ranges, gint64 offset, const guint8 *data, gsize size);

void weir_ranges_mark_flushed (GArray **ranges);
void weir_ranges_drop_unflushed (GArray **ranges);

/* What is there without a gap from the start of the file, as one range. */
WeirRange weir_ranges_get_prefix (const GArray *ranges);

/* The first bytes at or after @from that are not there. The last gap ends at G_MAXINT64. */
WeirRange weir_ranges_find_gap (const GArray *ranges, gint64 from);
gint64 weir_ranges_count_bytes (const GArray *ranges);

/* The stored form, such as "f0-512:8a9136aa w512-900:00c0ffee". Both take and give NULL. */
char *weir_ranges_to_string (const GArray *ranges);
GArray *weir_ranges_parse (const char *text);

G_END_DECLS
