#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What the header of a column, or the key of a JSON member, says of its values. */

typedef enum
{
  WEIR_HEADING_OTHER,
  WEIR_HEADING_URL,
  WEIR_HEADING_PATH,
  WEIR_HEADING_UNKNOWN_CHECKSUM, /* Weir does not take checksums of this algorithm from lists. */

  /* The roles from here on are details, which describe the link that stands beside them. */
  WEIR_HEADING_NAME,
  WEIR_HEADING_FOLDER,
  WEIR_HEADING_CHECKSUM,
  WEIR_HEADING_SIZE,
  WEIR_N_HEADING_ROLES,
  WEIR_HEADING_FIRST_DETAIL = WEIR_HEADING_NAME,
} WeirHeadingRole;

typedef struct
{
  WeirHeadingRole role;
  gboolean certain; /* "file name" and "md5" are; "name" and "hash" could be something else. */
  guint subject;    /* A hash of the other words, as "fastq" in "fastq_md5"; 0 if there are none. */
  gint64 unit;      /* The bytes in one unit of a size; 0 if the heading names no unit. */
} WeirHeading;

WeirHeading weir_heading_parse (const char *text);
/* Letter case and outer spaces do not count. */
gboolean weir_heading_equal (const char *a, const char *b);
/* The index of the heading with @role that best describes the URLs under @url, or -1. */
int weir_heading_find (const GArray *headings, WeirHeadingRole role, WeirHeading url);
/* Whether leaving it unused is worth a word. */
gboolean weir_heading_is_worth_mention (WeirHeading heading);
/* @value, if under @heading it is the name of a file; else NULL. */
const char *weir_heading_filter_name (WeirHeading heading, const char *value);

G_END_DECLS
