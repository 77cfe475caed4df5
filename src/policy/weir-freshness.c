#include "config.h"

#include "weir-freshness.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-file-name.h"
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

  if (file->flags & WEIR_FILE_DOUBTED)
    return WEIR_FRESHNESS_ASK;
  if (now->tag != NULL && before->tag != NULL)
    return g_str_equal (now->tag, before->tag) && now->size == before->size
               ? WEIR_FRESHNESS_UNCHANGED
               : WEIR_FRESHNESS_CHANGED;
  if (now->tag != NULL && file->saved.validator != NULL && file->saved.validator[0] == '"')
    return g_str_equal (now->tag, file->saved.validator) ? WEIR_FRESHNESS_UNCHANGED
                                                         : WEIR_FRESHNESS_ASK;
  if (is_exact && before->time != 0)
    return now->time == before->time && now->size == before->size ? WEIR_FRESHNESS_UNCHANGED
                                                                  : WEIR_FRESHNESS_CHANGED;
  return is_exact && now->time == file->saved.time && now->size == file->saved.size
             ? WEIR_FRESHNESS_UNCHANGED
             : WEIR_FRESHNESS_ASK;
}

gboolean
weir_freshness_is_listed_version (const WeirExpected *listed, const char *validator, gint64 time)
{
  if (listed->tag != NULL)
    return g_strcmp0 (listed->tag, validator) == 0;
  return listed->time == 0 || listed->time == time;
}

gboolean
weir_freshness_is_in_doubt (const WeirExpected *listed,
                            const WeirReplyFacts *reply,
                            gboolean brought_nothing_new)
{
  /* A file that is fetched in the second of its last change may change again under the same time.
   */
  gboolean is_racy =
      listed->tag == NULL && listed->time != 0 && reply->now != 0 && listed->time >= reply->now - 1;

  return listed->checksum == NULL &&
         (is_racy || (brought_nothing_new &&
                      !weir_freshness_is_listed_version (listed, reply->validator, reply->time)));
}

/* Each mirror makes up its own ETags, so another mirror's ETag says nothing about the file. */
static gboolean
is_at_other_mirror (const WeirFile *file, const WeirReplyFacts *reply)
{
  const char *before = file->last.final_url != NULL ? file->last.final_url : "";
  g_autofree char *asked =
      reply->final_url != NULL ? weir_file_name_dup_url_path (file->links.url) : NULL;
  g_autofree char *reached = asked != NULL ? weir_file_name_dup_url_path (reply->final_url) : NULL;
  gsize length = strcspn (before, "?");

  return reached != NULL &&
         g_str_equal (weir_file_name_get_base (asked), weir_file_name_get_base (reached)) &&
         (strcspn (reply->final_url, "?") != length ||
          strncmp (before, reply->final_url, length) != 0);
}

gboolean
weir_freshness_is_unchanged (const WeirFile *file, const WeirReplyFacts *reply)
{
  if (reply->length < 0)
    return reply->is_unchanged;
  return reply->length == file->saved.size &&
         (reply->is_unchanged || reply->length == 0 ||
          (reply->time == file->saved.time && is_at_other_mirror (file, reply)));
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
