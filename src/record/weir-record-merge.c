/* This file decides what a line of the record changes in the queue. The record's files are read in
 * no particular order, so where a line and a row disagree, the disk decides, and then the time. */

#include <sys/stat.h>

#include "weir-record-private.h"
#include "weir-selection.h"
#include "weir-signed-link.h"
#include "weir-store-record.h"
#include "weir-store-sources.h"

/* A file's line may be read before the line of its source. */
#define UNKNOWN_ADDRESS "unknown:"

/* The values say how well a version agrees with the file that has its name. */
typedef enum
{
  FIT_NO_FILE,
  FIT_OTHER_SIZE,
  FIT_SIZE,
  FIT_SIZE_AND_TIME,
} Fit;

static void
swap (char **first, char **second)
{
  char *text = *first;

  *first = *second;
  *second = text;
}

/* A top folder has one source. If the record was lost for a time, two queues may have given that
 * source different ids and addresses. */
static WeirSourceFacts *
find_source (WeirRecord *self, const WeirSourceFacts *source)
{
  WeirSourceFacts *known = weir_store_find_source (self->store, source->id, source->address);
  g_autoptr (GPtrArray) others =
      known == NULL ? weir_store_load_sources_of (self->store, self->folder) : NULL;

  for (guint i = 0; others != NULL && i < others->len; i++)
    {
      const WeirSourceFacts *other = others->pdata[i];

      if (g_strcmp0 (other->top, source->top) == 0 &&
          g_strcmp0 (other->own_top, source->own_top) == 0 && other->recorded == 0)
        return g_ptr_array_steal_index (others, i);
    }
  return known;
}

static void
merge_source (WeirRecord *self, WeirSourceFacts *source)
{
  g_autoptr (WeirSourceFacts) known = find_source (self, source);
  g_autofree char *public = known != NULL ? weir_source_facts_dup_public (known->address) : NULL;
  g_autofree char *choices = source->choices;

  source->recorded = weir_record_line_hash_source (source);
  /* Choices add up only since the source was last forgotten or followed again. */
  if (known != NULL && source->since < known->since)
    source->choices = g_strdup (known->choices);
  else
    source->choices = weir_selection_unite (
        known != NULL && source->since == known->since ? known->choices : NULL,
        choices != NULL ? choices : "");
  if (known == NULL)
    {
      weir_store_save_source (self->store, source);
      return;
    }

  /* The queue's own address may have the login or the query that the line lacks. */
  if (source->changed_at >= known->changed_at &&
      !weir_store_is_being_listed (self->store, known->number) &&
      !g_str_equal (public, source->address))
    swap (&known->address, &source->address);
  if (known->top == NULL || source->changed_at >= known->changed_at)
    {
      swap (&known->id, &source->id);
      swap (&known->top, &source->top);
      swap (&known->own_top, &source->own_top);
      known->changed_at = source->changed_at;
      known->recorded = source->recorded;
    }
  if (source->since > known->since)
    {
      known->since = source->since;
      known->is_forgotten = source->is_forgotten;
    }
  swap (&known->choices, &source->choices);
  weir_store_save_source (self->store, known);
}

static guint
ensure_source (WeirRecord *self, const char *id)
{
  guint number = weir_store_find_source_number (self->store, id);
  g_autofree char *address = number == 0 ? g_strconcat (UNKNOWN_ADDRESS, id, NULL) : NULL;
  WeirSourceFacts source = { .number = number, .id = (char *) id, .address = address };

  if (number == 0)
    weir_store_save_source (self->store, &source);
  return source.number;
}

/* No transaction may be open while Weir waits for the disk. */
static Fit
measure_fit (WeirRecord *self, const WeirFile *file)
{
  g_autofree char *path = weir_file_dup_path (file);
  struct stat status;
  gboolean exists;

  weir_store_commit (self->store, NULL);
  exists = path != NULL && stat (path, &status) == 0 && S_ISREG (status.st_mode);
  weir_store_begin (self->store);

  if (!exists || status.st_size != file->saved.size)
    return exists ? FIT_OTHER_SIZE : FIT_NO_FILE;
  return status.st_mtime == file->saved.time ? FIT_SIZE_AND_TIME : FIT_SIZE;
}

/* A row that recovery has put back to its old version knows that version only by its bytes. */
static gboolean
is_later_version (const WeirSaved *line, const WeirSaved *row)
{
  if (row->fetched_at == 0 && row->fingerprint >= 0)
    return line->size != row->size || line->fingerprint != row->fingerprint;
  return line->fetched_at > row->fetched_at;
}

static gboolean
line_wins (WeirRecord *self, const WeirFile *row, const WeirFile *file)
{
  gint64 standing = weir_store_get_standing (self->store, row->id);
  gboolean is_newer = file->saved.fetched_at >= row->saved.fetched_at;
  Fit fit = measure_fit (self, file);
  Fit own = weir_file_has_saved_version (row) ? measure_fit (self, row) : FIT_NO_FILE;

  /* The row may have been taken or edited while the queue was free. */
  if (weir_store_get_standing (self->store, row->id) != standing)
    return FALSE;
  if (!weir_file_has_saved_version (row))
    return fit > (row->flags & WEIR_FILE_SUPERSEDES ? FIT_SIZE : FIT_NO_FILE);
  /* An update has found the row's version outdated, and a line about that same version changes
   * nothing. */
  if ((row->flags & WEIR_FILE_OUTDATED) && !is_later_version (&file->saved, &row->saved))
    return FALSE;
  return fit != own ? fit > own : is_newer;
}

static WeirFile *
find_holder (WeirRecord *self, const char *name, gboolean *listed)
{
  g_autoptr (WeirFile) holder = weir_store_find_name_holder (
      self->store, &(WeirFile){ .folder = self->folder }, name, listed);

  return holder != NULL && g_str_equal (holder->name, name) ? g_steal_pointer (&holder) : NULL;
}

/* Returns the row that is about the same file as @file, unless it has a name in another folder. */
static WeirFile *
find_twin (WeirRecord *self, const WeirFile *file, gboolean *listed)
{
  g_autoptr (WeirFile) row = NULL;

  if (file->expected.source != 0 && file->expected.name != NULL)
    row = weir_store_find_by_path (self->store, file->expected.source, file->expected.name, NULL,
                                   listed);
  /* If a source has several files at one path, all but one have numbered names. */
  if (row != NULL && !g_str_equal (file->expected.name, file->name) &&
      file->saved.contested == NULL)
    {
      weir_file_free (row);
      row = weir_store_find_by_path (self->store, file->expected.source, file->expected.name,
                                     file->links.url, listed);
    }
  if (file->expected.source == 0)
    row = weir_store_find (self->store, file->links.url, listed);

  if (row == NULL || (row->name != NULL && !g_str_equal (row->folder, self->folder)))
    return NULL;
  return g_steal_pointer (&row);
}

static gboolean
is_twin (const WeirFile *row, const WeirFile *file)
{
  return weir_record_line_identify (row) == weir_record_line_identify (file) ||
         weir_signed_link_is_same_file (row->links.url, file->links.url);
}

static void
overwrite (WeirRecord *self, WeirFile *row, WeirFile *file, gboolean listed)
{
  gboolean is_being_updated =
      listed && weir_file_has_saved_version (row) && !weir_state_is_saved (row->state);
  g_autofree char *url = file->links.url;

  /* The row's own link may have the login or the query that the line lacks. */
  file->id = row->id;
  file->links.url = g_strdup (
      listed || weir_signed_link_is_same_file (row->links.url, url) ? row->links.url : url);
  file->links.mirrors = g_strdup (row->links.mirrors);
  if (is_being_updated)
    {
      file->state = row->state;
      file->cause = row->cause;
      file->reason = g_strdup (row->reason);
      file->flags |= WEIR_FILE_TO_RECHECK;
    }
  weir_store_overwrite (self->store, row, file);
  if (listed && !is_being_updated && !weir_state_is_saved (row->state))
    self->on_saved_by_other (file, self->user_data);
}

static void
merge_file (WeirRecord *self, WeirFile *file)
{
  gboolean listed = FALSE;
  g_autoptr (WeirFile) row = find_holder (self, file->name, &listed);

  file->saved.recorded = weir_record_line_hash_file (file);
  if (row != NULL && !is_twin (row, file))
    {
      /* Another link has since been saved under this name. */
      if (listed || weir_state_is_unsettled (row->state) || !line_wins (self, row, file))
        return;
      weir_store_delete (self->store, row);
      g_clear_pointer (&row, weir_file_free);
    }
  if (row == NULL)
    row = find_twin (self, file, &listed);

  if (row == NULL)
    weir_store_insert (self->store, file, weir_record_is_followed (self));
  else if (weir_state_is_unsettled (row->state))
    return;
  else if (weir_file_has_saved_version (row) &&
           weir_record_line_hash_file (row) == file->saved.recorded)
    {
      row->saved.recorded = file->saved.recorded;
      weir_store_set_recorded (self->store, row);
    }
  else if (line_wins (self, row, file))
    overwrite (self, row, file, listed);
}

static void
merge_removal (WeirRecord *self, const WeirFile *file)
{
  gboolean listed = FALSE;
  g_autoptr (WeirFile) row = find_holder (self, file->name, &listed);
  gint64 standing = row != NULL ? weir_store_get_standing (self->store, row->id) : 0;

  if (row != NULL && row->state == WEIR_STATE_DONE && (!listed || weir_record_is_followed (self)) &&
      measure_fit (self, row) == FIT_NO_FILE &&
      weir_store_get_standing (self->store, row->id) == standing)
    weir_store_delete (self->store, row);
}

void
weir_record_merge (WeirRecord *self, WeirRecordLine *line)
{
  if (line->type == WEIR_LINE_SOURCE)
    merge_source (self, line->source);
  else if (line->type == WEIR_LINE_REMOVED)
    merge_removal (self, line->file);
  else if (line->type == WEIR_LINE_FILE)
    {
      line->file->folder = g_strdup (self->folder);
      line->file->expected.source =
          line->source_id != NULL ? ensure_source (self, line->source_id) : 0;
      merge_file (self, line->file);
    }
}
