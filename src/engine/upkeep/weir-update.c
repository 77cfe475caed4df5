#include "config.h"

#include "weir-update.h"

#include <glib/gi18n-lib.h>

#include "weir-file-audit.h"
#include "weir-file-name.h"
#include "weir-part-file.h"
#include "weir-queries.h"
#include "weir-saved-file.h"
#include "weir-signed-link.h"
#include "weir-source-removal.h"
#include "weir-store-sources.h"
#include "weir-store-upkeep.h"
#include "weir-url.h"
#include "weir-whereabouts.h"

#define ROWS_PER_BATCH 256

/* A Round is what the current listing of one source says about the files that it has not found. */
typedef struct
{
  WeirSourceFacts *source;  /* (owned) (nullable) */
  WeirSelection *selection; /* (owned) */
  gboolean is_whole;
  gboolean has_files;
  gboolean is_told; /* The user has been told that the round is not whole. */
} Round;

static void
round_free (gpointer data)
{
  g_autofree Round *round = data;

  g_clear_pointer (&round->source, weir_source_facts_free);
  weir_selection_free (round->selection);
}

/* Returns a table that maps a source's number to its Round. */
static GHashTable *
rounds_new (void)
{
  return g_hash_table_new_full (g_int_hash, g_int_equal, g_free, round_free);
}

/* Returns the round that has looked for @file, or NULL if none has. */
static Round *
find_seeker (WeirStore *store, const WeirFile *file, GHashTable *rounds)
{
  guint number = file->expected.source;
  Round *round = g_hash_table_lookup (rounds, &number);
  g_autofree char *path = NULL;

  if (number == 0)
    return NULL;
  if (round == NULL)
    {
      g_autofree char *stored = weir_store_dup_selection (store, number);

      round = g_new0 (Round, 1);
      round->source = weir_store_load_source (store, number);
      round->selection = weir_selection_parse (stored);
      round->is_whole = weir_store_is_round_whole (store, number, &round->has_files);
      g_hash_table_insert (rounds, g_memdup2 (&number, sizeof number), round);
    }
  if (round->source == NULL || !round->source->is_listed)
    return NULL;
  path = weir_source_facts_replace_top (file->expected.name, round->source->own_top);
  return weir_selection_wants_listed (round->selection, path, file->links.url) ? round : NULL;
}

static gboolean
is_for_other_shard (const WeirIntake *intake, const WeirFile *file)
{
  return weir_intake_is_for_other_shard (intake, file->links.url, file->expected.source,
                                         file->expected.name);
}

/* ---- Beginning ---- */

/* The round of such a source is never whole, so its files count as not checked. */
static void
ask_for_address (WeirIntake *intake, const WeirSourceFacts *source)
{
  g_autofree char *bare = g_strndup (source->address, strcspn (source->address, "?"));
  g_autofree char *shown = weir_url_redact (bare);
  g_autofree char *message = g_strdup_printf (
      _ ("The address %s has a part that may be secret, which the folder’s record leaves out. Give the whole address again."),
      shown);

  weir_store_open_source (weir_intake_begin_batch (intake), source->address, source->choices, NULL);
  weir_publisher_add_problem (intake->tools->publisher, message);
  intake->report->sources++;
}

static gboolean
list_again (WeirIntake *intake, GPtrArray *sources, GError **error)
{
  for (guint i = 0; i < sources->len; i++)
    {
      const WeirSourceFacts *source = sources->pdata[i];
      g_autoptr (WeirSelection) selection = weir_selection_parse (source->choices);

      if (weir_signed_link_is_hidden (source->address))
        ask_for_address (intake, source);
      else if (!weir_intake_add_source (intake, &(WeirEntry){ .url = source->address }, selection,
                                        error))
        return FALSE;
    }
  return TRUE;
}

/* A row that a listing comes to waits for it, since the file may have changed or gone. */
static gboolean
is_due_without_listing (WeirStore *store, const WeirFile *file, GHashTable *rounds)
{
  return (file->state == WEIR_STATE_DONE || file->state == WEIR_STATE_PASSED_OVER ||
          weir_state_get_group (file->state) == WEIR_GROUP_FAILED) &&
         (file->expected.listing != NULL || find_seeker (store, file, rounds) == NULL);
}

/* Has the saved files checked, and the failed rows retried, that no listing will come to. */
static gboolean
recheck_other_files (WeirIntake *intake, GError **error)
{
  g_autoptr (GHashTable) rounds = rounds_new ();

  for (guint id = 1; id <= intake->last_old_id; id++)
    {
      WeirStore *store = weir_intake_begin_batch (intake);
      g_autoptr (WeirFile) file = weir_store_get (store, id);

      if (file != NULL && is_due_without_listing (store, file, rounds))
        weir_known_rows_add (intake->known, WEIR_KNOWN_RELISTED, g_steal_pointer (&file), NULL);
      if (!weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_same_source (gconstpointer one, gconstpointer other)
{
  return ((const WeirSourceFacts *) one)->number == ((const WeirSourceFacts *) other)->number;
}

/* A list that follows its folder has every source that another program has brought there. */
static void
add_sources_of_folder (WeirIntake *intake, GPtrArray *sources)
{
  g_autoptr (GPtrArray) others =
      weir_store_load_sources_of (weir_intake_begin_batch (intake), intake->options->folder);

  for (guint i = 0; i < others->len;)
    if (g_ptr_array_find_with_equal_func (sources, others->pdata[i], is_same_source, NULL))
      i++;
    else
      g_ptr_array_add (sources, g_ptr_array_steal_index (others, i));
}

gboolean
weir_update_begin (WeirIntake *intake, GError **error)
{
  g_autoptr (GPtrArray) sources = NULL;

  if (intake->tools->mode == WEIR_ENGINE_INTERACTIVE && !weir_whereabouts_require (intake, error))
    return FALSE;
  if (!weir_intake_commit (intake, error) ||
      !weir_query_each_span (intake->tools->store, NULL, weir_store_forget_changes, NULL,
                             intake->cancellable, error))
    return FALSE;
  if (intake->tools->mode != WEIR_ENGINE_INTERACTIVE)
    return TRUE;
  if (!weir_source_removal_catch_up (intake, error))
    return FALSE;

  sources = weir_store_load_listed_sources (weir_intake_begin_batch (intake));
  if (weir_record_is_followed (intake->tools->record))
    add_sources_of_folder (intake, sources);
  return list_again (intake, sources, error) && recheck_other_files (intake, error);
}

/* ---- A folder as a list ---- */

/* @last_list is that of the last command, whose unfinished rows belong to the folder too. */
static gboolean
take_files (WeirIntake *intake, gint64 last_list, GError **error)
{
  gboolean updates = weir_purpose_seeks_changes (intake->options->purpose);
  g_autoptr (GHashTable) rounds = rounds_new ();

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= intake->last_old_id;
       span.first += span.count)
    {
      WeirStore *store = weir_intake_begin_batch (intake);
      g_autoptr (GPtrArray) files = weir_files_new ();

      weir_store_load_saved (store, span, intake->options->folder, files);
      weir_store_load_unfinished (store, span, last_list, files);
      for (guint i = 0; i < files->len; i++)
        {
          const WeirFile *file = files->pdata[i];
          gboolean is_unfinished_source = file->expected.source != 0 && file->name == NULL;
          WeirFile *unlisted = NULL;

          if (file->id <= intake->last_old_id && file->expected.listing == NULL &&
              !is_unfinished_source && !is_for_other_shard (intake, file) &&
              !(updates && find_seeker (store, file, rounds) != NULL))
            unlisted = weir_store_get_remembered (store, file->id);
          if (unlisted != NULL)
            weir_intake_add_known (intake, unlisted);
        }
      if (!weir_intake_commit (intake, error) || !weir_intake_commit_if_due (intake, error))
        return FALSE;
    }
  return TRUE;
}

/* The record knows no link of a plain list that was not started, but it knows those that were. */
static gboolean
take_started_links (WeirIntake *intake, GError **error)
{
  g_autoptr (GPtrArray) parts = weir_record_load_parts (intake->tools->record);

  for (guint i = 0; i < parts->len; i++)
    {
      const WeirFile *file = parts->pdata[i];
      WeirEntry entry = { .url = file->links.url,
                          .name = file->expected.name,
                          .provenance = weir_file_get_provenance (file, file->links.url) };
      gboolean listed = FALSE;
      g_autoptr (WeirFile) known =
          weir_store_find (weir_intake_begin_batch (intake), entry.url, &listed);

      if (file->expected.source == 0 && known == NULL && !weir_intake_add (intake, &entry, error))
        return FALSE;
    }
  return weir_intake_commit (intake, error);
}

gboolean
weir_update_take_folder (WeirIntake *intake, GError **error)
{
  WeirRecord *record = intake->tools->record;
  gboolean is_interactive = intake->tools->mode == WEIR_ENGINE_INTERACTIVE;
  g_autoptr (GPtrArray) sources =
      weir_store_load_sources_of (weir_intake_begin_batch (intake), intake->options->folder);
  gint64 last_list = weir_store_find_last_list (intake->tools->store);
  g_autoptr (GArray) runs = NULL;

  for (guint i = 0; i < sources->len; i++)
    weir_store_list_source (intake->tools->store, ((WeirSourceFacts *) sources->pdata[i])->number);
  if (!weir_intake_commit (intake, error))
    return FALSE;
  if (is_interactive)
    weir_record_follow (record);
  runs = weir_record_load_runs (record);

  /* Only listing a source again can show what an unfinished run has left to do. */
  if (is_interactive && runs->len > 0 && g_array_index (runs, WeirPastRun, 0).is_complete)
    g_ptr_array_set_size (sources, 0);
  intake->report->lacks_list = weir_record_has_stopped_list (record);
  return list_again (intake, sources, error) && take_files (intake, last_list, error) &&
         take_started_links (intake, error);
}

/* ---- Ending ---- */

/* Returns whether the file is no longer in the folder, so that its row can be forgotten. */
static gboolean
deal_with_gone (WeirIntake *intake, WeirFile *file, gboolean may_remove)
{
  const WeirOptions *options = intake->options;
  g_autoptr (GError) error = NULL;
  g_autofree char *kept = NULL;
  const char *why;

  if (file->expected.source != 0 && weir_saved_file_look (file) == WEIR_FOUND_MISSING &&
      (file->name == NULL || g_file_test (file->folder, G_FILE_TEST_IS_DIR)))
    {
      if (file->name != NULL)
        weir_part_file_delete (file->folder, file->name, intake->tools->part_suffix,
                               &file->partial);
      weir_publisher_add_event (
          intake->tools->publisher,
          weir_event_new_about (WEIR_EVENT_GONE, file,
                                _ ("no longer on the server, nor in the folder")));
      return TRUE;
    }
  may_remove = may_remove && options->remove_gone && g_strcmp0 (file->folder, options->folder) == 0;
  if (may_remove &&
      (file->saved.contested != NULL ||
       weir_file_audit (file, NULL, &why, intake->cancellable) != WEIR_INTEGRITY_INTACT))
    kept = g_strdup (_ ("no longer on the server; kept, because it may have been edited"));
  else if (may_remove && !weir_purpose_saves (options->purpose))
    kept = g_strdup (_ ("no longer on the server; would be removed"));
  else if (may_remove && weir_saved_file_remove (file, options->backup_folder, FALSE, &error))
    {
      intake->report->findings.changes.removed++;
      weir_publisher_add_event (
          intake->tools->publisher,
          weir_event_new_about (WEIR_EVENT_REMOVED, file, _ ("no longer on the server")));
      return TRUE;
    }
  else if (may_remove)
    {
      kept = g_strdup_printf (_ ("no longer on the server, but cannot be removed: %s"),
                              error->message);
      intake->report->findings.changes.unremoved++;
    }

  weir_publisher_add_event (
      intake->tools->publisher,
      weir_event_new_about (WEIR_EVENT_GONE, file,
                            kept != NULL ? kept
                                         : _ ("no longer on the server; nothing was deleted")));
  return FALSE;
}

static void
tell_of_unchecked (WeirIntake *intake, Round *round)
{
  g_autofree char *shown = round->is_told ? NULL : weir_url_mask_secrets (round->source->address);
  g_autofree char *message =
      shown != NULL
          ? g_strdup_printf (
                _ ("The listing of %s may be incomplete, so the saved files that it lacks were not checked."),
                shown)
          : NULL;

  if (message != NULL)
    weir_publisher_add_problem (intake->tools->publisher, message);
  round->is_told = TRUE;
}

/* A row that has failed or was passed over needs no further try once its file has gone. */
static void
stop_failing (WeirStore *store, const WeirFile *marked)
{
  g_autoptr (WeirFile) file = weir_file_copy (marked);
  gboolean is_saved = weir_file_has_saved_version (file);

  /* A conflict ends with the server's version if that was never fetched. */
  if (file->name != NULL && g_strcmp0 (file->saved.contested, file->name) == 0)
    {
      g_clear_pointer (&file->saved.contested, g_free);
      is_saved = TRUE;
    }
  weir_file_conclude (file, is_saved ? WEIR_STATE_DONE : WEIR_STATE_SKIPPED, NULL);
  file->flags &= ~(WEIR_FILE_TO_RECHECK | WEIR_FILE_UNTIL_DONE);
  file->cause = WEIR_CAUSE_NONE;
  weir_store_save (store, file);
}

/* Marks the files in @span that this update has not found, and counts those outside the list.
 * The files that have gone are moved to @gone, and those of them that may be removed to @removable.
 */
static void
mark_unseen (
    WeirIntake *intake, WeirSpan span, GHashTable *rounds, GPtrArray *gone, GPtrArray *removable)
{
  WeirStore *store = weir_intake_begin_batch (intake);
  g_autoptr (GPtrArray) files = weir_files_new ();

  weir_store_load_unseen (store, span, files);
  for (guint i = 0; i < files->len; i++)
    {
      const WeirFile *file = files->pdata[i];
      g_autoptr (WeirFile) unlisted = weir_store_get_remembered (store, file->id);
      gboolean was_asked = (file->flags & WEIR_FILE_GONE) != 0;
      Round *round = find_seeker (store, file, rounds);
      WeirFile marked = *file;

      if (!was_asked &&
          (round == NULL || is_for_other_shard (intake, file) ||
           (unlisted != NULL && g_strcmp0 (file->folder, intake->options->folder) != 0)))
        continue;
      marked.flags |= was_asked || round->is_whole ? WEIR_FILE_GONE : WEIR_FILE_UNCHECKED;
      weir_store_set_flags (store, &marked);
      if (!was_asked && !round->is_whole)
        tell_of_unchecked (intake, round);
      if (unlisted != NULL)
        intake->report->findings.changes.of[weir_file_get_outcome (&marked)]++;
      else if ((marked.flags & WEIR_FILE_GONE) &&
               (file->state == WEIR_STATE_PASSED_OVER ||
                weir_state_get_group (file->state) == WEIR_GROUP_FAILED))
        stop_failing (store, &marked);
      /* A listing with no file at all may be that of a server whose disk is not mounted. */
      if (marked.flags & WEIR_FILE_GONE)
        g_ptr_array_add (!was_asked && round->has_files ? removable : gone, weir_file_copy (file));
    }
}

static gboolean
end_span (WeirIntake *intake, WeirSpan span, GHashTable *rounds, GError **error)
{
  g_autoptr (GPtrArray) gone = weir_files_new ();
  g_autoptr (GPtrArray) removable = weir_files_new ();
  g_autoptr (GPtrArray) forgotten = g_ptr_array_new ();

  mark_unseen (intake, span, rounds, gone, removable);
  weir_store_count_changes (intake->tools->store, span, &intake->report->findings.changes);
  if (gone->len + removable->len == 0)
    return weir_intake_commit_if_due (intake, error);
  if (!weir_intake_commit (intake, error))
    return FALSE;

  for (guint i = 0; i < gone->len + removable->len; i++)
    {
      WeirFile *file = i < gone->len ? gone->pdata[i] : removable->pdata[i - gone->len];

      if (deal_with_gone (intake, file, i >= gone->len))
        g_ptr_array_add (forgotten, file);
    }
  weir_record_note_removed (intake->tools->record, forgotten);
  for (guint i = 0; i < forgotten->len; i++)
    weir_store_delete (weir_intake_begin_batch (intake), forgotten->pdata[i]);
  return weir_intake_commit_if_due (intake, error);
}

/* Returns the name that @file would have had if no other file had been in its way, or NULL. */
static char *
dup_first_choice (const WeirFile *file)
{
  g_autoptr (GString) name = g_string_new (file->name);

  if (g_string_replace (name, "_/", "/", 0) > 0 && g_strcmp0 (name->str, file->expected.name) == 0)
    return g_strdup (name->str);
  return weir_file_name_dup_unnumbered (file->name, file->id);
}

/* A removed file may have held the name of another file or of its folder, as when a file on the
 * server has become a folder. */
static void
take_freed_name (const WeirFile *displaced, gpointer user_data)
{
  WeirIntake *intake = user_data;
  WeirStore *store = intake->tools->store;
  g_autoptr (WeirFile) file = weir_file_copy (displaced);
  g_autofree char *name = dup_first_choice (file);
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  gboolean is_held;

  weir_store_begin (store);
  is_held = name == NULL || weir_name_registry_has_holder (intake->tools->registry, file, name);
  if (!weir_store_commit (store, NULL) || is_held || !weir_saved_file_move (file, name))
    return;

  g_free (file->name);
  file->name = g_steal_pointer (&name);
  g_ptr_array_add (files, file);
  weir_record_note_files (intake->tools->record, files);
  weir_store_begin (store);
  weir_store_write (store, file, WEIR_COLUMNS_NAME);
  weir_store_save (store, file);
  weir_store_commit (store, NULL);
}

gboolean
weir_update_end (WeirIntake *intake, GError **error)
{
  g_autoptr (GHashTable) rounds = rounds_new ();

  for (WeirSpan span = { .first = 1, .count = ROWS_PER_BATCH }; span.first <= intake->last_old_id;
       span.first += span.count)
    if (!end_span (intake, span, rounds, error))
      return FALSE;
  return intake->report->findings.changes.removed == 0 ||
         (weir_intake_commit (intake, error) &&
          weir_query_each_file (intake->tools->store, weir_store_load_displaced, take_freed_name,
                                intake, intake->cancellable, error));
}
