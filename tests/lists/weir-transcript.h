#pragma once

#include "weir-list-formats.h"

G_BEGIN_DECLS

/* What reading @import gives, as text: "LINE URL" for each entry, with its details after tabs,
 * then "LINE skipped: REASON: EXCERPT" for each note, then any error. */
char *weir_transcript_read (const WeirImport *import);
/* Only the URLs, one to a line, then "refused" for each such note, then any error. */
char *weir_transcript_read_urls (const WeirImport *import);
/* The path of a file with these contents, which lasts until the next call. */
const char *weir_transcript_write (const void *contents, gssize length);

#define assert_urls(expected, ...)                                                                 \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *urls_read = weir_transcript_read_urls (&(WeirImport){ __VA_ARGS__ });         \
    g_assert_cmpstr (urls_read, ==, expected);                                                     \
  }                                                                                                \
  G_STMT_END

void weir_transcript_assert_holds (const WeirImport *import, const char *part);
#define assert_holds(part, ...) weir_transcript_assert_holds (&(WeirImport){ __VA_ARGS__ }, part)

#define WEIR_COLUMNS(...) ((const char *const[]){ __VA_ARGS__, NULL })

G_END_DECLS
