/* Gives a whole part file its final name. */

#include "weir-target-file-private.h"

#include <errno.h>
#include <stdio.h>

#include "weir-backup.h"
#include "weir-file-name.h"
#include "weir-saved-file.h"

/* A possible placeholder is saved, but the version before it is then kept too. */
static void
note_placeholder (WeirResult *result, const WeirFile *file, WeirNameRegistry *registry)
{
  gboolean replaces = (result->flags & WEIR_FILE_BEING_UPDATED) == WEIR_FILE_BEING_UPDATED;
  gboolean renamed = weir_file_was_led_to_other_name (file);
  gboolean looks_wrong = (result->flags & WEIR_FILE_PLACEHOLDER) ||
                         (replaces && renamed && (result->flags & WEIR_FILE_OWN_NAME));

  if (result->last.final_url != NULL && result->saved.checksum == NULL)
    result->n_placeholders =
        MAX (weir_name_registry_count_placeholders (registry, file), (guint) looks_wrong);
  result->flags &= ~(WEIR_FILE_PLACEHOLDER | WEIR_FILE_OWN_NAME);
  result->flags |= renamed ? 0 : WEIR_FILE_OWN_NAME;
  if (result->n_placeholders > 0)
    result->flags |= WEIR_FILE_PLACEHOLDER | (replaces ? WEIR_FILE_MISMATCHED : 0);
}

/* A source's file belongs at its path. In a plain list, two files that want one name only clash. */
void
weir_target_file_note_displacer (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirResult *result = self->result;
  WeirFile file = preview (self);
  g_autoptr (WeirFile) holder = NULL;

  /* An earlier row that has yet to start has the name too. */
  if (result->saved.contested == NULL && self->displacer != NULL &&
      !weir_name_registry_is_taken (registry, &file, self->displacer, &holder))
    {
      result->saved.contested = g_steal_pointer (&self->displacer);
      result->flags |= WEIR_FILE_CONFLICT;
    }
}

static void
note_conflict (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirResult *result = self->result;

  weir_target_file_note_displacer (self, registry);
  if (g_strcmp0 (result->saved.contested, result->name) == 0)
    g_clear_pointer (&result->saved.contested, g_free);

  if (result->saved.contested == NULL)
    result->flags &= ~(WEIR_FILE_CONFLICT | WEIR_FILE_EDITED);
  else if (result->flags & WEIR_FILE_CHANGED)
    result->flags |= WEIR_FILE_CONFLICT;
}

void
weir_target_file_announce (WeirTargetFile *self, WeirNameRegistry *registry)
{
  WeirResult *result = self->result;
  WeirFile file = preview (self);

  if (!is_due (self, WEIR_STEP_RENAME))
    {
      weir_store_write (registry->store, &file, WEIR_COLUMNS_PARTIAL);
      return;
    }

  /* The checksum is looked up in the transaction that marks the row as committing, so that no
   * checksum can be loaded in between. */
  weir_target_file_find_checksum (self, registry);
  if (self->part.checksum != NULL && !self->part.touched &&
      g_strcmp0 (self->part.checksum, get_checksum (self)) == 0)
    weir_target_file_note_match (self);
  if (weir_target_file_needs_verifying (self))
    {
      file = preview (self);
      weir_store_write (registry->store, &file, WEIR_COLUMNS_PARTIAL);
      return;
    }

  note_placeholder (result, &file, registry);
  note_conflict (self, registry);
  result->flags &= ~WEIR_FILE_DAMAGED;
  result->flags |= result->flags & WEIR_FILE_MISMATCHED ? WEIR_FILE_SET_ASIDE : 0;

  file = preview (self);
  file.state = WEIR_STATE_COMMITTING;
  weir_store_save (registry->store, &file);
  self->progress = ANNOUNCED;
}

void
weir_target_file_rename (WeirTargetFile *self)
{
  const char *base = weir_file_name_get_base (self->result->name);
  gboolean mismatched = (self->result->flags & WEIR_FILE_MISMATCHED) != 0;
  int code = mismatched ? weir_saved_file_set_aside (self->parent, base, self->file->id) : 0;

  if (self->options->backup_folder != NULL && !mismatched &&
      (self->result->flags & WEIR_FILE_BEING_UPDATED) == WEIR_FILE_BEING_UPDATED &&
      !weir_backup_keep (self->options->backup_folder, self->result->folder, self->result->name,
                         &self->result->error))
    return;

  if (code == 0 && !mismatched && weir_name_claim_may_replace (self->result->flags, self->options))
    code = renameat (self->parent, self->part_base, self->parent, base) == 0 ? 0 : errno;
  else if (code == 0)
    code = weir_file_system_rename_new (self->parent, self->part_base, base);

  /* Somebody may have taken the name during the download: the user, or another process. */
  if (code == EEXIST && self->options->existing == WEIR_EXISTING_SKIP)
    weir_target_file_skip (self);
  else if (code == EEXIST || code == EISDIR)
    weir_target_file_seek_name (self);
  else if (check (self, code))
    self->progress = RENAMED;
}
