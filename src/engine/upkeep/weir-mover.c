#include "config.h"

#include "weir-mover.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weir-error.h"
#include "weir-file-system.h"
#include "weir-moved-folder.h"
#include "weir-relocation.h"
#include "weir-store-upkeep.h"

#define ROWS_PER_BATCH 256
/* Originals are removed at least this often, so that a full disk or Cancel wastes little work. */
#define BYTES_PER_BATCH (256 << 20)
#define PERMILLE 1000

/* A Departure is a row whose files are in both folders for now. */
typedef struct
{
  WeirFile *file; /* (owned) */
  GArray *files;  /* (owned) WeirRelocation */
} Departure;

typedef struct
{
  WeirIntake *intake; /* (unowned) */
  const char *from;   /* (unowned) */
  const char *to;     /* (unowned) */
  int *n_moved;       /* (unowned) */
  int *permille;      /* (unowned) */
  guint64 total;
  guint64 passed; /* The rows that have been dealt with have this many bytes. */
  guint64 copied; /* This many bytes of the current row have been copied. */

  GArray *batch; /* (owned) Departure */
  guint64 batch_bytes;
} Mover;

static gboolean
has_whole_file (const WeirFile *file)
{
  return weir_file_has_saved_version (file) || (file->flags & WEIR_FILE_SUPERSEDES) ||
         file->saved.contested != NULL;
}

static guint64
get_size (const WeirFile *file)
{
  return (has_whole_file (file) ? MAX (file->saved.size, 0) : 0) +
         weir_partial_get_size (&file->partial);
}

/* A conflict has two versions. */
static guint
count_files (const WeirFile *file)
{
  return file->saved.contested != NULL && !g_str_equal (file->saved.contested, file->name) ? 2 : 1;
}

static gboolean
set_moving (WeirIntake *intake, gboolean is_moving, GError **error)
{
  weir_store_set_fact (weir_intake_begin_batch (intake), WEIR_FACT_MOVING, is_moving);
  return weir_intake_commit (intake, error);
}

/* ---- Counting ---- */

/* Maps each other folder in which the list has files to a WeirMove that counts them. A folder that
 * is not there has nothing to move. */
static GHashTable *
count_by_folder (WeirIntake *intake, GError **error)
{
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer folder;

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= intake->last_old_id;
       span.first += span.count)
    {
      g_autoptr (GPtrArray) files = weir_files_new ();

      weir_store_load_elsewhere (weir_intake_begin_batch (intake), span, intake->options->folder,
                                 files);
      for (guint i = 0; i < files->len; i++)
        {
          const WeirFile *file = files->pdata[i];
          WeirMove *count = g_hash_table_lookup (folders, file->folder);

          if (!has_whole_file (file) && !file->partial.claimed)
            continue;
          if (count == NULL)
            g_hash_table_insert (folders, g_strdup (file->folder), count = g_new0 (WeirMove, 1));
          count->files += count_files (file);
          count->bytes += get_size (file);
        }
      if (!weir_intake_commit_if_due (intake, error))
        return NULL;
    }
  if (!weir_intake_commit (intake, error))
    return NULL;

  g_hash_table_iter_init (&iter, folders);
  while (g_hash_table_iter_next (&iter, &folder, NULL))
    if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
      g_hash_table_iter_remove (&iter);
  return g_steal_pointer (&folders);
}

static void
add_count (gpointer folder, gpointer count, gpointer sum)
{
  ((WeirMove *) sum)->files += ((WeirMove *) count)->files;
  ((WeirMove *) sum)->bytes += ((WeirMove *) count)->bytes;
}

gboolean
weir_mover_count (WeirIntake *intake, GError **error)
{
  WeirMove *found = &intake->report->findings.move;
  g_autoptr (GHashTable) folders = count_by_folder (intake, error);

  if (folders == NULL)
    return FALSE;
  g_hash_table_foreach (folders, add_count, found);
  return found->files > 0 || set_moving (intake, FALSE, error);
}

/* ---- One row ---- */

static void
clear_departure (gpointer data)
{
  Departure *departure = data;

  weir_file_free (departure->file);
  g_array_unref (departure->files);
}

static void
add_file (Mover *self, GArray *files, const char *name, const char *suffix)
{
  WeirRelocation file = { .from = self->from,
                          .to = self->to,
                          .name = g_strconcat (name, suffix, NULL) };

  g_array_append_val (files, file);
}

static GArray *
list_files (Mover *self, const WeirFile *file)
{
  GArray *files = g_array_new (FALSE, FALSE, sizeof (WeirRelocation));

  g_array_set_clear_func (files, (GDestroyNotify) weir_relocation_clear);
  if (has_whole_file (file))
    add_file (self, files, file->name, "");
  if (file->saved.contested != NULL && !g_str_equal (file->saved.contested, file->name))
    add_file (self, files, file->saved.contested, "");
  if (file->partial.claimed && !weir_state_is_saved (file->state))
    add_file (self, files, file->name,
              weir_partial_get_suffix (file->partial.claimed, self->intake->tools->part_suffix));
  return files;
}

static void
on_copied (gint64 bytes, gpointer user_data)
{
  Mover *self = user_data;

  self->copied += bytes;
  g_atomic_int_set (self->permille, (int) MIN ((double) (self->passed + self->copied) * PERMILLE /
                                                   MAX (self->total, 1),
                                               PERMILLE));
}

/* Takes back the copies of a row that cannot move. Returns FALSE if no other row could move either.
 */
static gboolean
leave (Mover *self, const Departure *departure, int code, GError **error)
{
  g_autofree char *reason = g_strdup_printf (
      _ ("not moved: %s"), code == EEXIST   ? _ ("the new folder has another file of that name")
                           : code == ELOOP  ? _ ("it is a symbolic link, or lies behind one")
                           : code == ESTALE ? _ ("it was changed while it was being copied")
                                            : g_strerror (code));

  for (guint i = 0; i < departure->files->len; i++)
    weir_relocation_undo (&g_array_index (departure->files, WeirRelocation, i));
  if (g_cancellable_set_error_if_cancelled (self->intake->cancellable, error))
    return FALSE;
  if (code == ENOSPC || code == EDQUOT)
    {
      weir_file_system_set_error (error, code, self->to);
      return FALSE;
    }
  if (!weir_file_system_check_folder (self->to, 0, error))
    return FALSE;

  self->intake->report->findings.move.left += count_files (departure->file);
  weir_publisher_add_event (self->intake->tools->publisher,
                            weir_event_new_about (WEIR_EVENT_SKIPPED, departure->file, reason));
  return TRUE;
}

/* Returns the row that has the name of @file in the new folder, or NULL. */
static WeirFile *
find_holder (Mover *self, const WeirFile *file, gboolean *listed)
{
  WeirFile there = *file;

  there.folder = (char *) self->to;
  return weir_store_find_name_holder (weir_intake_begin_batch (self->intake), &there, file->name,
                                      listed);
}

/* Takes over @file. */
static gboolean
place (Mover *self, WeirFile *file, GError **error)
{
  Departure departure = { .file = file, .files = list_files (self, file) };
  gboolean is_taken = FALSE;
  g_autoptr (WeirFile) holder = find_holder (self, file, &is_taken);
  gboolean goes_on = weir_intake_commit (self->intake, error);
  int code = is_taken ? EEXIST : 0;

  for (guint i = 0; goes_on && code == 0 && i < departure.files->len; i++)
    code = weir_relocation_place (&g_array_index (departure.files, WeirRelocation, i), on_copied,
                                  self, self->intake->cancellable);
  self->passed += get_size (file);
  self->copied = 0;
  on_copied (0, self);

  if (goes_on && code == 0 && departure.files->len > 0)
    {
      g_array_append_val (self->batch, departure);
      self->batch_bytes += get_size (file);
      return TRUE;
    }
  if (goes_on && departure.files->len > 0)
    goes_on = leave (self, &departure, code, error);
  clear_departure (&departure);
  return goes_on;
}

static int
remove_originals (const Departure *departure)
{
  GArray *files = departure->files;
  int code = 0;

  for (guint i = 0; i < files->len; i++)
    if (weir_relocation_is_stale (&g_array_index (files, WeirRelocation, i)))
      return ESTALE;
  for (guint i = 0; i < files->len && code == 0; i++)
    code = weir_relocation_finish (&g_array_index (files, WeirRelocation, i));
  return code;
}

/* ---- One folder ---- */

static gboolean
make_batch_durable (Mover *self, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < self->batch->len; i++)
    {
      GArray *files = g_array_index (self->batch, Departure, i).files;

      for (guint j = 0; j < files->len; j++)
        g_ptr_array_add (names, g_array_index (files, WeirRelocation, j).name);
    }
  /* A file that has vanished with its drive would pass for flushed. */
  return weir_file_system_make_durable (self->to, names, error) &&
         weir_file_system_check_folder (self->to, 0, error) &&
         weir_file_system_check_folder (self->from, 0, error);
}

static gboolean
finish_batch (Mover *self, WeirRecord *old_record, GError **error)
{
  WeirMove *found = &self->intake->report->findings.move;
  g_autoptr (GPtrArray) moved = g_ptr_array_new ();

  if (self->batch->len == 0)
    return TRUE;
  if (!make_batch_durable (self, error))
    return FALSE;
  for (guint i = 0; i < self->batch->len; i++)
    {
      const Departure *departure = &g_array_index (self->batch, Departure, i);
      int code = remove_originals (departure);

      if (code == 0)
        g_ptr_array_add (moved, departure->file);
      else
        leave (self, departure, code, NULL);
    }

  weir_record_note_removed (old_record, moved);
  for (guint i = 0; i < moved->len; i++)
    {
      gboolean listed = FALSE;
      g_autoptr (WeirFile) holder = find_holder (self, moved->pdata[i], &listed);

      /* The new folder's own record may tell of the same bytes, or of a file that has gone. */
      if (holder != NULL && !listed)
        weir_store_delete (self->intake->tools->store, holder);
      weir_store_move_row (self->intake->tools->store, moved->pdata[i], self->to);
      found->bytes += get_size (moved->pdata[i]);
      found->files += count_files (moved->pdata[i]);
    }
  g_atomic_int_set (self->n_moved, (int) found->files);
  g_array_set_size (self->batch, 0);
  self->batch_bytes = 0;
  return weir_intake_commit (self->intake, error);
}

/* The rows that were running are on their way back to the queue, and are waited for. */
static GPtrArray *
load_rows (Mover *self, WeirSpan span, GError **error)
{
  while (!g_cancellable_set_error_if_cancelled (self->intake->cancellable, error))
    {
      g_autoptr (GPtrArray) files = weir_files_new ();
      gboolean is_settled = TRUE;

      weir_store_load_elsewhere (weir_intake_begin_batch (self->intake), span, self->to, files);
      if (!weir_intake_commit (self->intake, error))
        return NULL;
      for (guint i = 0; i < files->len; i++)
        is_settled &= !weir_state_is_unsettled (((WeirFile *) files->pdata[i])->state);
      if (is_settled)
        return g_steal_pointer (&files);
      g_usleep (WEIR_INTAKE_BATCH_TIME);
    }
  return NULL;
}

static gboolean
move_span (Mover *self, WeirSpan span, WeirRecord *old_record, GError **error)
{
  g_autoptr (GPtrArray) files = load_rows (self, span, error);
  gboolean goes_on = files != NULL;

  for (guint i = 0; goes_on && i < files->len; i++)
    if (g_str_equal (((WeirFile *) files->pdata[i])->folder, self->from))
      goes_on = place (self, weir_file_copy (files->pdata[i]), error) &&
                (self->batch_bytes < BYTES_PER_BATCH || finish_batch (self, old_record, error));
  return finish_batch (self, old_record, goes_on ? error : NULL) && goes_on;
}

static gboolean
has_room (Mover *self, const WeirMove *count, GError **error)
{
  GStatBuf from;
  GStatBuf to;
  gboolean is_one_disk =
      g_stat (self->from, &from) == 0 && g_stat (self->to, &to) == 0 && from.st_dev == to.st_dev;
  g_autofree char *size = g_format_size (count->bytes);
  g_autofree char *shown = g_filename_display_name (self->to);

  if (!weir_file_system_check_folder (self->to, 0, error))
    return FALSE;
  if (is_one_disk || weir_file_system_check_folder (self->to, (gint64) count->bytes, NULL))
    return TRUE;
  /* Translators: a size, and a folder. */
  g_set_error (
      error, WEIR_ERROR, WEIR_ERROR_DISK,
      _ ("The files (%s) will not fit in “%s”. Free some space, or choose another folder."), size,
      shown);
  return FALSE;
}

static gboolean
move_folder (Mover *self, const WeirMove *count, GError **error)
{
  WeirIntake *intake = self->intake;
  gboolean is_same = weir_relocation_is_same_place (self->from, self->to, "");
  guint n_before = intake->report->findings.move.files;
  WeirRecord *old_record;
  gboolean goes_on = TRUE;

  if (!weir_file_system_check_folder (self->from, 0, error) ||
      (!is_same && !has_room (self, count, error)))
    return FALSE;

  /* Two paths to one folder have one record, which must not be told that the files have left. */
  old_record = weir_record_new_for (intake->tools->record, is_same ? NULL : self->from);
  weir_record_catch_up (old_record, intake->cancellable);
  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH };
       goes_on && span.first <= intake->last_old_id; span.first += span.count)
    goes_on = move_span (self, span, old_record, error);
  g_array_set_size (self->batch, 0);

  if (intake->report->findings.move.files > n_before)
    weir_record_take_over (intake->tools->record, old_record, self->to);
  weir_record_free (old_record);
  return goes_on;
}

gboolean
weir_mover_is_unfinished (WeirStore *store)
{
  gboolean is_unfinished;

  weir_store_begin (store);
  is_unfinished = weir_store_get_fact (store, WEIR_FACT_MOVING) != 0;
  return weir_store_commit (store, NULL) && is_unfinished;
}

gboolean
weir_mover_run (WeirIntake *intake, int *n_moved, int *permille, GError **error)
{
  g_autoptr (GArray) batch = g_array_new (FALSE, FALSE, sizeof (Departure));
  g_autoptr (GHashTable) folders = NULL;
  Mover self = { .intake = intake,
                 .to = intake->options->folder,
                 .n_moved = n_moved,
                 .permille = permille,
                 .batch = batch };
  WeirMove all = { 0 };
  gboolean goes_on = set_moving (intake, TRUE, error);
  GHashTableIter iter;
  gpointer from;
  gpointer count;

  if (!goes_on || (folders = count_by_folder (intake, error)) == NULL)
    return FALSE;
  g_hash_table_foreach (folders, add_count, &all);
  self.total = all.bytes;
  g_array_set_clear_func (batch, clear_departure);
  if (all.files > 0)
    g_mkdir (self.to, 0777);

  g_hash_table_iter_init (&iter, folders);
  while (goes_on && g_hash_table_iter_next (&iter, &from, &count))
    {
      self.from = from;
      goes_on = move_folder (&self, count, error);
    }
  if (goes_on || (g_cancellable_is_cancelled (intake->cancellable) &&
                  !g_cancellable_is_cancelled (intake->tools->closing)))
    set_moving (intake, FALSE, NULL);
  return goes_on;
}
