#include "weir-index-verdict.h"

#include <string.h>

gboolean
weir_index_is_child (const WeirPageLink *link, WeirIndexTarget target)
{
  if (target.lead != WEIR_LEADS_BELOW || link->relation != NULL)
    return FALSE;
  if (target.is_deeper || target.is_named_by_text)
    return target.is_shown && link->has_details;
  if (!target.is_in_query)
    return !target.has_query || target.is_shown || target.has_file_name;
  if (target.is_file)
    return TRUE;
  if (target.has_usual_key)
    return target.is_shown || !link->has_details;
  return link->has_details || link->says_folder || link->hints_folder || target.is_folder;
}

/* A file may be called "delete", but then it is a row like any other, and has no query. */
static gboolean
is_action (const WeirPageLink *link, WeirIndexTarget target)
{
  return target.acts &&
         !(target.lead == WEIR_LEADS_BELOW && !target.has_query && target.is_shown &&
           (link->has_details || link->block != 0 || g_str_has_suffix (link->text, "/")));
}

/* A file system gives a folder the size of a few blocks. */
static gboolean
is_size_of_file (gint64 size)
{
  return size > 0 && size % 512 != 0 && size != 4000 && size != 4100;
}

static WeirLinkVerdict
judge_child (const WeirIndexFacts *facts, const WeirPageLink *link, WeirIndexTarget target)
{
  if (target.is_folder || link->says_folder ||
      (target.is_shown && g_str_has_suffix (link->text, "/")))
    return WEIR_LINK_FOLDER;
  if (target.is_file)
    return WEIR_LINK_FILE;
  if (target.is_in_query)
    return target.has_usual_key && !target.has_file_name && !is_size_of_file (link->size)
               ? WEIR_LINK_FOLDER
               : WEIR_LINK_UNKNOWN;
  if (facts->marks_folders)
    return WEIR_LINK_FILE;
  if (facts->has_bare_parent && link->size > 0 && !is_size_of_file (link->size))
    return WEIR_LINK_UNKNOWN;
  return !link->hints_folder &&
                 (is_size_of_file (link->size) || target.has_file_name || target.is_web_page)
             ? WEIR_LINK_FILE
             : WEIR_LINK_UNKNOWN;
}

/* A link that seems to lead back to its own page may run a script, or name its target by a number.
 */
static gboolean
hides_its_target (const WeirPageLink *link, WeirIndexTarget target)
{
  return link->text[strspn (link->text, "./")] != '\0' &&
         (link->target[0] == '#' || (target.has_query && strstr (link->target, "id=") != NULL));
}

/* Rows have dates or sizes if any row has. Otherwise a row is known by its text or by its list. */
static gboolean
is_row (const WeirIndexFacts *facts,
        const WeirPageLink *link,
        WeirIndexTarget target,
        gboolean is_in_list)
{
  if (target.lead == WEIR_LEADS_AWAY && !(target.is_shown && target.has_file_name))
    return FALSE;
  if (target.lead == WEIR_LEADS_HERE && strstr (link->target, "sort") != NULL)
    return FALSE;
  if (target.lead == WEIR_LEADS_HERE && !target.text_is_name &&
      !(link->has_details && hides_its_target (link, target)))
    return FALSE;
  if (link->has_details)
    return is_in_list || target.is_shown;
  if (!is_in_list)
    return FALSE;
  return target.text_is_name ||
         (!facts->has_details && !target.is_in_query && link->text[0] != '\0' &&
          ((target.is_shown && target.has_file_name) ||
           (link->block != 0 && (facts->has_children || target.has_file_name))));
}

static WeirLinkVerdict
judge_in_index (const WeirIndexFacts *facts,
                const WeirPageLink *link,
                WeirIndexTarget target,
                gboolean is_in_list)
{
  gboolean is_frame = facts->has_details && !link->has_details && !is_in_list && !target.is_shown &&
                      !target.has_file_name;

  if (target.lead == WEIR_LEADS_ABOVE || is_frame ||
      (facts->has_pages && target.is_numbered_page && !link->has_details))
    return WEIR_LINK_NAVIGATION;
  if (weir_index_is_child (link, target))
    return judge_child (facts, link, target);
  if (!is_row (facts, link, target, is_in_list))
    return WEIR_LINK_NAVIGATION;
  if (target.lead == WEIR_LEADS_BELOW)
    return target.is_shown && (target.text_is_name || !target.is_in_query)
               ? judge_child (facts, link, target)
               : WEIR_LINK_STRAY;

  /* A folder elsewhere is never entered, but an index may serve its files from anywhere. */
  return target.is_shown && !target.is_folder && !link->says_folder && !target.is_in_ancestor &&
                 !target.is_in_query &&
                 (target.has_file_name || is_size_of_file (link->size) || target.is_in_namesake) &&
                 (link->has_details || target.is_in_namesake || !facts->has_children)
             ? WEIR_LINK_OUTSIDE_FILE
             : WEIR_LINK_STRAY;
}

WeirLinkVerdict
weir_index_judge (const WeirIndexFacts *facts,
                  const WeirPageLink *link,
                  WeirIndexTarget target,
                  gboolean is_in_list)
{
  WeirLinkVerdict verdict = WEIR_LINK_NAVIGATION;

  if (link->relation != NULL)
    return WEIR_LINK_NAVIGATION;
  /* A row that Weir dares not follow is still missing from the listing. */
  if (is_action (link, target))
    return facts->is_index && target.is_shown && (target.text_is_name || link->has_details)
               ? WEIR_LINK_STRAY
               : WEIR_LINK_ACTION;

  if (facts->is_index)
    verdict = judge_in_index (facts, link, target, is_in_list);
  if ((verdict == WEIR_LINK_NAVIGATION || verdict == WEIR_LINK_STRAY) && facts->takes_any_file &&
      (target.has_file_name || (link->is_download && target.lead != WEIR_LEADS_HERE)))
    return WEIR_LINK_OUTSIDE_FILE;
  return verdict;
}

const char *
weir_link_verdict_describe (WeirLinkVerdict verdict)
{
  static const char *const words[] = {
    [WEIR_LINK_NAVIGATION] = "navigation",
    [WEIR_LINK_ACTION] = "an action, which is not followed",
    [WEIR_LINK_FILE] = "a file",
    [WEIR_LINK_OUTSIDE_FILE] = "a file that is served from elsewhere",
    [WEIR_LINK_FOLDER] = "a folder",
    [WEIR_LINK_UNKNOWN] = "a file or a folder, as a request will show",
    [WEIR_LINK_REPEAT] = "a second link for the same entry",
    [WEIR_LINK_NEXT_PAGE] = "the next page",
    [WEIR_LINK_STRAY] = "a row that cannot be followed",
  };

  return words[verdict];
}
