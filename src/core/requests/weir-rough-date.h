#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirRoughDate is the minute or the day that a listing shows beside a file, in a time zone that
 * the listing does not name. A source passes it on as the entry's tag, in place of an ETag. */
typedef struct
{
  gint64 start;     /* The minute or the day begins at this time in seconds, if the zone is UTC. */
  gint64 span;      /* It lasts this many seconds. With 0 there is no date. */
  gboolean is_past; /* The listing itself shows that the server's clock has left it behind. */
} WeirRoughDate;

#define WEIR_ROUGH_MINUTE 60
#define WEIR_ROUGH_DAY 86400
/* When summer time ends, a minute comes again up to this many seconds later. */
#define WEIR_LONGEST_CLOCK_CHANGE 7200

/* Reads the date in @text, which must have exactly one. A date without a year gets the year that
 * puts it nearest to the time @now. */
WeirRoughDate weir_rough_date_parse (const char *text, gint64 now);

/* Returns NULL if @date is none. */
char *weir_rough_date_dup_tag (WeirRoughDate date);
/* Returns no date if the nullable @tag is an ETag. */
WeirRoughDate weir_rough_date_from_tag (const char *tag);
/* Returns the nullable @tag, or NULL if it holds a rough date. */
const char *weir_tag_get_etag (const char *tag);

G_END_DECLS
