#include "weir-handover.h"

#include <sys/stat.h>

#include "weir-file-audit.h"
#include "weir-file-name.h"
#include "weir-part-file.h"
#include "weir-reserved-characters.h"
#include "weir-saved-file.h"

void
weir_handover_init (WeirHandover *self, const WeirListTools *tools)
{
  const WeirOptions *options = tools->options;
  gboolean saves = weir_purpose_saves (options->purpose);
  gboolean may_adopt = options->folder != NULL && (saves || tools->mode == WEIR_ENGINE_BATCH);

  /* A command that saves nothing works on a copy of its queue, where it can mark rows as it likes.
   */
  *self = (WeirHandover){ .saves = saves,
                          .adopts = may_adopt && options->existing == WEIR_EXISTING_RENAME,
                          .adopts_for_sources =
                              may_adopt &&
                              weir_options_get_existing (options, TRUE) == WEIR_EXISTING_RENAME,
                          .keep_paths = options->keep_paths,
                          .folder = g_strdup (options->folder) };
}

void
weir_handover_clear (WeirHandover *self)
{
  g_free (self->folder);
}

/* Returns FALSE if another program has any of the claims. Those rows are marked as passed over. */
static gboolean
claim (WeirRecord *record, GPtrArray *files)
{
  gboolean has_all = TRUE;

  for (guint i = 0; i < files->len; i++)
    if (!weir_record_claim (record, files->pdata[i]))
      {
        ((WeirFile *) files->pdata[i])->state = WEIR_STATE_PASSED_OVER;
        has_all = FALSE;
      }
  return has_all;
}

/* The record changes no row that is taken, so the rows go back to the queue while it is read. */
static void
put_back (WeirStore *store, GPtrArray *files)
{
  weir_store_begin (store);
  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      if (file->state == WEIR_STATE_TAKEN)
        file->state = WEIR_STATE_WAITING;
      weir_store_save (store, file);
    }
  weir_store_commit (store, NULL);
}

/* Takes the rows in @batch again as they are now, and moves those that no longer wait to @dropped.
 */
static void
take_again (WeirHandover *self, WeirStore *store, GPtrArray *batch, GPtrArray *dropped)
{
  for (guint i = batch->len; i > 0; i--)
    {
      WeirFile *before = batch->pdata[i - 1];
      g_autoptr (WeirFile) now =
          before->state == WEIR_STATE_WAITING ? weir_store_get (store, before->id) : NULL;

      if (before->expected.listing != NULL)
        continue;
      self->n_passed_over += before->state == WEIR_STATE_PASSED_OVER;
      self->n_saved += now != NULL && now->state == WEIR_STATE_DONE;
      if (now == NULL || now->state != WEIR_STATE_WAITING)
        {
          g_ptr_array_add (dropped, g_ptr_array_steal_index (batch, i - 1));
          continue;
        }
      now->state = WEIR_STATE_TAKEN;
      weir_store_save (store, now);
      weir_file_free (before);
      batch->pdata[i - 1] = g_steal_pointer (&now);
    }
}

/* Returns the rows of all batches that are downloads. The array does not own them. */
static GPtrArray *
list_downloads (GPtrArray *batches)
{
  GPtrArray *files = g_ptr_array_new ();

  for (guint i = 0; i < batches->len; i++)
    for (guint j = 0; j < ((GPtrArray *) batches->pdata[i])->len; j++)
      {
        WeirFile *file = ((GPtrArray *) batches->pdata[i])->pdata[j];

        if (file->expected.listing == NULL)
          g_ptr_array_add (files, file);
      }
  return files;
}

static void
drop_what_others_do (WeirHandover *self, const WeirListTools *tools, GPtrArray *batches)
{
  g_autoptr (GPtrArray) files = list_downloads (batches);
  g_autoptr (GPtrArray) dropped = weir_files_new ();

  if (files->len == 0 || (claim (tools->record, files) && !weir_record_has_news (tools->record)))
    return;
  put_back (tools->store, files);
  weir_record_catch_up (tools->record, tools->closing);

  weir_store_begin (tools->store);
  for (guint i = 0; i < batches->len; i++)
    take_again (self, tools->store, batches->pdata[i], dropped);
  weir_store_commit (tools->store, NULL);
  for (guint i = 0; i < dropped->len; i++)
    weir_record_release (tools->record, dropped->pdata[i]);
}

static char *
dup_wanted_name (const WeirHandover *self, const WeirListTools *tools, const WeirFile *file)
{
  char *name = weir_file_dup_wanted_name (file, self->keep_paths, tools->part_suffix);

  weir_reserved_characters_fit (self->folder, name);
  return name;
}

/* A name's number is the id of its row. Under another row's number, a source's file would not be
 * seen to have missed its path. */
static gboolean
has_foreign_number (const WeirHandover *self,
                    const WeirListTools *tools,
                    const WeirFile *file,
                    const char *name)
{
  g_autofree char *wanted = dup_wanted_name (self, tools, file);
  g_autofree char *unnumbered = weir_file_name_dup_unnumbered (name, file->id);

  return file->expected.source != 0 && file->name == NULL && unnumbered == NULL &&
         strchr (name, '(') != NULL && !g_str_equal (name, wanted);
}

static void
take_part_file (const WeirHandover *self, const WeirListTools *tools, WeirFile *file)
{
  g_autoptr (WeirFile) part = weir_record_take_part (tools->record, file);
  WeirPartial own = file->partial;

  /* The row's own account also has the stamp that spares reading the part file back. */
  if (part == NULL ||
      (own.claimed && weir_partial_get_size (&own) >= weir_partial_get_size (&part->partial)))
    return;
  if (has_foreign_number (self, tools, file, part->name))
    {
      weir_part_file_delete (part->folder, part->name, tools->part_suffix, &part->partial);
      return;
    }
  part->id = file->id;
  weir_store_begin (tools->store);
  if (!weir_name_registry_has_holder (tools->registry, part, part->name))
    {
      g_free (file->folder);
      g_free (file->name);
      file->folder = g_steal_pointer (&part->folder);
      file->name = g_steal_pointer (&part->name);
      file->partial = part->partial;
      part->partial = own;
      weir_name_registry_reserve (tools->registry, file);
    }
  weir_store_commit (tools->store, NULL);
}

static void
find_candidate (const WeirHandover *self, const WeirListTools *tools, WeirFile *file)
{
  g_autofree char *name = dup_wanted_name (self, tools, file);
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  struct stat status;
  WeirLikeness likeness;

  if (lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return;
  likeness = weir_file_judge_candidate (file, status.st_size, &status.st_mtim);

  weir_store_begin (tools->store);
  if (!weir_name_registry_has_holder (tools->registry, &(WeirFile){ .folder = self->folder }, name))
    file->candidate =
        (WeirCandidate){ .likeness = likeness, .size = status.st_size, .time = status.st_mtime };
  weir_store_commit (tools->store, NULL);
}

/* A row may wait for its metadata request from one run to another, while the user changes the file.
 */
static void
look_again (WeirFile *file, GCancellable *cancellable)
{
  WeirFound found = weir_saved_file_look (file);

  file->flags &= ~WEIR_FILE_EDITED;
  if (found == WEIR_FOUND_CHANGED && !weir_file_audit_recognise (file, cancellable))
    file->flags |= WEIR_FILE_EDITED;
  else if (found == WEIR_FOUND_MISSING && g_file_test (file->folder, G_FILE_TEST_IS_DIR))
    {
      weir_saved_file_plan_mending (file, WEIR_FILE_MISMATCHED);
      file->flags |= WEIR_FILE_WAS_MISSING;
      file->state = WEIR_STATE_TAKEN;
    }
}

void
weir_handover_review (WeirHandover *self, const WeirListTools *tools, GPtrArray *batches)
{
  gboolean shares = self->saves && weir_record_is_kept (tools->record);
  g_autoptr (GPtrArray) files = NULL;

  if (shares)
    drop_what_others_do (self, tools, batches);
  files = list_downloads (batches);
  if (shares && files->len > 0)
    weir_record_find_parts (tools->record);

  for (guint i = 0; i < files->len; i++)
    {
      WeirFile *file = files->pdata[i];

      if (tools->mode == WEIR_ENGINE_INTERACTIVE && (file->flags & WEIR_FILE_TO_RECHECK) &&
          file->saved.contested == NULL)
        look_again (file, tools->closing);
      if (shares)
        take_part_file (self, tools, file);
      if ((file->expected.source != 0 ? self->adopts_for_sources : self->adopts) &&
          file->name == NULL && file->expected.checksum == NULL &&
          !weir_store_has_sums (tools->store))
        find_candidate (self, tools, file);
    }
}
