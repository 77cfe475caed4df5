#pragma once

#include <gio/gio.h>

#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* Servers often answer 200 with something other than the file, such as a sign-in form or an
 * error message.
 *
 * The content check decides whether a reply is the file, before anything is written. It compares
 * the start of the body with what the file's name and the headers promise. It also decides
 * whether a compressed body should be unpacked. */

/* The check looks at no more than this many bytes of a body. */
#define WEIR_CONTENT_SAMPLE (30 * 1024)

typedef struct
{
  const char *url;             /* (unowned) */
  const char *asked_name;      /* (unowned) The list or the URL gave this name. */
  const char *earlier_name;    /* (unowned) (nullable) An earlier reply gave this name. */
  gboolean known_as_data;      /* An earlier reply was not a web page. */
  gboolean has_listed_size;    /* The reply is exactly as long as the list or the source says. */
  const WeirReplyFacts *reply; /* (unowned) */
  const char *reply_name;      /* (unowned) This reply would give the file this name. */

  const guint8 *start; /* (unowned) */
  gsize size;
  gboolean whole; /* The start is the whole body. */

  gboolean keep_anyway;
  gboolean other_reading; /* Unpack what would be kept packed, and the reverse. */
} WeirContentClues;

typedef struct
{
  /* The error is NULL if the reply is the file. keep_anyway suppresses WEIR_ERROR_WRONG_CONTENT,
   * the WEIR_ERROR_LOGIN for a sign-in page, and the WEIR_ERROR_TEMPORARY for an empty file. */
  GError *error;      /* (owned) (nullable) */
  gboolean undecided; /* More of the body is needed, and nothing else here is set. */
  gboolean is_page;
  gboolean placeholder;
  gboolean packed; /* The body is labelled as compressed, and looks compressed. */
  gboolean unpack;
  gboolean packing_in_doubt; /* The body is kept packed only for want of evidence. */
  GZlibCompressorFormat packing;
} WeirContent;

/* Returns whether a quick look shows that weir_content_check() would find nothing. This call
 * never blocks. */
gboolean weir_content_is_plain (const WeirContentClues *clues);

WeirContent weir_content_check (const WeirContentClues *clues);

G_END_DECLS
