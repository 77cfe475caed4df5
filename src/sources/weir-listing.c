#include "config.h"

#include "weir-listing.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-url.h"

#define MAX_GROUPS 8
/* The findings need a limit of their own, because a short reply can stand for many long URLs. */
#define MAX_FINDINGS (256 << 20)

void
weir_listing_init (WeirListing *self,
                   const WeirListingRequest *request,
                   const char *url,
                   const WeirSelection *selection)
{
  *self = (WeirListing){ .request = request,
                         .url = url,
                         .selection = selection,
                         .strings = g_string_chunk_new (4096),
                         .files = g_array_new (FALSE, FALSE, sizeof (WeirListedFile)),
                         .requests = g_array_new (FALSE, FALSE, sizeof (WeirEntry)),
                         .sums = g_array_new (FALSE, FALSE, sizeof (WeirEntry)) };
}

void
weir_listing_clear (WeirListing *self)
{
  g_clear_pointer (&self->strings, g_string_chunk_free);
  g_clear_pointer (&self->files, g_array_unref);
  g_clear_pointer (&self->requests, g_array_unref);
  g_clear_pointer (&self->sums, g_array_unref);
  g_clear_pointer (&self->title, g_free);
  g_clear_pointer (&self->remark, g_free);
  g_clear_error (&self->error);
}

const char *
weir_listing_keep (WeirListing *self, char *text)
{
  g_autofree char *given = text;

  self->n_kept_bytes += given != NULL ? strlen (given) + 1 : 0;
  return given != NULL ? g_string_chunk_insert (self->strings, given) : NULL;
}

const char *
weir_listing_print (WeirListing *self, const char *format, ...)
{
  va_list values;
  char *text;

  va_start (values, format);
  text = g_strdup_vprintf (format, values);
  va_end (values);
  return weir_listing_keep (self, text);
}

const char *
weir_listing_escape (WeirListing *self, const char *text, gboolean is_value)
{
  return weir_listing_keep (self, g_uri_escape_string (text, is_value ? NULL : "/", FALSE));
}

const char *
weir_listing_unescape (WeirListing *self, const char *text)
{
  return weir_listing_keep (self, weir_url_unescape (text));
}

void
weir_listing_rename_top (WeirListing *self, const char *name)
{
  self->renamed = *self->request;
  self->renamed.folder = (char *) weir_listing_print (self, "%s/", name);
  self->request = &self->renamed;
}

void
weir_listing_move_origin (WeirListing *self, const char *url)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);

  if (parsed == NULL)
    return;
  self->renamed = *self->request;
  self->renamed.origin = (char *) weir_listing_keep (self, weir_url_dup_origin (parsed));
  self->request = &self->renamed;
}

const char *
weir_listing_get_last_part (WeirListing *self, const char *path, const char *otherwise)
{
  g_autofree char *last = g_path_get_basename (path);

  return last[strspn (last, "/.")] != '\0' ? weir_listing_keep (self, g_steal_pointer (&last))
                                           : otherwise;
}

void
weir_listing_fail (WeirListing *self, const char *format, ...)
{
  va_list values;

  va_start (values, format);
  if (self->error == NULL)
    self->error = g_error_new_valist (WEIR_ERROR, WEIR_ERROR_FAILED, format, values);
  va_end (values);
}

void
weir_listing_remark (WeirListing *self, const char *format, ...)
{
  g_autofree char *before = self->remark;
  g_autofree char *clause = NULL;
  va_list values;

  va_start (values, format);
  clause = g_strdup_vprintf (format, values);
  va_end (values);
  self->remark =
      g_strjoin ("; ", before != NULL ? before : clause, before != NULL ? clause : NULL, NULL);
}

void
weir_listing_abandon (WeirListing *self, GError *error)
{
  g_clear_error (&self->error);
  self->error = error;
  self->is_abandoned = TRUE;
}

gboolean
weir_listing_goes_on (WeirListing *self)
{
  gsize n_bytes = self->n_kept_bytes + self->files->len * sizeof (WeirListedFile) +
                  (self->requests->len + self->sums->len) * sizeof (WeirEntry);
  GError *error = NULL;

  if (self->is_abandoned)
    return FALSE;
  if (n_bytes > MAX_FINDINGS)
    error = g_error_new_literal (WEIR_ERROR, WEIR_ERROR_FAILED,
                                 _ ("what this page lists takes more than the limit of 256 MiB"));
  else if (!g_cancellable_set_error_if_cancelled (self->cancellable, &error))
    return TRUE;
  weir_listing_abandon (self, error);
  return FALSE;
}

const char *
weir_listing_get_final_url (const WeirListing *self)
{
  return self->reply != NULL && self->reply->final_url != NULL ? self->reply->final_url : self->url;
}

/* Redirects and links leave out the login that the user put in the address, so this function puts
 * it back. */
static const char *
keep_url (WeirListing *self, const char *url)
{
  g_autofree char *bare = strchr (self->url, '@') != NULL ? weir_url_strip_login (self->url) : NULL;
  gsize login = bare != NULL ? strlen (self->url) - strlen (bare) : 0;
  g_autofree char *target =
      login > 0 && weir_url_is_same_origin (url, bare) ? weir_url_strip_login (url) : NULL;
  gsize start = weir_url_scheme_length (url) + strlen ("://");

  if (target == NULL || !g_str_equal (target, url))
    return weir_listing_keep (self, g_strdup (url));
  return weir_listing_print (self, "%.*s%s", (int) (start + login), self->url, target + start);
}

/* A site that redirects http to https is still the site that the user named. */
static gboolean
is_users_origin (const char *url, const char *origin)
{
  g_autofree char *encrypted = NULL;

  if (weir_url_is_same_origin (url, origin))
    return TRUE;
  encrypted = g_str_has_prefix (origin, "http:")
                  ? g_strconcat ("https", origin + strlen ("http"), NULL)
                  : NULL;
  return encrypted != NULL && weir_url_is_same_origin (url, encrypted);
}

WeirProvenance
weir_listing_get_provenance (const WeirListing *self, const char *url, const char *origin)
{
  gboolean was_encrypted = self->has_left_tls || weir_url_is_encrypted (origin) ||
                           weir_url_is_encrypted (self->url) ||
                           weir_url_is_encrypted (weir_listing_get_final_url (self)) ||
                           (self->reply != NULL && self->reply->insecure);
  /* A DOI's target counts as the user's own source, but no server's word may start ssh. */
  gboolean enters_sftp =
      self->reply != NULL && weir_url_is_sftp (url) && !weir_url_is_same_origin (url, self->url);

  if (is_users_origin (url, origin) && !enters_sftp)
    return (WeirProvenance){ .named_by = WEIR_NAMED_BY_USER };
  return (WeirProvenance){ .named_by = WEIR_NAMED_BY_PAGE,
                           .left_tls = was_encrypted && !weir_url_is_encrypted (url) };
}

void
weir_listing_add_file (WeirListing *self, WeirEntry file)
{
  WeirListedFile listed;

  if (!weir_listing_goes_on (self))
    return;
  if (!weir_url_check (file.url, NULL) || strpbrk (file.url, "\t\r\n") != NULL)
    {
      weir_listing_fail (self, _ ("the listing has a link that cannot be fetched"));
      return;
    }

  listed = (WeirListedFile){
    .url = keep_url (self, file.url),
    .name = weir_listing_print (self, "%s%s", self->request->folder,
                                file.name != NULL ? file.name : ""),
    .checksum = weir_listing_keep (self, g_strdup (file.checksum)),
    .tag = weir_listing_keep (self, g_strdup (file.tag)),
    .size = file.size,
    .time = file.time,
    .provenance = weir_listing_get_provenance (self, file.url, self->request->origin),
    .size_is_rough = file.size_is_rough,
    .name_may_repeat = file.name_may_repeat,
  };
  g_array_append_val (self->files, listed);
}

void
weir_listing_add_lone_file (WeirListing *self, const char *url)
{
  WeirListedFile file = {
    .url = keep_url (self, url),
    .size = self->reply != NULL && self->reply->failure == NULL ? MAX (self->reply->length, 0) : 0,
    .provenance = weir_listing_get_provenance (self, url, self->request->origin),
    .size_is_rough = TRUE,
  };

  g_array_append_val (self->files, file);
}

static gboolean
may_enter (WeirListing *self, const WeirListingRequest *request)
{
  guint most = weir_selection_get_depth (self->selection);

  if (!weir_selection_wants_folder (self->selection, request->folder) ||
      (most > 0 && request->depth > most))
    return FALSE;
  if (most == 0 && request->depth > WEIR_MAX_DEPTH)
    weir_listing_fail (self,
                       _ ("the folders go deeper than the limit of %d levels, perhaps in a loop"),
                       WEIR_MAX_DEPTH);
  return most > 0 || request->depth <= WEIR_MAX_DEPTH;
}

void
weir_listing_add_request (WeirListing *self, WeirNextRequest next)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WeirUrl) url = weir_url_parse (next.url, &error);
  WeirListingRequest request = *self->request;
  WeirEntry entry = { 0 };

  if (url == NULL)
    {
      weir_listing_fail (self, "%s", error->message);
      return;
    }

  request.flags = next.flags;
  request.note = (char *) (next.note != NULL ? next.note : "");
  if (next.kind != NULL)
    request.kind = (char *) next.kind;
  if (next.top != NULL)
    {
      request.depth = 1;
      if (request.origin[0] == '\0')
        request.origin = (char *) weir_listing_keep (self, weir_url_dup_origin (url));
      request.folder = (char *) weir_listing_print (self, "%s/", next.top);
    }
  if (next.subfolder != NULL)
    {
      request.depth++;
      request.folder = (char *) weir_listing_print (self, "%s%s/", request.folder, next.subfolder);
      if (!may_enter (self, &request))
        return;
    }

  entry.url = keep_url (self, next.url);
  entry.listing = weir_listing_keep (self, weir_listing_request_to_string (&request));
  entry.provenance = weir_listing_get_provenance (self, entry.url, request.origin);
  g_array_append_val (self->requests, entry);
}

gboolean
weir_listing_matches (const char *pattern, const char *text)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

GStrv
weir_listing_match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GStrv groups;

  if (!g_regex_match (regex, text, 0, &match))
    return NULL;

  groups = g_new0 (char *, MAX_GROUPS + 1);
  for (int i = 0; i < MAX_GROUPS; i++)
    groups[i] =
        i < g_match_info_get_match_count (match) ? g_match_info_fetch (match, i) : g_strdup ("");
  return groups;
}

GPtrArray *
weir_listing_list_links (WeirListing *self, const char *relation)
{
  g_autofree char *pattern =
      g_strdup_printf ("^([^>]*)>.*;\\s*rel\\s*=\\s*(\"([^\"]* )?)?%s\\b", relation);
  g_auto (GStrv) links = g_strsplit (self->reply->links != NULL ? self->reply->links : "", "<", -1);
  GPtrArray *urls = g_ptr_array_new ();

  for (gsize i = 0; links[i] != NULL; i++)
    {
      g_auto (GStrv) found = weir_listing_match (pattern, links[i]);

      if (found != NULL)
        g_ptr_array_add (urls,
                         (gpointer) weir_listing_keep (
                             self, weir_url_resolve (weir_listing_get_final_url (self), found[1])));
    }
  return urls;
}
