#include "config.h"

#include "weir-freshness.h"

#include <glib/gi18n-lib.h>

#include "weir-checksum.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-rough-date.h"
#include "weir-text.h"
#include "weir-url.h"

/* Dates are in whole seconds. */
#define DATE_SLACK 2

/* Every time zone is a number of quarter hours from UTC, within these bounds. */
#define HOUR G_GINT64_CONSTANT (3600)
#define ZONE_STEP (HOUR / 4)
#define WESTERNMOST (-12 * HOUR)
#define EASTERNMOST (14 * HOUR)

/* The hash is never 0, and is small enough for any reader of JSON. */
static gint64
hash_entry (const WeirExpected *listed)
{
  WeirRoughDate date = weir_rough_date_from_tag (listed->tag);
  char text[80];

  g_snprintf (text, sizeof text, "%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
              date.start, date.span, listed->size);
  return (gint64) (weir_url_hash (text) >> 11 | 1);
}

/* Returns whether a server in some time zone would show @time as @date. */
static gboolean
is_shown_as (gint64 time, WeirRoughDate date)
{
  gint64 zone = date.start - (time - time % WEIR_ROUGH_MINUTE);

  if (date.span == WEIR_ROUGH_DAY)
    return zone > WESTERNMOST - WEIR_ROUGH_DAY && zone <= EASTERNMOST;
  return zone % ZONE_STEP == 0 && zone >= WESTERNMOST && zone <= EASTERNMOST;
}

/* Returns how many seconds after @time a change may still be shown as @date. A zone that agrees
 * with UTC puts its clocks back only in the Azores, which repeat the first hour of a day. */
static gint64
get_margin (gint64 time, WeirRoughDate date)
{
  gboolean may_repeat =
      date.start != time - time % WEIR_ROUGH_MINUTE || time % WEIR_ROUGH_DAY < HOUR;

  return date.span + DATE_SLACK + (may_repeat ? WEIR_LONGEST_CLOCK_CHANGE : 0);
}

/* The version has the date @time, and Weir has known it for @known_for seconds. Without the
 * server's clock, Weir's own may be far ahead, and is no evidence alone. */
static gint64
confirm (const WeirExpected *listed, const WeirReplyFacts *reply, gint64 time, gint64 known_for)
{
  WeirRoughDate date = weir_rough_date_from_tag (listed->tag);
  gint64 margin = get_margin (time, date);

  if (date.span == 0 || time <= 0 || reply->final_url != NULL || !is_shown_as (time, date) ||
      (listed->size > 0 && !listed->size_is_rough && reply->length >= 0 &&
       reply->length != listed->size))
    return 0;
  return reply->now - time >= margin && (reply->has_clock || date.is_past || known_for >= margin)
             ? hash_entry (listed)
             : 0;
}

gint64
weir_freshness_confirm_download (const WeirFile *file, const WeirReplyFacts *reply)
{
  return confirm (&file->expected, reply, reply->time, 0);
}

gint64
weir_freshness_confirm_saved (const WeirFile *file, const WeirReplyFacts *reply)
{
  const WeirSaved *saved = &file->saved;

  /* With age, a minute may give way to a day. If the entry of a version changes in any other way,
   * the reply may be an old one from a cache. */
  if (saved->entry != 0 && reply->is_unchanged &&
      weir_rough_date_from_tag (file->expected.tag).span != WEIR_ROUGH_DAY)
    return saved->entry;
  return confirm (&file->expected, reply, reply->time >= 0 ? reply->time : saved->time,
                  saved->fetched_at > 0 ? reply->now - saved->fetched_at / G_USEC_PER_SEC : 0);
}

/* An exact size that is neither the saved nor the earlier one shows a change without a request. */
static WeirFreshness
decide_by_rough_date (const WeirFile *file, const WeirExpected *now)
{
  if (file->saved.entry == hash_entry (now))
    return WEIR_FRESHNESS_UNCHANGED;
  return !now->size_is_rough && now->size != file->saved.size && now->size != file->expected.size
             ? WEIR_FRESHNESS_CHANGED
             : WEIR_FRESHNESS_ASK;
}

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
  if (weir_rough_date_from_tag (now->tag).span != 0)
    return decide_by_rough_date (file, now);
  if (now->tag != NULL && weir_tag_get_etag (before->tag) != NULL)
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
  if (weir_tag_get_etag (listed->tag) != NULL)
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
