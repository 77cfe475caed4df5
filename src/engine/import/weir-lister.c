#include "config.h"

#include "weir-lister.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum.h"
#include "weir-content-check.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-intake.h"
#include "weir-source-files.h"
#include "weir-source-folder.h"
#include "weir-source-sums.h"
#include "weir-source-zip.h"
#include "weir-source.h"
#include "weir-store-source-sums.h"
#include "weir-store-sources.h"
#include "weir-url.h"
#include "weir-web-page.h"
#include "weir-zip-import.h"

#define MOST_REQUESTS_IN_ONE_BATCH 4096

/* A file that the server will name is judged by the name that its URL suggests. */
static gboolean
is_wanted (const WeirSelection *selection, const WeirEntry *file)
{
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (file->name != NULL && !g_str_has_suffix (file->name, "/"))
    return weir_selection_wants_listed (selection, file->name, file->url);

  name = weir_file_name_choose (&(WeirFileNameHints){ .url = file->url }, "");
  path = g_strconcat (file->name != NULL ? file->name : "", name, NULL);
  return weir_selection_wants_file (selection, path);
}

/* After a kill, a listing request is repeated. The further requests that it led to before are
 * then already in the queue. */
static void
add_request (WeirListerTask *reading, WeirStore *store, WeirEntry entry, gboolean takes)
{
  const WeirFile *row = reading->row;
  g_autoptr (WeirListingRequest) request = weir_listing_request_parse (entry.listing);
  g_autofree char *key = weir_listing_request_dup_key (request);
  g_autoptr (WeirFile) known = weir_store_find_listing (store, entry.source, entry.url, key);
  g_autoptr (WeirListingRequest) known_request =
      known != NULL ? weir_listing_request_parse (known->expected.listing) : NULL;
  g_autofree char *host = weir_url_dup_host (entry.url);
  g_autoptr (WeirFile) current = weir_store_get (store, row->id);
  g_autofree char *scope = weir_source_sums_dup_scope (request, NULL);
  g_autofree char *stored = NULL;
  guint id;

  /* An update has begun a new round of the source while this reply was on its way. */
  if (current == NULL)
    return;
  if (known_request != NULL && known_request->parent != row->id &&
      (request->flags & WEIR_LISTING_CONTINUES))
    weir_listing_fail (
        &reading->listing,
        _ ("the server has given the same next page twice, so the listing is not complete"));
  if (known != NULL)
    return;
  if (weir_store_count_listing (store, entry.source, scope != NULL) > WEIR_MAX_LISTING_REQUESTS)
    {
      weir_listing_fail (&reading->listing,
                         _ ("the source has more than the limit of a million folders or pages"));
      return;
    }

  request->parent = row->id;
  stored = weir_listing_request_to_string (request);
  entry.listing = stored;
  id = weir_store_add (store, &entry, host, takes ? WEIR_STATE_TAKEN : WEIR_STATE_WAITING);
  if (g_atomic_int_get (&reading->tools->is_limited))
    weir_store_put_next (store, (WeirSpan){ .first = id, .count = 1 });
  if (scope != NULL)
    weir_store_add_unread_sums (store, entry.source, scope, id);
  known = takes ? weir_store_get (store, id) : NULL;
  if (known != NULL)
    g_ptr_array_add (reading->taken, g_steal_pointer (&known));
}

/* Returns whether @entry asks for a checksum file. Sets @is_needless if that is the sidecar of
 * another shard's file. */
static gboolean
asks_for_sums (const WeirSourceFiles *files, const WeirEntry *entry, gboolean *is_needless)
{
  g_autoptr (WeirListingRequest) request = weir_listing_request_parse (entry->listing);
  gboolean is_sidecar = FALSE;
  g_autofree char *scope = weir_source_sums_dup_scope (request, &is_sidecar);
  g_autofree char *name = weir_source_facts_replace_top (scope, files->top);

  *is_needless =
      is_sidecar && weir_intake_is_for_other_shard (files->intake, entry->url, files->source, name);
  return scope != NULL;
}

/* Adds the requests for checksum files, and appends the other requests to @others. */
static gboolean
add_sums_requests (WeirListerTask *reading,
                   const WeirSourceFiles *files,
                   GArray *others,
                   GError **error)
{
  for (guint i = 0; i < reading->listing.requests->len; i++)
    {
      WeirEntry entry = g_array_index (reading->listing.requests, WeirEntry, i);
      gboolean is_needless;

      entry.source = files->source;
      if (!asks_for_sums (files, &entry, &is_needless))
        g_array_append_val (others, entry);
      else if (!is_needless)
        add_request (reading, weir_intake_begin_batch (files->intake), entry, FALSE);
      if (!weir_intake_commit_if_due (files->intake, error))
        return FALSE;
    }
  return TRUE;
}

/* Adds what a checksum file has, and then the files that have waited for it. */
static gboolean
add_sums (WeirListerTask *reading, const WeirSourceFiles *files, GError **error)
{
  const WeirListing *listing = &reading->listing;
  g_autofree char *scope = weir_source_sums_dup_scope (reading->request, NULL);

  for (guint i = 0; i < listing->sums->len; i++)
    if (!weir_source_files_add_sum (files, &g_array_index (listing->sums, WeirEntry, i), error))
      return FALSE;
  if (scope == NULL || listing->error != NULL)
    return TRUE;

  weir_store_remove_unread_sums (weir_intake_begin_batch (files->intake), files->source, scope,
                                 reading->row->id);
  return weir_source_files_release (files, scope, error);
}

static gboolean
add_files (const WeirListing *listing, const WeirSourceFiles *files, GError **error)
{
  for (guint i = 0; i < listing->files->len; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);
      g_autofree char *in_link = weir_checksum_find_in_link (file->url, NULL);
      WeirEntry entry = { .url = file->url,
                          .name = file->name,
                          .checksum = file->checksum != NULL ? file->checksum : in_link,
                          .size = file->size,
                          .size_is_rough = file->size_is_rough,
                          .time = file->time,
                          .tag = file->tag,
                          .name_may_repeat = file->name_may_repeat,
                          .source = files->source,
                          .provenance = file->provenance };

      if (is_wanted (listing->selection, &entry)
              ? !weir_source_files_add (files, entry, error)
              : !weir_intake_commit_if_due (files->intake, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
add_findings (WeirListerTask *reading, WeirIntake *intake, GError **error)
{
  const WeirListing *listing = &reading->listing;
  guint source = reading->row->expected.source;
  g_autoptr (GArray) requests = g_array_new (FALSE, FALSE, sizeof (WeirEntry));
  g_autofree char *top = NULL;
  WeirSourceFiles files = { .intake = intake, .source = source };

  weir_store_add_doubts (weir_intake_begin_batch (intake), source, listing->doubts);
  top = weir_source_folder_choose (reading->tools, source, &reading->listing);
  files.top = top;
  if (!weir_intake_commit (intake, error))
    return FALSE;
  weir_record_note_source (reading->tools->record, source);

  if (weir_source_zip_is_request (reading->request) && listing->error == NULL &&
      !weir_zip_import_check_space (listing, &files, &reading->listing.error))
    return TRUE;

  /* The checksum files must be known before the files that they cover. */
  if (!add_sums_requests (reading, &files, requests, error) || !add_sums (reading, &files, error) ||
      !add_files (listing, &files, error) || !weir_intake_join_run (intake, error))
    return FALSE;

  /* Listing requests are taken only in the last batch, so that a failure leaves no taken row
   * without an owner. */
  for (guint i = 0; i < requests->len; i++)
    {
      gboolean is_last_batch = requests->len - i <= MOST_REQUESTS_IN_ONE_BATCH;

      add_request (reading, weir_intake_begin_batch (intake),
                   g_array_index (requests, WeirEntry, i),
                   is_last_batch && reading->taken->len < reading->most_taken);
      if (!is_last_batch && !weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
only_adds_slash (const char *url, const char *final_url)
{
  g_autofree char *bare = weir_url_strip_login (url);

  return g_str_has_prefix (final_url, bare) && g_str_equal (final_url + strlen (bare), "/");
}

static gboolean
is_sign_in_page (const WeirListerTask *reading)
{
  const char *final_url = reading->reply->final_url;
  g_autofree char *start =
      reading->body != NULL ? g_strndup (reading->body->str, WEIR_CONTENT_SAMPLE) : NULL;

  if (start == NULL)
    return FALSE;
  /* A redirect that only adds a slash has not led away from a folder called "login". */
  if (final_url != NULL && !only_adds_slash (reading->row->links.url, final_url))
    return weir_web_page_is_sign_in (start, final_url);
  return strcasestr (start, "password") != NULL && weir_web_page_is_sign_in_form (start);
}

void
weir_lister_read (gpointer task)
{
  WeirListerTask *reading = task;
  g_autoptr (WeirSelection) selection = NULL;
  g_autofree char *stored = NULL;

  g_auto (WeirIntake) intake = { 0 };
  GError **error;
  gboolean added;

  reading->report = weir_import_report_new ();
  reading->taken = weir_files_new ();
  error = &reading->report->error;
  weir_intake_init (&intake, reading->tools, reading->options, reading->cancellable,
                    reading->report);
  stored = weir_store_dup_selection (reading->tools->store, reading->row->expected.source);
  selection = weir_selection_parse (weir_source_zip_takes_all (reading->request) ? NULL : stored);
  selection->opens_zips |= weir_source_zip_takes_all (reading->request);
  weir_listing_init (&reading->listing, reading->request, reading->row->links.url, selection);
  reading->listing.reply = reading->reply;
  reading->listing.body = reading->body;
  reading->listing.cancellable = reading->cancellable;
  reading->listing.has_left_tls = (reading->row->flags & WEIR_FILE_LEFT_TLS) != 0;
  if (!weir_intake_commit (&intake, error))
    return;

  if (is_sign_in_page (reading))
    g_set_error_literal (
        &reading->listing.error, WEIR_ERROR, WEIR_ERROR_LOGIN,
        _ ("a sign-in page came in place of the listing; give a login, a token or cookies"));
  else
    weir_source_read (&reading->listing);
  weir_source_zip_open_found (&reading->listing);

  g_atomic_int_set (&reading->tools->has_listed, TRUE);
  added = add_findings (reading, &intake, error);
  if (!weir_intake_commit (&intake, added ? error : NULL))
    g_ptr_array_set_size (reading->taken, 0);
}
