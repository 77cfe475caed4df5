#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A heading is the header of a column, or the key of a JSON member. Its role says what kind of
 * values stand under it. */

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
  /* The role is certain for "file name" and "md5", but not for "name" and "hash". */
  gboolean certain;
  /* This is a hash of the other words, such as "fastq" in "fastq_md5", or 0 if there are none. */
  guint subject;
  gint64 unit; /* One unit of a size has this many bytes. It is 0 if the heading names no unit. */
} WeirHeading;

WeirHeading weir_heading_parse (const char *text);
/* Compares two headings, and ignores letter case and outer spaces. */
gboolean weir_heading_equal (const char *a, const char *b);
/* Returns the index of the heading with @role that best describes the URLs under @url, or -1. */
int weir_heading_find (const GArray *headings, WeirHeadingRole role, WeirHeading url);
/* Returns whether the user should be told if the values under @heading are not used. */
gboolean weir_heading_is_worth_mention (WeirHeading heading);
/* Returns @value if it can be the name of a file under @heading, or else NULL. */
const char *weir_heading_filter_name (WeirHeading heading, const char *value);

G_END_DECLS
