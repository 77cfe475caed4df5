#include "config.h"

#include "weir-share-link.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-source-kind.h"
#include "weir-zip-link.h"

#define MOST_PAGES 4

char *
weir_share_link_dup_download_url (const char *url)
{
  g_autofree char *download_url = NULL;

  if (weir_source_kind_find_for_link (url, &download_url) == NULL)
    return NULL;
  download_url[strcspn (download_url, "#")] = '\0';
  return g_strconcat (download_url, weir_zip_link_find (url), NULL);
}

static const WeirSourceKind *
find_kind (const char *url)
{
  g_autofree char *download_url = NULL;

  return url != NULL ? weir_source_kind_find_for_link (url, &download_url) : NULL;
}

const char *
weir_share_link_find (const char *url, const WeirReplyFacts *reply, guint n_passed)
{
  const WeirSourceKind *kind;
  gboolean is_html = reply->content_type != NULL && strcasestr (reply->content_type, "html");

  /* The member of a zip is known by its checksum. */
  if (reply->suggested_name != NULL || weir_zip_link_find (url) != NULL)
    return NULL;
  if (is_html && reply->failure == NULL && find_kind (reply->final_url) != NULL)
    return reply->final_url;

  /* A part of a file, or the word that it has not changed, need not repeat its name. */
  if (reply->failure == NULL && (reply->status >= 300 || (reply->status == 206 && !is_html)))
    return NULL;
  kind = find_kind (url);
  if (kind == NULL ||
      (kind->link_is_ambiguous && n_passed == 0 && (!is_html || reply->failure != NULL)))
    return NULL;
  return url;
}

/* What the reply says about its body does not describe the file. Takes over @error. */
static void
fail (WeirReplyFacts *reply, GError *error)
{
  g_clear_error (&reply->failure);
  g_clear_pointer (&reply->validator, g_free);
  reply->failure = error;
  reply->fit = WEIR_FIT_NOWHERE;
  reply->length = reply->time = -1;
  reply->is_unchanged = FALSE;
}

char *
weir_share_link_follow (const WeirSharePage *page)
{
  g_autofree char *download_url = NULL;
  const WeirSourceKind *kind = weir_source_kind_find_for_link (page->link, &download_url);
  WeirReplyFacts *reply = page->reply;
  g_autofree char *next = NULL;
  GError *error = NULL;

  /* A short link, or a link that does not say what it stands for, redirects to a share link. */
  if (page->link == reply->final_url && !g_str_equal (download_url, page->link) &&
      !g_str_equal (download_url, page->asked))
    next = g_steal_pointer (&download_url);
  else if (kind->read_share_page != NULL)
    next = kind->read_share_page (page, &error);

  /* To ask for the same URL again is to take its page, which is never a service's own file. */
  if (next != NULL && page->n_passed < MOST_PAGES &&
      (kind->link_is_ambiguous || !g_str_equal (next, page->asked)))
    return g_steal_pointer (&next);

  if (error != NULL)
    {
      g_clear_pointer (&reply->explanation, g_free);
      fail (reply, error);
    }
  else if (reply->failure == NULL)
    {
      reply->explanation = g_strdup (page->text);
      fail (reply, g_error_new_literal (WEIR_ERROR, WEIR_ERROR_WRONG_CONTENT,
                                        _ ("the link may need a sign-in or a password, because a "
                                           "page came in place of the file")));
    }
  return NULL;
}

char *
weir_share_link_dup_with_parameter (const char *url, const char *parameter, const char *dropped)
{
  g_autofree char *bare = g_strndup (url, strcspn (url, "#"));
  char *query = bare;
  GString *result = g_string_new (strsep (&query, "?"));

  g_string_append_c (result, '?');
  while (query != NULL)
    {
      const char *given = strsep (&query, "&");

      if (given[0] != '\0' && !g_regex_match_simple (dropped, given, G_REGEX_RAW, 0))
        g_string_append_printf (result, "%s&", given);
    }
  g_string_append (result, parameter);
  return g_string_free (result, FALSE);
}
