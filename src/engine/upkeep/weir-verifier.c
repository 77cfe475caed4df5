#include "config.h"

#include "weir-verifier.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-export.h"
#include "weir-file-audit.h"
#include "weir-path.h"
#include "weir-saved-file.h"
#include "weir-store-upkeep.h"
#include "weir-url.h"
#include "weir-whereabouts.h"

#define ROWS_PER_BATCH 2048
/* An MD5 has this many hex digits. */
#define SHORTEST_CHECKSUM 32

typedef struct
{
  WeirFile *file; /* (unowned) */
  WeirIntegrity integrity;
  const char *why; /* (unowned) (nullable) */
  char *sha256;    /* (owned) (nullable) */
} Row;

typedef struct
{
  const WeirVerification *verification; /* (unowned) */
  Row *rows;                            /* (unowned) */
  guint n_rows;
  int next;      /* Atomic. */
  guint last_id; /* The last id of the whole list. */
} Batch;

static gpointer
read_files (gpointer data)
{
  Batch *batch = data;
  const WeirVerification *verification = batch->verification;
  GCancellable *cancellable = verification->intake->cancellable;
  guint i;

  while ((i = g_atomic_int_add (&batch->next, 1)) < batch->n_rows &&
         !g_cancellable_is_cancelled (cancellable))
    {
      Row *row = &batch->rows[i];

      g_atomic_int_set (verification->permille,
                        (int) ((row->file->id - 1) * 1000.0 / batch->last_id));
      row->integrity = weir_file_audit (
          row->file, verification->manifest != NULL ? &row->sha256 : NULL, &row->why, cancellable);
      g_atomic_int_inc (verification->n_read);
    }
  return NULL;
}

static void
read_batch (Batch *batch)
{
  g_autoptr (GPtrArray) threads = g_ptr_array_new ();

  for (guint i = 1; i < MIN (g_get_num_processors (), batch->n_rows); i++)
    g_ptr_array_add (threads, g_thread_new ("weir-verify", read_files, batch));
  read_files (batch);
  for (guint i = 0; i < threads->len; i++)
    g_thread_join (threads->pdata[i]);
}

/* ---- The manifest ---- */

static gint64 *
hash_path (const char *path)
{
  gint64 hash = (gint64) weir_url_hash (g_str_has_prefix (path, "./") ? path + 2 : path);

  return g_memdup2 (&hash, sizeof hash);
}

/* Returns the hashes of the paths that the manifest at @path lists, as they are written there. */
static GHashTable *
read_old_manifest (const char *path)
{
  GHashTable *paths = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  FILE *stream = weir_path_is_stream (path) ? NULL : fopen (path, "re");
  char line[2 * PATH_MAX];

  while (stream != NULL && fgets (line, sizeof line, stream) != NULL)
    {
      const char *checksum = line + (line[0] == '\\');
      gsize length = strspn (checksum, G_CSET_DIGITS "abcdefABCDEF");

      line[strcspn (line, "\r\n")] = '\0';
      if (length >= SHORTEST_CHECKSUM && checksum[length] == ' ' && checksum[length + 1] != '\0')
        g_hash_table_add (paths, hash_path (checksum + length + strlen ("  ")));
    }
  if (stream != NULL)
    fclose (stream);
  return paths;
}

/* A manifest may be the only evidence left of what a missing or damaged file held. */
static gboolean
check_nothing_is_dropped (const WeirVerification *verification, GError **error)
{
  guint count = g_hash_table_size (verification->dropped);
  g_autofree char *shown = g_filename_display_name (verification->manifest);

  if (count > 0)
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_FAILED,
        ngettext (
            "“%s” is left as it was, because it lists %'u file that Weir cannot vouch for now. Mend the folder, or choose another name.",
            "“%s” is left as it was, because it lists %'u files that Weir cannot vouch for now. Mend the folder, or choose another name.",
            count),
        shown, count);
  return count == 0;
}

/* Weir's own names hold no backslash or line break, but a folder's may. */
static void
write_line (const WeirVerification *verification, FILE *stream, const Row *row)
{
  const char *folder = verification->intake->options->folder;
  g_autofree gint64 *hash = NULL;
  g_autofree char *path = g_strcmp0 (row->file->folder, folder) == 0
                              ? g_strdup (row->file->name)
                              : weir_file_dup_path (row->file);
  g_autoptr (GString) name = g_string_new (g_str_equal (path, "-") ? "./-" : path);
  guint n_escapes = g_string_replace (name, "\\", "\\\\", 0);

  n_escapes += g_string_replace (name, "\n", "\\n", 0);
  fprintf (stream, "%s%s  %s\n", n_escapes > 0 ? "\\" : "", row->sha256, name->str);
  hash = hash_path (name->str);
  g_hash_table_remove (verification->dropped, hash);
}

/* ---- Verifying ---- */

/* A command that is repeated must report the same, so its damaged rows stay saved. In a window,
 * damaged rows wait to be fetched again. */
static void
mark (WeirIntake *intake, const Row *row)
{
  WeirFile *file = row->file;
  WeirFileFlags before = file->flags;
  WeirState state = file->state;
  gint64 time = file->saved.time;
  g_autoptr (WeirFile) now = NULL;

  if (weir_file_awaits_mending (file))
    return;

  if (intake->tools->mode != WEIR_ENGINE_INTERACTIVE && state == WEIR_STATE_DONE)
    {
      file->flags = (before & ~WEIR_FILE_DAMAGED) |
                    (row->integrity == WEIR_INTEGRITY_DAMAGED ? WEIR_FILE_DAMAGED : 0);
      if (file->flags != before)
        weir_store_set_flags (weir_intake_begin_batch (intake), file);
      return;
    }

  if (row->integrity != WEIR_INTEGRITY_DAMAGED && row->integrity != WEIR_INTEGRITY_MISSING)
    return;

  weir_intake_commit (intake, NULL);
  weir_saved_file_plan_mending (file, WEIR_FILE_MISMATCHED);
  now = weir_store_get (weir_intake_begin_batch (intake), file->id);
  if (intake->tools->mode != WEIR_ENGINE_INTERACTIVE ||
      (now != NULL && now->state == state && !weir_state_is_unsettled (state) &&
       now->saved.time == time))
    weir_store_save (intake->tools->store, file);
}

static void
conclude (const WeirVerification *verification, const Row *row, FILE *stream)
{
  WeirAudit *found = &verification->intake->report->findings.audit;
  guint *const counts[] = { &found->intact, &found->unknown, &found->missing, &found->damaged };

  ++*counts[row->integrity];
  if (row->integrity == WEIR_INTEGRITY_DAMAGED || row->integrity == WEIR_INTEGRITY_MISSING)
    weir_publisher_add_event (verification->intake->tools->publisher,
                              weir_event_new_about (row->integrity == WEIR_INTEGRITY_DAMAGED
                                                        ? WEIR_EVENT_DAMAGED
                                                        : WEIR_EVENT_MISSING,
                                                    row->file, row->why));

  if (stream == NULL)
    mark (verification->intake, row);
  else if (row->sha256 != NULL)
    write_line (verification, stream, row);
}

/* A checksum that the user has just given outranks the recorded one. Only the copies of the rows
 * in memory change. */
static void
hold_to_given_checksums (WeirStore *store, GPtrArray *files)
{
  for (guint i = 0; weir_store_has_sums (store) && i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];
      g_autofree char *given = NULL;

      g_clear_pointer (&file->expected.checksum, g_free);
      given = weir_store_find_checksum (store, file);
      if (given == NULL || g_strcmp0 (given, file->saved.checksum) == 0)
        continue;
      g_free (file->saved.checksum);
      file->saved.checksum = g_steal_pointer (&given);
      file->saved.fingerprint = -1;
    }
}

static gboolean
is_wanted (const WeirVerification *verification, const WeirFile *file)
{
  return weir_spans_contain (verification->rows, file->id) &&
         !weir_intake_is_for_other_shard (verification->intake, file->links.url,
                                          file->expected.source, file->expected.name);
}

static gboolean
verify_all (FILE *stream, gpointer user_data, GError **error)
{
  const WeirVerification *verification = user_data;
  WeirIntake *intake = verification->intake;
  const char *folder =
      intake->tools->mode == WEIR_ENGINE_INTERACTIVE ? NULL : intake->options->folder;

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= intake->last_old_id;
       span.first += span.count)
    {
      g_autoptr (GPtrArray) files = weir_files_new ();
      g_autofree Row *rows = g_new0 (Row, ROWS_PER_BATCH);
      gboolean cancelled;

      weir_store_load_saved (weir_intake_begin_batch (intake), span, folder, files);
      if (stream == NULL && folder != NULL)
        hold_to_given_checksums (intake->tools->store, files);
      if (!weir_intake_commit (intake, error))
        return FALSE;

      for (guint i = files->len; i > 0; i--)
        if (!is_wanted (verification, files->pdata[i - 1]))
          g_ptr_array_remove_index (files, i - 1);
      for (guint i = 0; i < files->len; i++)
        rows[i].file = files->pdata[i];
      read_batch (&(Batch){ .verification = verification,
                            .rows = rows,
                            .n_rows = files->len,
                            .last_id = intake->last_old_id });

      cancelled = g_cancellable_set_error_if_cancelled (intake->cancellable, error);
      for (guint i = 0; i < files->len; i++)
        {
          if (!cancelled)
            conclude (verification, &rows[i], stream);
          g_free (rows[i].sha256);
        }
      if (cancelled)
        return FALSE;
    }
  return weir_intake_commit (intake, error) &&
         (stream == NULL || check_nothing_is_dropped (verification, error));
}

gboolean
weir_verifier_run (WeirVerification *verification, GError **error)
{
  g_autoptr (GHashTable) dropped = NULL;

  if (verification->intake->tools->mode == WEIR_ENGINE_INTERACTIVE &&
      !weir_whereabouts_check_folder (verification->intake, error))
    return FALSE;
  if (verification->manifest == NULL)
    return verify_all (NULL, verification, error);
  if (!weir_intake_commit (verification->intake, error))
    return FALSE;

  dropped = read_old_manifest (verification->manifest);
  verification->dropped = dropped;
  return weir_export_write (verification->intake->tools->store, verification->manifest, verify_all,
                            verification, error);
}
