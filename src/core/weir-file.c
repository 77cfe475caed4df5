#include "weir-file.h"

#include "weir-file-name.h"
#include "weir-text.h"
#include "weir-url.h"

#define NO_PARTIAL ((WeirPartial){ .length = -1 })
#define NOT_SAVED ((WeirSaved){ .fingerprint = -1, .superseded_fingerprint = -1 })

void
weir_partial_clear (WeirPartial *partial)
{
  g_free (partial->validator);
  g_free (partial->digest);
  g_clear_pointer (&partial->ranges, g_array_unref);
  *partial = NO_PARTIAL;
}

const char *
weir_partial_get_suffix (int claimed, const char *suffix)
{
  const char *plain =
      suffix + (g_str_has_prefix (suffix, WEIR_ASIDE_MARK) ? strlen (WEIR_ASIDE_MARK) : 0);
  g_autofree char *aside =
      claimed == WEIR_CLAIMED_ASIDE ? g_strconcat (WEIR_ASIDE_MARK, plain, NULL) : NULL;

  return aside != NULL ? g_intern_string (aside) : plain;
}

gint64
weir_partial_get_size (const WeirPartial *partial)
{
  return weir_ranges_count_bytes (partial->ranges);
}

void
weir_saved_clear (WeirSaved *saved)
{
  g_free (saved->validator);
  g_free (saved->checksum);
  g_free (saved->contested);
  *saved = NOT_SAVED;
}

static WeirResult
view_as_result (const WeirFile *file)
{
  return (WeirResult){ .flags = file->flags,
                       .folder = file->folder,
                       .name = file->name,
                       .partial = file->partial,
                       .saved = file->saved,
                       .last = file->last,
                       .retry_after = -1 };
}

void
weir_result_init (WeirResult *result, const WeirFile *file)
{
  *result = view_as_result (file);
  result->folder = g_strdup (file->folder);
  result->name = g_strdup (file->name);
  result->partial.validator = g_strdup (file->partial.validator);
  result->partial.digest = g_strdup (file->partial.digest);
  if (file->partial.ranges != NULL)
    result->partial.ranges = g_array_copy (file->partial.ranges);
  result->saved = NOT_SAVED;
  weir_saved_copy (&result->saved, &file->saved);
  result->last = (WeirLastReply){ 0 };
}

void
weir_result_clear (WeirResult *result)
{
  g_free (result->folder);
  g_free (result->name);
  weir_partial_clear (&result->partial);
  weir_saved_clear (&result->saved);
  g_free (result->last.final_url);
  g_free (result->last.content_type);
  g_clear_error (&result->error);
  g_free (result->login_origin);
  g_free (result->remark);
  g_free (result->title);
  g_free (result->name_to_come);
}

WeirFile
weir_file_preview_result (const WeirFile *file, const WeirResult *result)
{
  return (WeirFile){ .id = file->id,
                     .state = file->state,
                     .reason = NULL,
                     .links = file->links,
                     .expected = file->expected,
                     .flags = result->flags,
                     .folder = result->folder,
                     .name = result->name,
                     .partial = result->partial,
                     .saved = result->saved,
                     .candidate = file->candidate,
                     .last = result->last };
}

void
weir_file_apply_result (WeirFile *file, WeirResult *result)
{
  WeirResult before = view_as_result (file);

  g_free (file->reason);
  *file = weir_file_preview_result (file, result);
  weir_result_clear (&before);

  result->folder = result->name = NULL;
  result->partial = NO_PARTIAL;
  result->saved = NOT_SAVED;
  result->last = (WeirLastReply){ 0 };
}

WeirFile *
weir_file_new (void)
{
  WeirFile file = { .partial = NO_PARTIAL, .saved = NOT_SAVED };

  return g_memdup2 (&file, sizeof file);
}

WeirFile *
weir_file_copy (const WeirFile *file)
{
  WeirResult owned;
  WeirFile copy;

  weir_result_init (&owned, file);
  copy = weir_file_preview_result (file, &owned);
  copy.reason = g_strdup (file->reason);
  copy.cause = file->cause;
  copy.links.url = g_strdup (file->links.url);
  copy.links.mirrors = g_strdup (file->links.mirrors);
  copy.expected.name = g_strdup (file->expected.name);
  copy.expected.checksum = g_strdup (file->expected.checksum);
  copy.expected.tag = g_strdup (file->expected.tag);
  copy.expected.listing = g_strdup (file->expected.listing);
  copy.last = file->last;
  copy.last.final_url = g_strdup (file->last.final_url);
  copy.last.content_type = g_strdup (file->last.content_type);
  return g_memdup2 (&copy, sizeof copy);
}

void
weir_file_free (WeirFile *file)
{
  WeirResult rest = view_as_result (file);

  weir_result_clear (&rest);
  g_free (file->reason);
  g_free (file->links.url);
  g_free (file->links.mirrors);
  g_free (file->expected.name);
  g_free (file->expected.checksum);
  g_free (file->expected.tag);
  g_free (file->expected.listing);
  g_free (file);
}

GPtrArray *
weir_files_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) weir_file_free);
}

char *
weir_file_dup_wanted_name (const WeirFile *file, gboolean keep_paths, const char *part_suffix)
{
  WeirFileNameHints hints = { .url = file->links.url,
                              .listed_name = file->expected.name,
                              .keep_paths = keep_paths,
                              .from_source = file->expected.source != 0 };

  return weir_file_name_choose (&hints, part_suffix);
}

WeirProvenance
weir_file_get_provenance (const WeirFile *file, const char *url)
{
  gboolean is_users =
      !(file->flags & WEIR_FILE_FOREIGN) && weir_url_is_same_origin (url, file->links.url);

  return (WeirProvenance){ .named_by = is_users ? WEIR_NAMED_BY_USER : WEIR_NAMED_BY_PAGE,
                           .left_tls = (file->flags & WEIR_FILE_LEFT_TLS) != 0 };
}

WeirFileFlags
weir_provenance_to_flags (WeirProvenance provenance)
{
  return (provenance.named_by != WEIR_NAMED_BY_USER ? WEIR_FILE_FOREIGN : 0) |
         (provenance.left_tls ? WEIR_FILE_LEFT_TLS : 0);
}

char *
weir_file_dup_path (const WeirFile *file)
{
  return file->name != NULL ? g_build_filename (file->folder, file->name, NULL) : NULL;
}

void
weir_file_conclude (WeirFile *file, WeirState state, const char *reason)
{
  file->state = state;
  g_free (file->reason);
  file->reason = reason != NULL ? weir_text_printable (reason) : NULL;
}

void
weir_file_start_over (WeirFile *file)
{
  char *contested = g_steal_pointer (&file->saved.contested);

  file->state = WEIR_STATE_WAITING;
  file->flags &=
      ~(WEIR_FILE_SUPERSEDES | WEIR_FILE_MAYBE_OWN | WEIR_FILE_TO_RECHECK | WEIR_FILE_DAMAGED);
  weir_partial_clear (&file->partial);
  weir_saved_clear (&file->saved);
  file->saved.contested = contested;
}

void
weir_file_give_up_name (WeirFile *file)
{
  g_clear_pointer (&file->name, g_free);
  g_clear_pointer (&file->saved.contested, g_free);
  file->flags &= ~(WEIR_FILE_CONFLICT | WEIR_FILE_EDITED);
  weir_file_start_over (file);
}

void
weir_saved_copy (WeirSaved *to, const WeirSaved *from)
{
  weir_saved_clear (to);
  *to = *from;
  to->validator = g_strdup (from->validator);
  to->checksum = g_strdup (from->checksum);
  to->contested = g_strdup (from->contested);
}

void
weir_saved_restore_superseded (WeirSaved *saved)
{
  g_autofree char *contested = g_steal_pointer (&saved->contested);
  WeirSaved old = NOT_SAVED;

  old.contested = contested;

  old.size = saved->superseded_size;
  old.time = old.superseded_time =
      saved->superseded_time != 0 ? saved->superseded_time : saved->time;
  old.fingerprint = saved->superseded_fingerprint;
  weir_saved_copy (saved, &old);
}

/* A size of 0 mostly stands for none, but a listing that gives exact times gives sizes too. */
gboolean
weir_file_is_listed_with_size (const WeirFile *file, gint64 size)
{
  const WeirExpected *expected = &file->expected;

  return expected->size == size && (size > 0 || expected->time != 0) && !expected->size_is_rough &&
         !(file->flags & WEIR_FILE_MEASURED);
}

void
weir_file_outdate (WeirFile *file)
{
  file->state = WEIR_STATE_WAITING;
  file->flags &= ~(WEIR_FILE_TO_RECHECK | WEIR_FILE_MEASURED);
  if ((file->flags & WEIR_FILE_EDITED) && file->saved.contested == NULL)
    {
      file->flags |= WEIR_FILE_CHANGED;
      file->saved.contested = g_strdup (file->name);
      return;
    }
  file->flags |= WEIR_FILE_BEING_UPDATED;
  file->saved.superseded_time = file->saved.time;
  file->saved.superseded_fingerprint = -1;
}

char *
weir_file_dup_title (const WeirFile *file)
{
  g_autoptr (WeirUrl) url = NULL;
  g_autofree char *last = NULL;
  g_autofree char *unescaped = NULL;

  if (file->name != NULL)
    return g_strdup (file->name);
  if (file->expected.name != NULL && !g_str_has_suffix (file->expected.name, "/"))
    return g_strdup (file->expected.name);

  url = weir_url_parse (file->links.url, NULL);
  if (url == NULL || file->expected.listing != NULL || g_str_has_suffix (url->path, "/"))
    return weir_url_redact (file->links.url);

  last = g_path_get_basename (url->path);
  unescaped = weir_url_unescape (last);
  /* In "get?id=7" it is the query that tells the rows apart. */
  return g_strjoin ("?", unescaped, strchr (last, '.') == NULL ? url->query : NULL, NULL);
}

WeirLikeness
weir_file_judge_candidate (const WeirFile *file, gint64 size, const struct timespec *time)
{
  const WeirExpected *expected = &file->expected;
  gboolean is_listed_with_size = weir_file_is_listed_with_size (file, size);

  if (is_listed_with_size && expected->time != 0 && expected->time == time->tv_sec)
    return WEIR_LIKENESS_SAME;
  if (expected->size > 0 && !is_listed_with_size && !expected->size_is_rough &&
      !(file->flags & WEIR_FILE_MEASURED))
    return WEIR_LIKENESS_NONE;
  /* Servers give times in whole seconds, so any other time is that of an edit or a copy. */
  return time->tv_nsec == 0 ? WEIR_LIKENESS_POSSIBLE : WEIR_LIKENESS_NONE;
}

gboolean
weir_file_has_saved_version (const WeirFile *file)
{
  return file->name != NULL &&
         (weir_state_is_saved (file->state) || (file->flags & WEIR_FILE_TO_RECHECK) ||
          (file->flags & WEIR_FILE_BEING_UPDATED) == WEIR_FILE_BEING_UPDATED);
}

gboolean
weir_file_awaits_mending (const WeirFile *file)
{
  return (file->flags & WEIR_FILE_DAMAGED) && !weir_state_is_saved (file->state);
}

gboolean
weir_file_was_led_to_other_name (const WeirFile *file)
{
  g_autofree char *final =
      file->last.final_url != NULL ? weir_file_name_dup_url_path (file->last.final_url) : NULL;
  g_autofree char *asked = final != NULL ? weir_file_name_dup_url_path (file->links.url) : NULL;

  return asked != NULL && strchr (weir_file_name_get_base (final), '.') != NULL &&
         !g_str_equal (weir_file_name_get_base (asked), weir_file_name_get_base (final));
}

gboolean
weir_file_is_unsized (const WeirFile *file)
{
  return file->expected.listing == NULL && file->expected.size == 0 &&
         !(file->flags & WEIR_FILE_MEASURED);
}

gint64
weir_file_get_size (const WeirFile *file)
{
  if (weir_state_is_saved (file->state))
    return file->saved.size;
  if (file->partial.claimed && file->partial.length >= 0)
    return file->partial.length;
  return file->expected.size > 0 || (file->flags & WEIR_FILE_MEASURED) ? file->expected.size : -1;
}
