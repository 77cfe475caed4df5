#include "weir-source-files.h"

#include "weir-source-facts.h"
#include "weir-store-source-sums.h"

/* Sets the checksum of @file, which @sum then owns, and returns whether @file must be held back.
 * Without its checksum, an update could not tell whether a saved file has changed. */
static gboolean
must_wait (const WeirSourceFiles *self, WeirEntry *file, const char *name, char **sum)
{
  WeirStore *store = weir_intake_begin_batch (self->intake);

  if (file->checksum != NULL || name == NULL || g_str_has_suffix (name, "/"))
    return FALSE;
  if (weir_store_awaits_sums (store, self->source, file->name))
    return TRUE;
  file->checksum = *sum = weir_store_find_source_sum (store, self->source, file->name);
  return *sum == NULL && !self->is_listing_over &&
         weir_store_had_checksum (store, self->source, name);
}

static gboolean
add_or_hold (const WeirSourceFiles *self, WeirEntry file, gboolean is_held, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (self->intake);
  g_autofree char *name = weir_source_facts_replace_top (file.name, self->top);
  g_autofree char *sum = NULL;

  if (!weir_intake_is_for_other_shard (self->intake, file.url, self->source, name) &&
      must_wait (self, &file, name, &sum))
    {
      if (!is_held)
        weir_store_hold_file (store, &file);
      return weir_intake_commit_if_due (self->intake, error);
    }

  if (is_held)
    weir_store_release_file (store, &file);
  file.name = name;
  return weir_intake_add (self->intake, &file, error);
}

gboolean
weir_source_files_add (const WeirSourceFiles *self, WeirEntry file, GError **error)
{
  return add_or_hold (self, file, FALSE, error);
}

gboolean
weir_source_files_add_sum (const WeirSourceFiles *self, const WeirEntry *sum, GError **error)
{
  WeirStore *store = weir_intake_begin_batch (self->intake);
  g_autofree char *name = weir_source_facts_replace_top (sum->name, self->top);

  weir_store_add_source_sum (store, self->source, sum->name, sum->checksum);
  weir_store_add_late_sum (store, self->source, name, sum->checksum);
  return weir_intake_commit_if_due (self->intake, error);
}

gboolean
weir_source_files_release (const WeirSourceFiles *self, const char *scope, GError **error)
{
  g_autoptr (GPtrArray) strings = g_ptr_array_new_with_free_func (g_free);
  WeirEntry file = { .source = self->source };

  /* Otherwise each of a folder's many checksum files would cost a pass over all of its files. */
  if (weir_store_awaits_sums (weir_intake_begin_batch (self->intake), self->source, scope))
    return TRUE;

  while (weir_store_next_held_file (weir_intake_begin_batch (self->intake), scope, &file, strings))
    if (!add_or_hold (self, file, TRUE, error))
      return FALSE;
  return TRUE;
}
