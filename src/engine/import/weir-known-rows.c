#include "config.h"

#include "weir-known-rows.h"

#include <glib/gi18n-lib.h>

#include "weir-file-audit.h"
#include "weir-file-notes.h"
#include "weir-freshness.h"
#include "weir-saved-file.h"
#include "weir-url.h"

#define MAX_GATHERED 512

typedef struct
{
  WeirKnown kind;
  WeirFile *file; /* (owned) */
  char *checksum; /* (owned) (nullable) The checksum that the user has given. */
  guint64 line;
  gint64 standing;  /* The row's standing in the queue when it was gathered. */
  gboolean changed; /* The row must be written. */
  gboolean renamed; /* The row's name and part file must be written too. */
  WeirFound found;
  WeirFreshness freshness;
} Row;

struct _WeirKnownRows
{
  WeirStore *store;         /* (unowned) */
  WeirPublisher *publisher; /* (unowned) */
  WeirImportReport *report; /* (unowned) */
  const char *folder;       /* (unowned) (nullable) */
  gboolean carry_over;
  gboolean updates;

  GArray *gathered; /* (owned) Row */
  GHashTable *ids;  /* (owned) The ids of the gathered rows, borrowed from their files. */
};

static void
clear_row (gpointer data)
{
  Row *row = data;

  weir_file_free (row->file);
  g_free (row->checksum);
}

static gboolean
set_string (char **field, const char *value)
{
  if (g_strcmp0 (*field, value) == 0)
    return FALSE;

  g_free (*field);
  *field = g_strdup (value);
  return TRUE;
}

static gboolean
set_expected (WeirFile *file, const WeirExpected *now)
{
  WeirExpected *expected = &file->expected;
  gboolean changed = set_string (&expected->checksum, now->checksum) ||
                     expected->size != now->size || expected->time != now->time ||
                     expected->size_is_rough != now->size_is_rough;

  expected->size = now->size;
  expected->size_is_rough = now->size_is_rough;
  expected->time = now->time;
  file->flags &= ~WEIR_FILE_MEASURED;
  return changed;
}

static void
take_news (WeirKnownRows *self, Row *row, const WeirEntry *entry)
{
  WeirFile *file = row->file;
  WeirExpected now = file->expected;
  WeirFileFlags flags;
  WeirFreshness freshness;

  /* A metadata request that was never answered leaves the file as it was. */
  row->changed = file->state != WEIR_STATE_DONE || file->reason != NULL || !self->carry_over;
  if ((file->flags & WEIR_FILE_TO_RECHECK) && file->state != WEIR_STATE_TAKEN)
    {
      file->flags &= ~WEIR_FILE_TO_RECHECK;
      file->state = WEIR_STATE_DONE;
    }

  if (entry != NULL)
    {
      now = (WeirExpected){ .name = NULL,
                            .checksum = (char *) entry->checksum,
                            .size = entry->size,
                            .size_is_rough = entry->size_is_rough,
                            .time = entry->time };
      row->changed |= set_string (&file->links.url, entry->url);
      row->changed |= set_string (&file->links.mirrors, entry->mirrors);
      row->changed |= set_string (&file->expected.name, entry->name);
      /* A link that a web page once named is the user's own once the user's list has it. */
      flags = (file->flags & ~WEIR_FILE_PROVENANCE) | weir_provenance_to_flags (entry->provenance);
      row->changed |= flags != file->flags;
      file->flags = flags;
    }

  freshness =
      weir_state_is_saved (file->state) ? weir_freshness_decide (file, &now) : WEIR_FRESHNESS_READ;
  row->freshness = self->updates ? freshness : WEIR_FRESHNESS_READ;

  /* Only an update acts on what a source says about a newer version. */
  if (entry != NULL &&
      (freshness != WEIR_FRESHNESS_CHANGED || entry->source == 0 || self->updates) &&
      (freshness != WEIR_FRESHNESS_ASK || now.time == 0))
    row->changed |= set_expected (file, &now);
  else if (entry != NULL && self->updates)
    row->changed |= set_expected (
        file, &(WeirExpected){ .size = now.size, .size_is_rough = now.size_is_rough });
}

/* Only the window lets the user edit rows during an import, so the command spares the query. */
static gint64
get_standing (WeirKnownRows *self, guint id)
{
  return self->carry_over ? 0 : weir_store_get_standing (self->store, id);
}

void
weir_known_rows_add (WeirKnownRows *self, WeirKnown kind, WeirFile *file, const WeirEntry *entry)
{
  Row row = { .kind = kind,
              .file = file,
              .line = entry != NULL ? entry->line : 0,
              .standing = get_standing (self, file->id),
              .freshness = WEIR_FRESHNESS_READ };

  if (kind == WEIR_KNOWN_RELISTED)
    take_news (self, &row, entry);
  if (kind != WEIR_KNOWN_REPEATED && weir_state_is_saved (file->state))
    row.checksum = weir_store_find_checksum (self->store, file);
  if (row.checksum != NULL && row.freshness == WEIR_FRESHNESS_ASK)
    row.freshness = WEIR_FRESHNESS_READ;

  g_array_append_val (self->gathered, row);
  g_hash_table_add (self->ids, &file->id);
}

/* A row keeps its name only in its own folder, or in a folder that has taken that folder's
 * place. */
static void
follow_folder (WeirFile *file, const char *folder)
{
  gboolean moved = folder != NULL && !g_file_test (file->folder, G_FILE_TEST_EXISTS);

  set_string (&file->folder, folder);
  if (!moved ||
      (file->state == WEIR_STATE_DONE && weir_saved_file_look (file) != WEIR_FOUND_UNCHANGED))
    weir_file_give_up_name (file);
}

/* Leaves the row done if its file will do, and waiting if not. */
static gboolean
check_file (WeirKnownRows *self, Row *row, GCancellable *cancellable, GError **error)
{
  WeirFile *file = row->file;

  row->found = weir_saved_file_look (file);
  if (row->found == WEIR_FOUND_MISSING && row->kind == WEIR_KNOWN_CHECKED)
    return TRUE;

  /* A restore from a backup gives every file a new time. */
  if (self->updates && row->found == WEIR_FOUND_CHANGED &&
      weir_file_audit_recognise (file, cancellable))
    {
      row->found = WEIR_FOUND_UNCHANGED;
      row->changed = TRUE;
    }

  /* Nothing is lost by replacing an empty file. */
  if (row->found == WEIR_FOUND_MISSING || row->found == WEIR_FOUND_EMPTIED)
    weir_saved_file_plan_mending (file, row->found == WEIR_FOUND_EMPTIED ? WEIR_FILE_OUTDATED : 0);
  else if (file->flags & WEIR_FILE_DAMAGED)
    weir_saved_file_plan_mending (file, WEIR_FILE_MISMATCHED);
  /* An update leaves what the user has edited, and must see the same news next time. */
  else if (self->updates && row->found == WEIR_FOUND_CHANGED)
    {
      file->expected.time = 0;
      row->changed = TRUE;
      return TRUE;
    }
  else if (row->freshness == WEIR_FRESHNESS_CHANGED || row->freshness == WEIR_FRESHNESS_ASK)
    {
      file->state = WEIR_STATE_WAITING;
      file->flags |= WEIR_FILE_TO_RECHECK;
      if (row->freshness == WEIR_FRESHNESS_CHANGED)
        weir_file_outdate (file);
      row->changed = TRUE;
      return TRUE;
    }
  else if (row->checksum == NULL || (row->found == WEIR_FOUND_UNCHANGED &&
                                     g_strcmp0 (row->checksum, file->saved.checksum) == 0 &&
                                     weir_file_get_check (file) == WEIR_CHECK_CHECKSUM))
    return TRUE;
  else if (weir_saved_file_verify (file, row->checksum, cancellable, error))
    row->found = WEIR_FOUND_UNCHANGED;
  else
    return FALSE;

  row->changed = TRUE;
  if (self->updates && (file->flags & WEIR_FILE_OUTDATED))
    file->flags |= WEIR_FILE_CHANGED;
  else if (file->state == WEIR_STATE_WAITING && row->checksum != NULL &&
           row->found != WEIR_FOUND_MISSING)
    {
      /* Outside an update, a file that fails its checksum is not an older version but simply
       * wrong. */
      file->flags &= ~WEIR_FILE_CHANGED;
      self->report->mismatched++;
      weir_publisher_add_event (self->publisher,
                                weir_event_new (WEIR_EVENT_RETRYING, file->links.url,
                                                _ ("the saved file does not match its checksum")));
    }
  return TRUE;
}

static gboolean
look (WeirKnownRows *self, Row *row, GCancellable *cancellable, GError **error)
{
  WeirFile *file = row->file;
  WeirState before = file->state;

  if (row->kind == WEIR_KNOWN_REPEATED)
    {
      row->changed = weir_saved_file_look (file) == WEIR_FOUND_MISSING;
      if (row->changed)
        weir_file_start_over (file);
      return TRUE;
    }

  if (row->kind == WEIR_KNOWN_RELISTED && file->state != WEIR_STATE_TAKEN && file->name != NULL &&
      g_strcmp0 (file->folder, self->folder) != 0)
    {
      follow_folder (file, self->folder);
      row->changed = row->renamed = TRUE;
    }

  if (!weir_state_is_saved (file->state) && file->state != WEIR_STATE_TAKEN)
    file->state = WEIR_STATE_WAITING;
  else if (weir_state_is_saved (file->state) && !check_file (self, row, cancellable, error))
    return FALSE;

  row->renamed |= weir_state_is_saved (before) && file->state != before;
  return TRUE;
}

static void
report_already_there (WeirKnownRows *self, const Row *row)
{
  WeirEvent *event = weir_event_new (WEIR_EVENT_SKIPPED, row->file->links.url,
                                     row->found == WEIR_FOUND_CHANGED
                                         ? _ ("already downloaded, and changed on disk since")
                                         : _ ("already downloaded"));
  WeirCheck check =
      row->found == WEIR_FOUND_CHANGED ? WEIR_CHECK_NOTHING : weir_file_get_check (row->file);

  event->path = weir_file_dup_path (row->file);
  event->checked = weir_check_get_name (check);
  self->report->already_there++;
  self->report->verified += check == WEIR_CHECK_CHECKSUM;
  weir_publisher_add_event (self->publisher, event);
}

static void
relist (WeirKnownRows *self, const Row *row)
{
  g_autofree char *host = row->changed ? weir_url_dup_host (row->file->links.url) : NULL;

  /* A rerun with nothing to do would otherwise rewrite the whole queue. */
  if (row->changed)
    weir_store_relist (self->store, row->file, host);
  else
    weir_store_carry_over (self->store, row->file->id);

  if (weir_state_is_saved (row->file->state))
    report_already_there (self, row);
}

static void
write_row (WeirKnownRows *self, const Row *row)
{
  WeirFile *file = row->file;

  /* The user has edited the row while its file was read, and that edit stands. */
  if (get_standing (self, file->id) != row->standing)
    return;

  if (row->renamed)
    weir_store_write (self->store, file, WEIR_COLUMNS_NAME);

  if (row->kind == WEIR_KNOWN_RELISTED)
    relist (self, row);
  else if (row->changed)
    {
      g_clear_pointer (&file->reason, g_free);
      weir_store_save (self->store, file);
    }

  if (row->kind == WEIR_KNOWN_REPEATED && !row->changed)
    weir_import_report_note (self->report, WEIR_NOTE_REPEAT, row->line, _ ("already in the list"),
                             file->links.url);
  else if (row->kind != WEIR_KNOWN_CHECKED)
    weir_import_report_add_row (self->report, file->id);
}

gboolean
weir_known_rows_flush (WeirKnownRows *self, GCancellable *cancellable, GError **error)
{
  guint n_seen = 0;
  gboolean seen_all;

  if (self->gathered->len == 0)
    return TRUE;

  while (n_seen < self->gathered->len &&
         look (self, &g_array_index (self->gathered, Row, n_seen), cancellable, error))
    n_seen++;
  seen_all = n_seen == self->gathered->len;

  weir_store_begin (self->store);
  for (guint i = 0; i < n_seen; i++)
    write_row (self, &g_array_index (self->gathered, Row, i));
  g_hash_table_remove_all (self->ids);
  g_array_set_size (self->gathered, 0);
  return weir_store_commit (self->store, seen_all ? error : NULL) && seen_all;
}

gboolean
weir_known_rows_contains (WeirKnownRows *self, guint id)
{
  return g_hash_table_contains (self->ids, &id);
}

/* Reading a file for its checksum takes long, so such a row ends the batch. Downloads should not
 * wait for many such reads. */
gboolean
weir_known_rows_is_full (WeirKnownRows *self)
{
  guint n = self->gathered->len;
  const Row *last = n > 0 ? &g_array_index (self->gathered, Row, n - 1) : NULL;

  return n >= MAX_GATHERED || (last != NULL && last->checksum != NULL &&
                               g_strcmp0 (last->checksum, last->file->saved.checksum) != 0);
}

WeirKnownRows *
weir_known_rows_new (WeirStore *store,
                     WeirPublisher *publisher,
                     WeirImportReport *report,
                     const WeirOptions *options,
                     gboolean carry_over)
{
  WeirKnownRows self = { .store = store,
                         .publisher = publisher,
                         .report = report,
                         .folder = options->folder,
                         .carry_over = carry_over,
                         .updates = weir_purpose_seeks_changes (options->purpose),
                         .gathered = g_array_new (FALSE, FALSE, sizeof (Row)),
                         .ids = g_hash_table_new (g_int_hash, g_int_equal) };

  g_array_set_clear_func (self.gathered, clear_row);
  return g_memdup2 (&self, sizeof self);
}

void
weir_known_rows_free (WeirKnownRows *self)
{
  g_hash_table_unref (self->ids);
  g_array_unref (self->gathered);
  g_free (self);
}
