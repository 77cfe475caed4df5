#include "config.h"

#include "weir-known-rows.h"

#include <glib/gi18n-lib.h>

#include "weir-conflict.h"
#include "weir-file-audit.h"
#include "weir-file-notes.h"
#include "weir-freshness.h"
#include "weir-rough-date.h"
#include "weir-saved-file.h"
#include "weir-url.h"

#define MAX_GATHERED 512

typedef struct
{
  WeirKnown kind;
  WeirFile *file; /* (owned) */
  char *checksum; /* (owned) (nullable) The checksum that the user has given. */
  guint64 line;
  gint64 standing;   /* The row's standing in the queue when it was gathered. */
  gboolean changed;  /* The row must be written. */
  gboolean is_stale; /* The source lists a newer version, and this run is no update. */
  gboolean renamed;  /* The row's name and part file must be written too. */
  /* The source gave this checksum in an earlier run, which ended before the file was compared. */
  gboolean is_overdue;
  WeirFound found;
  WeirFreshness freshness;
} Row;

struct _WeirKnownRows
{
  WeirStore *store;         /* (unowned) */
  WeirPublisher *publisher; /* (unowned) */
  WeirImportReport *report; /* (unowned) */
  WeirRecord *record;       /* (unowned) */
  gboolean carry_over;      /* Done rows that have not changed are not written. */
  gboolean updates;
  gboolean saves;
  const WeirOptions *options; /* (unowned) */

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

  changed |= set_string (&expected->tag, now->tag);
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
  gboolean is_unconfirmed;

  /* A metadata request that was never answered leaves the file as it was. */
  row->changed = file->state != WEIR_STATE_DONE || file->reason != NULL || !self->carry_over;
  if ((file->flags & WEIR_FILE_TO_RECHECK) && file->state != WEIR_STATE_TAKEN)
    {
      file->flags &= ~WEIR_FILE_TO_RECHECK;
      file->state = WEIR_STATE_DONE;
    }
  file->cause = WEIR_CAUSE_NONE;

  if (entry != NULL)
    {
      now = (WeirExpected){ .name = NULL,
                            .checksum = (char *) entry->checksum,
                            .size = entry->size,
                            .size_is_rough = entry->size_is_rough,
                            .time = entry->time,
                            .tag = (char *) entry->tag };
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
  /* What a source listed in the past says nothing about today. */
  if (entry == NULL && file->expected.source != 0)
    freshness = WEIR_FRESHNESS_ASK;
  row->freshness = self->updates ? freshness : WEIR_FRESHNESS_READ;
  if (entry == NULL)
    return;

  /* Only an update acts on what a source says about a newer version. */
  is_unconfirmed =
      freshness == WEIR_FRESHNESS_ASK && (now.time != 0 || weir_tag_get_etag (now.tag) != NULL);
  row->is_stale = !self->updates && entry->source != 0 && freshness == WEIR_FRESHNESS_CHANGED;
  if (row->is_stale || (is_unconfirmed && !self->updates))
    return;
  row->changed |= set_expected (file, &now);
  file->flags |= is_unconfirmed ? WEIR_FILE_DOUBTED : 0;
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

  row.is_overdue = file->expected.source != 0 && file->expected.checksum != NULL &&
                   g_strcmp0 (file->expected.checksum, file->saved.checksum) != 0 &&
                   (entry == NULL || g_strcmp0 (file->expected.checksum, entry->checksum) == 0);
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

/* Holds the file to the user's checksum. */
static gboolean
verify (WeirKnownRows *self, Row *row, GCancellable *cancellable, GError **error)
{
  WeirFile *file = row->file;

  file->flags &= ~WEIR_FILE_EDITED;
  if (!weir_saved_file_verify (file, row->checksum, cancellable, error))
    return FALSE;
  row->found = WEIR_FOUND_UNCHANGED;
  row->changed = TRUE;
  if (file->state != WEIR_STATE_WAITING || self->updates)
    return TRUE;

  /* Outside an update, a file that fails its checksum is not an older version but simply wrong. */
  file->flags &= ~WEIR_FILE_CHANGED;
  if (row->is_overdue && (file->flags & WEIR_FILE_OUTDATED) && self->saves &&
      weir_saved_file_vacate (file))
    {
      g_autoptr (GPtrArray) removed = g_ptr_array_new ();

      g_ptr_array_add (removed, file);
      weir_record_note_removed (self->record, removed);
      weir_file_start_over (file);
    }
  self->report->mismatched++;
  weir_publisher_add_event (self->publisher,
                            weir_event_new (WEIR_EVENT_RETRYING, file->links.url,
                                            _ ("the saved file does not match its checksum")));
  return TRUE;
}

static gboolean
needs_verifying (WeirKnownRows *self, const Row *row, gboolean was_known_as_edited)
{
  const WeirFile *file = row->file;
  gboolean has_matched = g_strcmp0 (row->checksum, file->saved.checksum) == 0;

  if (row->checksum == NULL)
    return FALSE;
  if (row->found == WEIR_FOUND_UNCHANGED)
    return !has_matched || weir_file_get_check (file) != WEIR_CHECK_CHECKSUM;
  /* A checksum that the user gives asks for those very bytes. A source's does not undo an edit. */
  return !self->updates && !(has_matched && (file->expected.source != 0 || was_known_as_edited));
}

static WeirFileOutcome
compare (WeirKnownRows *self, const Row *row)
{
  gboolean is_edited = row->found == WEIR_FOUND_CHANGED;
  WeirOnServer server =
      row->freshness == WEIR_FRESHNESS_CHANGED ? WEIR_ON_SERVER_OTHER : WEIR_ON_SERVER_SAME;

  if (row->found == WEIR_FOUND_MISSING || row->found == WEIR_FOUND_EMPTIED ||
      (row->file->flags & WEIR_FILE_DAMAGED))
    return weir_file_outcome_decide (TRUE, server, WEIR_ON_DISK_NOTHING);
  /* Reading an edited file cannot show whether a new checksum is that of the saved version. */
  if (row->freshness == WEIR_FRESHNESS_ASK ||
      (self->updates && is_edited && row->freshness == WEIR_FRESHNESS_READ))
    server = WEIR_ON_SERVER_UNKNOWN;
  return weir_file_outcome_decide (TRUE, server,
                                   is_edited ? WEIR_ON_DISK_OTHER : WEIR_ON_DISK_SAME);
}

/* Leaves the row done if its file will do, and waiting if not. */
static gboolean
check_file (WeirKnownRows *self, Row *row, GCancellable *cancellable, GError **error)
{
  WeirFile *file = row->file;
  WeirFileFlags before = file->flags;
  WeirFileOutcome outcome;

  row->found = weir_saved_file_look (file);
  if (row->found == WEIR_FOUND_MISSING && row->kind == WEIR_KNOWN_CHECKED)
    return TRUE;
  /* Copying a folder, or restoring it from a backup, may give every file a new time. */
  if (row->found == WEIR_FOUND_CHANGED && weir_file_audit_recognise (file, cancellable))
    {
      row->found = WEIR_FOUND_UNCHANGED;
      row->changed = TRUE;
    }
  file->flags =
      (before & ~WEIR_FILE_EDITED) | (row->found == WEIR_FOUND_CHANGED ? WEIR_FILE_EDITED : 0);
  outcome = compare (self, row);

  if (outcome == WEIR_FILE_OUTCOME_MISSING)
    {
      /* The saved version is the best estimate of a size that nobody has listed. */
      if (file->expected.size == 0 && file->saved.size > 0)
        {
          file->expected.size = file->saved.size;
          file->expected.size_is_rough = row->changed = TRUE;
        }
      /* Nothing is lost by replacing an empty file. */
      weir_saved_file_plan_mending (file, row->found == WEIR_FOUND_EMPTIED ? WEIR_FILE_OUTDATED
                                                                           : WEIR_FILE_MISMATCHED);
      file->flags |= self->updates ? WEIR_FILE_WAS_MISSING : 0;
    }
  else if (outcome == WEIR_FILE_OUTCOME_UNCHECKED)
    {
      file->state = WEIR_STATE_WAITING;
      file->flags |= WEIR_FILE_TO_RECHECK;
    }
  else if (outcome == WEIR_FILE_OUTCOME_CHANGED || outcome == WEIR_FILE_OUTCOME_CONFLICT)
    weir_file_outdate (file);
  else if (needs_verifying (self, row, (before & WEIR_FILE_EDITED) != 0) &&
           !verify (self, row, cancellable, error))
    return FALSE;

  row->changed |= file->flags != before || file->state != WEIR_STATE_DONE;
  return TRUE;
}

/* A conflict that stays open is still compared with the server, which may have yet another version.
 */
static gboolean
check_contested_file (WeirKnownRows *self, Row *row, GCancellable *cancellable, GError **error)
{
  WeirFile *file = row->file;

  row->changed = row->renamed = TRUE;
  if (weir_purpose_saves (self->options->purpose))
    weir_conflict_settle (file, self->options->existing);
  file->flags &= ~WEIR_FILE_TO_RECHECK;
  file->cause = WEIR_CAUSE_NONE;
  weir_file_conclude (file, WEIR_STATE_DONE, NULL);

  if (!check_file (self, row, cancellable, error))
    return FALSE;
  if (file->saved.contested != NULL && file->state == WEIR_STATE_DONE)
    weir_conflict_mark (file);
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
      g_strcmp0 (file->folder, self->options->folder) != 0)
    {
      follow_folder (file, self->options->folder);
      row->changed = row->renamed = TRUE;
    }

  /* A skipped row has saved nothing, so an update meets the file under its name as a stranger. */
  if (self->updates && file->state == WEIR_STATE_SKIPPED && file->expected.source != 0)
    {
      weir_file_give_up_name (file);
      row->renamed = TRUE;
    }

  if (!weir_state_is_saved (file->state) && file->state != WEIR_STATE_TAKEN)
    file->state = WEIR_STATE_WAITING;
  else if (weir_state_is_saved (file->state) &&
           !(file->saved.contested != NULL ? check_contested_file
                                           : check_file) (self, row, cancellable, error))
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
  if (row->is_stale)
    {
      g_free (event->reason);
      event->reason = g_strdup (_ ("already downloaded, but the server has another version now"));
    }
  self->report->stale += row->is_stale;
  self->report->already_there++;
  self->report->verified += check == WEIR_CHECK_CHECKSUM;
  weir_publisher_add_event (self->publisher, event);
}

static void
relist (WeirKnownRows *self, const Row *row)
{
  /* A rerun with nothing to do would otherwise rewrite the whole queue. */
  gboolean is_written = row->changed || !weir_store_carry_over (self->store, row->file->id);
  g_autofree char *host = is_written ? weir_url_dup_host (row->file->links.url) : NULL;

  if (is_written)
    weir_store_relist (self->store, row->file, host);
  if (row->file->cause == WEIR_CAUSE_CONFLICT)
    {
      self->report->conflicts++;
      weir_publisher_add_event (self->publisher, weir_event_new_for_file (row->file));
    }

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

static void
note_in_record (WeirKnownRows *self, guint n_rows)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  for (guint i = 0; i < n_rows; i++)
    {
      const Row *row = &g_array_index (self->gathered, Row, i);

      if (row->changed && row->file->state != WEIR_STATE_COMMITTING &&
          row->file->state != WEIR_STATE_WAITING)
        g_ptr_array_add (files, row->file);
    }
  if (files->len > 0)
    weir_record_note_files (self->record, files);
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
  note_in_record (self, n_seen);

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
weir_known_rows_new (WeirListTools *tools, WeirImportReport *report, const WeirOptions *options)
{
  WeirKnownRows self = { .store = tools->store,
                         .record = tools->record,
                         .publisher = tools->publisher,
                         .report = report,
                         .options = options,
                         .carry_over = tools->mode == WEIR_ENGINE_BATCH,
                         .updates = weir_purpose_seeks_changes (options->purpose),
                         .saves = weir_engine_mode_saves (tools->mode) &&
                                  weir_purpose_saves (options->purpose),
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
