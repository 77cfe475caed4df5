#include "config.h"

#include "weir-intake.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-signed-link.h"
#include "weir-source-folder.h"
#include "weir-source.h"
#include "weir-store-sources.h"
#include "weir-text.h"
#include "weir-url.h"

void
weir_intake_init (WeirIntake *self,
                  WeirListTools *tools,
                  const WeirOptions *options,
                  GCancellable *cancellable,
                  WeirImportReport *report)
{
  WeirCounts counts = weir_tally_get_counts (weir_store_get_tally (tools->store));

  *self = (WeirIntake){ .tools = tools,
                        .options = options,
                        .cancellable = cancellable,
                        .report = report,
                        .known = weir_known_rows_new (tools, report, options),
                        .rows_left = WEIR_MAX_URLS };
  self->last_old_id = weir_store_get_last_id (weir_intake_begin_batch (self));
  for (gsize i = 0; i < G_N_ELEMENTS (counts.of); i++)
    self->rows_left -= MIN (counts.of[i], self->rows_left);
}

void
weir_intake_clear (WeirIntake *self)
{
  g_clear_pointer (&self->profile, weir_aws_profile_free);
  g_clear_pointer (&self->known, weir_known_rows_free);
  g_clear_pointer (&self->expired, g_hash_table_unref);
}

WeirStore *
weir_intake_begin_batch (WeirIntake *self)
{
  if (self->batch_ends == 0)
    {
      weir_store_begin (self->tools->store);
      self->batch_ends = g_get_monotonic_time () + WEIR_INTAKE_BATCH_TIME;
    }
  return self->tools->store;
}

gboolean
weir_intake_commit (WeirIntake *self, GError **error)
{

  if (self->batch_ends == 0)
    return TRUE;

  self->batch_ends = 0;
  if (!weir_store_commit (self->tools->store, error) ||
      !weir_known_rows_flush (self->known, self->cancellable, error))
    return FALSE;

  weir_list_tools_announce_rows (self->tools);
  while (weir_publisher_is_behind (self->tools->publisher) &&
         !g_cancellable_is_cancelled (self->cancellable))
    g_usleep (WEIR_INTAKE_BATCH_TIME);
  return TRUE;
}

gboolean
weir_intake_commit_if_due (WeirIntake *self, GError **error)
{
  gboolean due =
      g_get_monotonic_time () >= self->batch_ends || weir_known_rows_is_full (self->known);

  return (!due || weir_intake_commit (self, error)) &&
         !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static void
tell_found (WeirIntake *self, const WeirEntry *entry)
{
  WeirEvent *event = weir_event_new (WEIR_EVENT_FOUND, entry->url, entry->checksum);
  WeirFileNameHints hints = { .url = entry->url, .listed_name = entry->name, .from_source = TRUE };

  event->path = entry->source != 0 ? weir_file_name_choose (&hints, "") : g_strdup (entry->name);
  event->listed_path = entry->source != 0 ? g_strdup (entry->name) : NULL;
  event->bytes = entry->size > 0 ? entry->size : -1;
  weir_publisher_add_event (self->tools->publisher, event);
}

static void
add_row (WeirIntake *self, const WeirEntry *entry, WeirFile *known)
{
  WeirImportReport *report = self->report;
  gboolean is_dry = !weir_engine_mode_saves (self->tools->mode);
  g_autoptr (GError) problem = NULL;
  g_autoptr (WeirUrl) url =
      known == NULL || known->name == NULL ? weir_url_parse (entry->url, &problem) : NULL;
  g_autofree char *host = known == NULL && url != NULL ? weir_url_dup_authority (url) : NULL;

  if (problem != NULL && entry->mirrors == NULL)
    weir_import_report_note (report, WEIR_NOTE_UNFETCHABLE, entry->line, problem->message,
                             entry->url);

  if (known != NULL)
    weir_known_rows_add (self->known, WEIR_KNOWN_RELISTED, known, entry);
  else
    weir_import_report_add_row (report,
                                weir_store_add (self->tools->store, entry, host != NULL ? host : "",
                                                is_dry ? WEIR_STATE_SKIPPED : WEIR_STATE_WAITING));
  if (is_dry)
    tell_found (self, entry);
}

static void
renew (WeirIntake *self, WeirFile *file, const WeirEntry *entry)
{
  g_autofree char *host = weir_url_dup_host (entry->url);

  weir_store_set_link (self->tools->store, file, entry, host);
  self->report->renewed++;
}

gboolean
weir_intake_replace_link (WeirIntake *self, guint id, const WeirEntry *entry, GError **error)
{
  gboolean listed = FALSE;
  g_autoptr (WeirUrl) url = weir_url_parse (entry->url, error);
  g_autoptr (WeirFile) other =
      weir_store_find (weir_intake_begin_batch (self), entry->url, &listed);
  g_autoptr (WeirFile) file = weir_store_get (self->tools->store, id);

  if (url != NULL && other != NULL && other->id != id && listed)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_LIST, _ ("Another row has that link"));
  else if (url != NULL && file != NULL)
    renew (self, file, entry);
  return url != NULL && (other == NULL || other->id == id || !listed);
}

static gboolean
is_path (guint source, const char *name)
{
  return source != 0 && name != NULL && !g_str_has_suffix (name, "/");
}

/* Shards that list a source at different times may get different links to one path. */
gboolean
weir_intake_is_for_other_shard (const WeirIntake *self,
                                const char *url,
                                guint source,
                                const char *name)
{
  const WeirOptions *options = self->options;
  g_autofree char *identity = NULL;

  if (options->n_shards == 0)
    return FALSE;
  identity = is_path (source, name) ? g_strdup (name) : weir_signed_link_dup_identity (url);
  return weir_url_hash (identity) % options->n_shards != options->shard - 1;
}

/* A link that differs only after "#" is no fresher. */
static gboolean
is_renewal (const WeirIntake *self, const WeirFile *known, const char *url)
{
  gsize length = strcspn (url, "#");

  return known->id <= self->last_old_id && (strcspn (known->links.url, "#") != length ||
                                            strncmp (known->links.url, url, length) != 0);
}

static gboolean
has_same_url_path (const char *url, const char *other)
{
  g_autofree char *path = weir_file_name_dup_url_path (url);
  g_autofree char *other_path = weir_file_name_dup_url_path (other);

  return path != NULL && other_path != NULL &&
         g_str_equal (strchr (path, '/'), strchr (other_path, '/'));
}

/* A source's file is known by its path. Its link only tells apart two files with one path. */
static WeirFile *
find_by_path (WeirStore *store, const WeirEntry *entry, gboolean *listed)
{
  g_autoptr (WeirFile) by_link = weir_store_find (store, entry->url, listed);
  g_autoptr (WeirFile) found = NULL;

  if (by_link != NULL && (by_link->expected.source == entry->source ||
                          g_strcmp0 (by_link->expected.name, entry->name) == 0))
    return g_steal_pointer (&by_link);
  if (by_link != NULL)
    found = weir_store_find_by_path (store, entry->source, entry->name, entry->url, listed);
  if (found == NULL)
    found = weir_store_find_unseen (store, entry, listed);

  if (found != NULL && entry->name_may_repeat && !has_same_url_path (found->links.url, entry->url))
    return NULL;
  return g_steal_pointer (&found);
}

/* A link that has expired may be signed in a way that Weir does not know. A fresh link to the same
 * file name renews it all the same, unless several expired links have that name. */
static WeirFile *
find_expired (WeirIntake *self, const char *url, gboolean *listed)
{
  WeirStore *store = self->tools->store;
  g_autofree char *bare = g_strndup (url, strcspn (url, "?"));
  gpointer id = NULL;

  if (self->expired == NULL)
    self->expired = weir_store_map_expired (store);
  if (!g_hash_table_lookup_extended (self->expired, bare, NULL, &id) ||
      !weir_file_name_is_data_file (bare))
    return NULL;
  g_hash_table_remove (self->expired, bare);
  return weir_store_renew (store, GPOINTER_TO_UINT (id), url, listed);
}

static WeirFile *
find_row (WeirIntake *self, const WeirEntry *entry, gboolean *listed)
{
  WeirStore *store = weir_intake_begin_batch (self);
  WeirFile *known = is_path (entry->source, entry->name)
                        ? find_by_path (store, entry, listed)
                        : weir_store_find (store, entry->url, listed);

  if (known == NULL && entry->source == 0 && strchr (entry->url, '?') != NULL)
    known = find_expired (self, entry->url, listed);
  if (known != NULL && entry->source != 0)
    weir_store_note_seen (store, known, entry);
  return known;
}

static void
note_repeat (WeirIntake *self, const WeirFile *known, const WeirEntry *entry)
{
  g_autofree char *reason = NULL;

  if (entry->name != NULL && known->expected.name != NULL &&
      !g_str_equal (entry->name, known->expected.name))
    {
      g_autofree char *name = weir_text_printable (entry->name);

      reason = g_strdup_printf (
          _ ("the URL is in the list under another name, so “%s” is not made"), name);
    }
  weir_import_report_note (self->report, reason != NULL ? WEIR_NOTE_WARNING : WEIR_NOTE_REPEAT,
                           entry->line, reason != NULL ? reason : _ ("already in the list"),
                           entry->url);
}

static void
note_site (WeirIntake *self, const WeirEntry *entry)
{
  if (entry->source == 0 && entry->provenance.named_by == WEIR_NAMED_BY_USER)
    weir_sites_add (self->tools->sites, entry->url, self->is_piped);
}

static gboolean
awaits_update (const WeirFile *known, const WeirEntry *entry)
{
  return known->state == WEIR_STATE_DONE ||
         (entry->source != 0 &&
          (known->state == WEIR_STATE_SKIPPED || known->state == WEIR_STATE_PASSED_OVER ||
           weir_state_get_group (known->state) == WEIR_GROUP_FAILED));
}

/* A window lists a source again because the user has asked for its files again. */
static void
ask_again (WeirIntake *self, const WeirFile *known)
{
  WeirSpan row = { .first = known->id, .count = 1 };

  if (self->tools->mode != WEIR_ENGINE_INTERACTIVE ||
      self->options->purpose != WEIR_PURPOSE_DOWNLOAD || known->id > self->last_old_id ||
      known->cause == WEIR_CAUSE_CONFLICT || weir_state_get_group (known->state) == WEIR_GROUP_DONE)
    return;
  weir_store_retry (self->tools->store, row, 0);
  weir_store_resume (self->tools->store, row);
  weir_spans_add (self->report->rows, known->id, 0);
}

gboolean
weir_intake_join_run (WeirIntake *self, GError **error)
{
  const GArray *rows = self->report->rows;

  if (!g_atomic_int_get (&self->tools->is_limited))
    return TRUE;
  if (!weir_intake_commit (self, error))
    return FALSE;
  for (guint i = 0; i < rows->len; i++)
    weir_store_put_next (weir_intake_begin_batch (self), g_array_index (rows, WeirSpan, i));
  return TRUE;
}

gboolean
weir_intake_add (WeirIntake *self, const WeirEntry *entry, GError **error)
{
  g_autoptr (WeirFile) known = NULL;
  gboolean listed = FALSE;
  gboolean updates = weir_purpose_seeks_changes (self->options->purpose);
  gboolean gathered;

  note_site (self, entry);

  if (weir_intake_is_for_other_shard (self, entry->url, entry->source, entry->name))
    {
      self->report->other_shards++;
      return weir_intake_commit_if_due (self, error);
    }

  known = find_row (self, entry, &listed);
  listed = listed && known != NULL;
  gathered = known != NULL && weir_known_rows_contains (self->known, known->id);

  /* In an update, a saved file must be compared, and takes its new link on the way. */
  if (listed && !gathered && is_renewal (self, known, entry->url) &&
      !(updates && (known->state == WEIR_STATE_DONE ||
                    (entry->source != 0 && known->state == WEIR_STATE_PASSED_OVER))))
    renew (self, known, entry);
  else if (listed && !gathered && self->tools->mode == WEIR_ENGINE_INTERACTIVE &&
           awaits_update (known, entry) && known->id <= self->last_old_id && updates)
    weir_known_rows_add (self->known, WEIR_KNOWN_RELISTED, g_steal_pointer (&known), entry);
  /* Only a window looks at a repeated row's file again. A command has only just looked at it. */
  else if (listed && !gathered && self->tools->mode == WEIR_ENGINE_INTERACTIVE &&
           (known->state == WEIR_STATE_DONE || known->state == WEIR_STATE_SKIPPED))
    weir_known_rows_add (self->known, WEIR_KNOWN_REPEATED, g_steal_pointer (&known), entry);
  else if (listed || gathered)
    note_repeat (self, known, entry);
  else if (self->rows_left-- > 0)
    add_row (self, entry, g_steal_pointer (&known));
  else
    {
      g_set_error (error, WEIR_ERROR, WEIR_ERROR_LIST,
                   _ ("The list would hold more than the limit of %'u URLs. Split it."),
                   WEIR_MAX_URLS);
      return FALSE;
    }
  if (known != NULL && listed && entry->source != 0)
    ask_again (self, known);
  return weir_intake_commit_if_due (self, error);
}

void
weir_intake_add_known (WeirIntake *self, WeirFile *file)
{
  if (!(file->flags & WEIR_FILE_FOREIGN) && file->expected.source == 0)
    weir_sites_add (self->tools->sites, file->links.url, FALSE);
  weir_known_rows_add (self->known, WEIR_KNOWN_RELISTED, file, NULL);
}

/* What an earlier command has listed joins this one's list without a request. */
static gboolean
take_up_round (WeirIntake *self, guint source, GError **error)
{
  g_autoptr (GArray) ids = weir_store_find_round (weir_intake_begin_batch (self), source);

  for (guint i = 0; i < ids->len; i++)
    {
      WeirFile *file =
          weir_store_get_remembered (weir_intake_begin_batch (self), g_array_index (ids, guint, i));

      if (file != NULL)
        weir_known_rows_add (self->known, WEIR_KNOWN_RELISTED, file, NULL);
      if (!weir_intake_commit_if_due (self, error))
        return FALSE;
    }
  return weir_intake_commit (self, error);
}

char *
weir_intake_dup_s3_url (WeirIntake *self, const char *address, gboolean is_source)
{
  if (g_ascii_strncasecmp (address, "s3://", strlen ("s3://")) != 0)
    return NULL;
  if (self->profile == NULL)
    self->profile = weir_aws_profile_load (self->options->aws_profile);
  return self->profile->endpoint != NULL
             ? weir_source_dup_s3_url (address, self->profile->endpoint, is_source)
             : NULL;
}

gboolean
weir_intake_add_source (WeirIntake *self,
                        const WeirEntry *address,
                        const WeirSelection *selection,
                        GError **error)
{
  g_autofree char *stored = weir_selection_to_string (selection);
  g_auto (WeirListing) listing = { 0 };
  g_autofree char *host = NULL;
  g_autofree char *s3_url = weir_intake_dup_s3_url (self, address->url, TRUE);
  /* The source remembers its server, so that no later update asks Amazon for that bucket. */
  const char *url = s3_url != NULL ? s3_url : address->url;
  WeirEntry first;
  gboolean is_cut = FALSE;
  guint id;

  weir_source_begin (&listing, url, selection);
  if (listing.requests->len == 0)
    return weir_intake_add (self, address, error);

  first = g_array_index (listing.requests, WeirEntry, 0);
  /* A portal is listed by another site's API, and headers are then meant for the portal. */
  note_site (self, first.provenance.named_by == WEIR_NAMED_BY_USER ? &first : address);
  first.source = weir_store_open_source (
      weir_intake_begin_batch (self), url, stored,
      self->starts || weir_purpose_seeks_changes (self->options->purpose) ? NULL : &is_cut);
  weir_source_folder_reserve (self->tools, first.source, &first);
  self->report->sources++;
  if (is_cut)
    return self->tools->mode != WEIR_ENGINE_BATCH || take_up_round (self, first.source, error);

  host = weir_url_dup_host (first.url);
  id = weir_store_add (self->tools->store, &first, host, WEIR_STATE_WAITING);
  if (self->starts)
    weir_spans_add (self->report->rows, id, 0);
  return weir_intake_commit_if_due (self, error);
}
