#pragma once

#include "weir-file.h"
#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* These rules decide whether a saved file is still the same as the file on the server. */
typedef enum
{
  WEIR_FRESHNESS_UNCHANGED,
  WEIR_FRESHNESS_CHANGED,
  WEIR_FRESHNESS_ASK,  /* Only the server can tell. */
  WEIR_FRESHNESS_READ, /* The saved file must be read and compared with the new checksum. */
} WeirFreshness;

/* Compares what was expected of @file when it was saved with what is listed @now. */
WeirFreshness weir_freshness_decide (const WeirFile *file, const WeirExpected *now);

/* Returns whether a version with this nullable @validator and this @time is shown to be the one
 * that the source lists. A cache may serve an older one. */
gboolean
weir_freshness_is_listed_version (const WeirExpected *listed, const char *validator, gint64 time);

/* Returns whether an update must ask the server about a file that @reply has just brought, whatever
 * its source then lists. @brought_nothing_new says that a change was listed, but the old bytes
 * came. */
gboolean weir_freshness_is_in_doubt (const WeirExpected *listed,
                                     const WeirReplyFacts *reply,
                                     gboolean brought_nothing_new);

/* An entry with a rough date spares a request once it is confirmed: a reply has shown that the date
 * is that of the saved version, and that its minute or day was over, so that any later change must
 * show in the entry. These two functions return the value for WeirSaved.entry after @reply has
 * brought @file, or has shown that it is unchanged. */
gint64 weir_freshness_confirm_download (const WeirFile *file, const WeirReplyFacts *reply);
gint64 weir_freshness_confirm_saved (const WeirFile *file, const WeirReplyFacts *reply);

/* Returns whether @reply, to a metadata request, shows that the server has the saved version. */
gboolean weir_freshness_is_unchanged (const WeirFile *file, const WeirReplyFacts *reply);

/* Returns an error if a reply of @length bytes breaks what was promised of @file, and otherwise
 * NULL. @length is -1 if it is not known. */
GError *weir_freshness_check_size (const WeirFile *file, gint64 length);

/* Returns whether @reply, to a request for a piece, shows that the file was written to while it
 * was being fetched. The first reply, @seconds ago, gave it the date @time and @length bytes. */
gboolean weir_freshness_shows_rewriting (const WeirReplyFacts *reply,
                                         gint64 time,
                                         gint64 length,
                                         gint64 seconds);

G_END_DECLS
