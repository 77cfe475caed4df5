#include "config.h"

#include "weir-freshness.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-text.h"

/* Dates are in whole seconds. */
#define DATE_SLACK 2

/* A different ETag alone shows nothing, since replicas differ in those, and a web page may only
 * say that the link is spent. Any other version may have been written over what the first
 * connection reads. */
gboolean
weir_freshness_shows_rewriting (const WeirReplyFacts *reply,
                                gint64 time,
                                gint64 length,
                                gint64 seconds)
{
  if (reply->failure != NULL || reply->is_unchanged || reply->time < 0 ||
      (reply->content_type != NULL && g_str_has_prefix (reply->content_type, "text/html")))
    return FALSE;
  return reply->time != time || (reply->length >= 0 && reply->length != length) ||
         ABS (reply->now - reply->time) <= seconds + DATE_SLACK;
}

WeirFreshness
weir_freshness_decide (const WeirFile *file, const WeirExpected *now)
{
  const WeirExpected *before = &file->expected;
  const char *matched = file->saved.checksum;
  gboolean is_exact = !now->size_is_rough && now->time != 0;

  if (now->checksum != NULL && matched != NULL &&
      weir_checksum_get_name (now->checksum) == weir_checksum_get_name (matched))
    return g_str_equal (now->checksum, matched) ? WEIR_FRESHNESS_UNCHANGED : WEIR_FRESHNESS_CHANGED;
  if (now->checksum != NULL)
    return WEIR_FRESHNESS_READ;

  if (is_exact && before->time != 0)
    return now->time == before->time && now->size == before->size ? WEIR_FRESHNESS_UNCHANGED
                                                                  : WEIR_FRESHNESS_CHANGED;
  return is_exact && now->time == file->saved.time && now->size == file->saved.size
             ? WEIR_FRESHNESS_UNCHANGED
             : WEIR_FRESHNESS_ASK;
}

/* The size is not checked if there is a checksum, because a list's sizes are more often wrong. */
GError *
weir_freshness_check_size (const WeirFile *file, gint64 length)
{
  const WeirExpected *expected = &file->expected;
  g_autofree char *promised = NULL;
  g_autofree char *found = NULL;

  if (expected->size == 0 || expected->size_is_rough || expected->checksum != NULL || length < 0 ||
      length == expected->size || (file->flags & (WEIR_FILE_MEASURED | WEIR_FILE_KEEP_ANYWAY)))
    return NULL;

  promised = weir_text_count (expected->size);
  found = weir_text_count (length);
  return g_error_new (WEIR_ERROR, WEIR_ERROR_WRONG_CONTENT,
                      _ ("its size in bytes is %s, but was listed as %s"), found, promised);
}
