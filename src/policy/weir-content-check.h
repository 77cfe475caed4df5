#pragma once

#include <gio/gio.h>

#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* Is this the file? One decision from everything that is known, before anything is written. */

/* The most of a body that it looks at. */
#define WEIR_CONTENT_SAMPLE (30 * 1024)

typedef struct
{
  const char *url;
  const char *asked_name;   /* From the list or the URL. */
  const char *earlier_name; /* From an earlier reply; nullable. */
  gboolean known_as_data;   /* An earlier reply was no web page. */
  const WeirReplyFacts *reply;
  const char *reply_name; /* What this reply would have the file called. */

  const guint8 *start;
  gsize size;
  gboolean whole; /* That is all of the body. */

  gboolean keep_anyway;
  gboolean other_reading; /* Unpack what would be kept packed, and the reverse. */
} WeirContentClues;

typedef struct
{
  /* NULL if it is the file. WEIR_ERROR_WRONG_CONTENT, or WEIR_ERROR_TEMPORARY for an empty one,
   * is overridden by keep_anyway. The caller owns it. */
  GError *error;
  gboolean undecided; /* More of the body is needed, and nothing else here is set. */
  gboolean is_page;
  gboolean placeholder;
  gboolean packed; /* It is labelled as compressed, and looks it. */
  gboolean unpack;
  gboolean packing_in_doubt; /* It is kept packed only for want of evidence. */
  GZlibCompressorFormat packing;
} WeirContent;

/* Whether a glance shows that weir_content_check() would find nothing. This one never blocks. */
gboolean weir_content_is_plain (const WeirContentClues *clues);

WeirContent weir_content_check (const WeirContentClues *clues);

G_END_DECLS
