#include "config.h"

#include "weir-lister.h"

#include <glib/gi18n-lib.h>

#include "weir-content-check.h"
#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-host-queue.h"
#include "weir-intake.h"
#include "weir-source.h"
#include "weir-store-sources.h"
#include "weir-web-page.h"
#include "weir-worker.h"

struct _WeirLister
{
  WeirListerSetup setup;
  WeirWorker *worker; /* Owned. */
  guint promised;     /* Of the room for pages, to those that are being read. */
};

typedef struct
{
  WeirLister *lister;
  WeirFetchedPage fetched;
  guint room;

  WeirImportReport *report; /* Owned, as are the rest. */
  WeirListing listing;
  GPtrArray *taken;
} Reading;

/* A page that is held in memory need not wait behind the files that were found before it. */
#define MOST_PAGES_TAKEN 64
#define MOST_PAGES_IN_ONE_TURN 4096

/* One that the server is to name goes by the name that its URL suggests. */
static gboolean
is_wanted (const WeirSelection *selection, const WeirEntry *file)
{
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (file->name != NULL && !g_str_has_suffix (file->name, "/"))
    return weir_selection_wants_file (selection, file->name);

  name = weir_file_name_choose (&(WeirFileNameHints){ file->url }, "");
  path = g_strconcat (file->name != NULL ? file->name : "", name, NULL);
  return weir_selection_wants_file (selection, path);
}

static gboolean
add_file (WeirIntake *intake, const WeirSelection *selection, WeirEntry file, GError **error)
{
  g_autofree char *sum = NULL;

  if (!is_wanted (selection, &file))
    return weir_intake_end_turn_if_due (intake, error);

  if (file.checksum == NULL && file.name != NULL)
    sum = weir_store_find_source_sum (weir_intake_take_turn (intake), file.source, file.name);
  if (sum != NULL)
    file.checksum = sum;
  return weir_intake_add (intake, &file, error);
}

/* After a kill a page is read again, and finds those that it led to before. */
static void
add_page (Reading *reading, WeirStore *store, WeirEntry entry, gboolean takes)
{
  const WeirFile *row = reading->fetched.row;
  g_autoptr (WeirSourcePage) page = weir_source_page_parse (entry.page);
  g_autofree char *key = weir_source_page_dup_key (page);
  g_autoptr (WeirFile) known = weir_store_find_page (store, entry.source, entry.url, key);
  g_autoptr (WeirSourcePage) known_page =
      known != NULL ? weir_source_page_parse (known->expected.page) : NULL;
  g_autofree char *host = weir_host_dup_name (entry.url);
  g_autofree char *stored = NULL;
  guint id;

  if (known_page != NULL && known_page->parent != row->id && (page->flags & WEIR_PAGE_CONTINUES) &&
      !(page->flags & WEIR_PAGE_SUMMED))
    weir_listing_fail (
        &reading->listing,
        _ ("the server has given the same next page twice, so the listing is not complete"));
  if (known != NULL)
    return;
  if (weir_store_count_page (store, entry.source) > WEIR_MAX_PAGES)
    {
      weir_listing_fail (&reading->listing,
                         _ ("the source has more than the limit of a million folders or pages"));
      return;
    }

  page->parent = row->id;
  entry.page = stored = weir_source_page_to_string (page);
  id = weir_store_add_as (store, &entry, host, takes ? WEIR_STATE_TAKEN : WEIR_STATE_WAITING);
  known = takes ? weir_store_get (store, id) : NULL;
  if (known != NULL)
    g_ptr_array_add (reading->taken, g_steal_pointer (&known));
}

static gboolean
add_findings (Reading *reading, WeirIntake *intake, GError **error)
{
  const WeirListing *listing = &reading->listing;
  guint source = reading->fetched.row->expected.source;

  for (guint i = 0; i < listing->sums->len; i++)
    {
      const WeirEntry *sum = &g_array_index (listing->sums, WeirEntry, i);

      weir_store_add_source_sum (weir_intake_take_turn (intake), source, sum->name, sum->checksum);
      if (!weir_intake_end_turn_if_due (intake, error))
        return FALSE;
    }

  for (guint i = 0; i < listing->files->len; i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);
      WeirEntry entry = { .url = file->url,
                          .name = file->name,
                          .checksum = file->checksum,
                          .size = file->size,
                          .size_is_rough = file->size_is_rough,
                          .time = file->time,
                          .source = source,
                          .provenance = file->provenance };

      if (!add_file (intake, listing->selection, entry, error))
        return FALSE;
    }

  /* Pages are taken only in the last turn, so that a failure leaves none taken by nobody. */
  for (guint i = 0; i < listing->pages->len; i++)
    {
      gboolean is_last_turn = listing->pages->len - i <= MOST_PAGES_IN_ONE_TURN;

      g_array_index (listing->pages, WeirEntry, i).source = source;
      add_page (reading, weir_intake_take_turn (intake),
                g_array_index (listing->pages, WeirEntry, i),
                is_last_turn && reading->taken->len < reading->room);
      if (!is_last_turn && !weir_intake_end_turn_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}

static void
tell_change (gpointer data)
{
  const WeirListerSetup *setup = &((WeirLister *) data)->setup;

  weir_mailbox_post (setup->home, setup->funcs->changed, setup->owner);
}

static void
read_page (gpointer data)
{
  Reading *reading = data;
  const WeirListerSetup *setup = &reading->lister->setup;
  const WeirFetchedPage *fetched = &reading->fetched;
  const char *final_url = fetched->reply->final_url;
  g_autoptr (WeirSourcePage) page = weir_source_page_parse (fetched->row->expected.page);
  g_autoptr (WeirSelection) selection = NULL;
  g_autofree char *stored = NULL;
  g_autofree char *start = final_url != NULL && fetched->body != NULL
                               ? g_strndup (fetched->body->str, WEIR_CONTENT_SAMPLE)
                               : NULL;
  g_auto (WeirIntake) intake = { 0 };
  GError **error = &reading->report->error;
  gboolean added;

  weir_intake_init (&intake, &(WeirIntakeSetup){ setup->mode, setup->store, setup->publisher,
                                                 fetched->options, fetched->cancellable,
                                                 reading->report, tell_change, reading->lister });
  stored = weir_store_dup_selection (setup->store, fetched->row->expected.source);
  selection = weir_selection_parse (stored);
  weir_listing_init (&reading->listing, page, fetched->row->links.url, selection);
  reading->listing.reply = fetched->reply;
  reading->listing.body = fetched->body;
  reading->listing.cancellable = fetched->cancellable;
  reading->listing.has_left_tls = (fetched->row->flags & WEIR_FILE_LEFT_TLS) != 0;
  if (!weir_intake_end_turn (&intake, error))
    return;

  if (start != NULL && weir_web_page_is_sign_in (start, final_url))
    g_set_error_literal (
        &reading->listing.error, WEIR_ERROR, WEIR_ERROR_LOGIN,
        _ ("a sign-in page came in place of the listing; give a login, a token or cookies"));
  else
    weir_source_read (&reading->listing);

  added = add_findings (reading, &intake, error);
  if (!weir_intake_end_turn (&intake, added ? error : NULL))
    g_ptr_array_set_size (reading->taken, 0);
}

static void
on_page_read (gpointer data)
{
  g_autofree Reading *reading = data;
  g_autoptr (WeirImportReport) report = reading->report;
  g_auto (WeirListing) listing = reading->listing;
  WeirLister *self = reading->lister;

  self->promised -= reading->room;
  self->setup.funcs->listed (report, reading->taken, self->setup.owner);
  reading->fetched.done (report->error != NULL ? g_steal_pointer (&report->error)
                                               : g_steal_pointer (&listing.error),
                         listing.remark, listing.title, reading->fetched.user_data);
}

void
weir_lister_add (WeirLister *self, const WeirFetchedPage *page)
{
  guint room = self->setup.funcs->get_room (self->setup.owner);
  Reading reading = { self, *page, MIN (room - MIN (room, self->promised), MOST_PAGES_TAKEN),
                      weir_import_report_new (), .taken = weir_files_new () };

  self->promised += reading.room;
  weir_worker_push (self->worker, read_page, on_page_read, g_memdup2 (&reading, sizeof reading));
}

WeirLister *
weir_lister_new (const WeirListerSetup *setup)
{
  WeirLister self = { *setup, weir_worker_new (setup->home) };

  return g_memdup2 (&self, sizeof self);
}

void
weir_lister_free (WeirLister *self)
{
  weir_worker_free (self->worker);
  g_free (self);
}
