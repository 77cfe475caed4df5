#include "weir-name-registry.h"

#include "weir-file-name.h"
#include "weir-letter-case.h"
#include "weir-part-file.h"
#include "weir-saved-file.h"
#include "weir-url.h"

/* A wish is the name that an unnamed row will want. One transaction reads this many rows'
 * wishes. */
#define ROWS_PER_BATCH 8192

/* A placeholder is met again long before this many other redirects have gone by. */
#define MAX_TARGETS 10000

/* This list holds the registries of all open lists. The lock makes removing a registry wait
 * until nobody reads its queue. */
static GRWLock all_lock;
static GSList *all_registries;

/* GLib's tables hold numbers as pointers. */
static gpointer
as_pointer (guint64 number)
{
  return GSIZE_TO_POINTER (number); /* NOLINT(performance-no-int-to-ptr) */
}

static gpointer
hash_name (const char *name)
{
  g_autofree char *folded =
      g_str_is_ascii (name) ? g_ascii_strdown (name, -1) : weir_file_name_dup_folded (name);

  return as_pointer (weir_url_hash (folded));
}

/* Wishes are read without knowing which rows are a source's, so their keys have no reserved
 * characters. */
static gpointer
get_wish_key (const char *name)
{
  g_autofree char *plain = g_strdelimit (g_strdup (name), WEIR_RESERVED_CHARACTERS, '_');

  return hash_name (plain);
}

static gpointer
hash_wish (const WeirNameRegistry *self, const char *url, const char *expected_name)
{
  WeirFileNameHints hints = { .url = url,
                              .listed_name = expected_name,
                              .keep_paths = self->keep_paths };
  g_autofree char *name = weir_file_name_choose (&hints, self->suffix);

  return hash_name (name);
}

static void
note_wish (guint id, const char *url, const char *expected_name, gpointer user_data)
{
  WeirNameRegistry *self = user_data;
  gpointer wish = hash_wish (self, url, expected_name);

  if (!g_hash_table_contains (self->wishes, wish))
    g_hash_table_insert (self->wishes, wish, as_pointer (id));
}

gboolean
weir_name_registry_is_ready (WeirNameRegistry *self,
                             const WeirFile *asker,
                             const WeirOptions *options)
{
  WeirSpan span;

  if (self->keep_paths != options->keep_paths)
    {
      g_hash_table_remove_all (self->wishes);
      self->last_wisher = 0;
      self->keep_paths = options->keep_paths;
    }
  if (asker->id <= self->last_wisher + 1)
    return TRUE;

  span = (WeirSpan){ .first = self->last_wisher + 1,
                     .count = MIN (asker->id - 1 - self->last_wisher, ROWS_PER_BATCH) };
  weir_store_each_unnamed (self->store, span, note_wish, self);
  self->last_wisher += span.count;
  return asker->id == self->last_wisher + 1;
}

static gboolean
is_wanted_earlier (WeirNameRegistry *self, const WeirFile *asker, const char *name)
{
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->wishes, get_wish_key (name)));
  g_autoptr (WeirFile) wisher = id != 0 && id < asker->id ? weir_store_get (self->store, id) : NULL;
  g_autofree char *wish = wisher != NULL && wisher->name == NULL
                              ? weir_file_dup_wanted_name (wisher, self->keep_paths, self->suffix)
                              : NULL;

  if (wish != NULL && asker->expected.source != 0 && weir_letter_case_matters (asker->folder))
    return g_str_equal (wish, name);
  return wish != NULL && hash_name (wish) == hash_name (name);
}

gboolean
weir_name_registry_is_taken (WeirNameRegistry *self,
                             const WeirFile *asker,
                             const char *name,
                             WeirFile **holder)
{
  gboolean listed = FALSE;
  g_autoptr (WeirFile) found = weir_store_find_name_holder (self->store, asker, name, &listed);

  if (found == NULL)
    return is_wanted_earlier (self, asker, name);

  if (!listed && !weir_state_is_unsettled (found->state))
    *holder = g_steal_pointer (&found);
  return TRUE;
}

/* Signed links to one file differ from day to day in nothing but their query. */
static gboolean
is_same_file_on_server (const WeirFile *file, const WeirFile *other)
{
  g_autofree char *path = weir_file_name_dup_url_path (file->links.url);
  g_autofree char *other_path = weir_file_name_dup_url_path (other->links.url);

  return path != NULL && g_strcmp0 (path, other_path) == 0 && weir_file_name_is_data_file (path);
}

static gboolean
has_left_nothing (const WeirNameRegistry *self, const WeirFile *file)
{
  g_autofree char *part_path = g_strconcat (file->folder, "/", file->name, self->suffix, NULL);

  return weir_saved_file_look (file) == WEIR_FOUND_MISSING &&
         !g_file_test (part_path, G_FILE_TEST_EXISTS);
}

gboolean
weir_name_registry_release (WeirNameRegistry *self,
                            WeirFile *holder,
                            const WeirFile *asker,
                            WeirExisting existing)
{
  gboolean superseded = existing != WEIR_EXISTING_RENAME && is_same_file_on_server (holder, asker);
  g_autoptr (WeirFile) relisted = NULL;

  /* While a list is still coming in, the holder may yet turn up in it. */
  if (!superseded &&
      (g_atomic_int_get (&self->n_unread_lists) > 0 || !has_left_nothing (self, holder)))
    return FALSE;

  weir_part_file_delete (holder->folder, holder->name, self->suffix, &holder->partial);
  weir_file_give_up_name (holder);

  weir_store_begin (self->store);
  relisted = weir_store_get (self->store, holder->id);
  if (relisted == NULL)
    {
      weir_store_write (self->store, holder, WEIR_COLUMNS_NAME);
      weir_store_save (self->store, holder);
    }
  return weir_store_commit (self->store, NULL) && relisted == NULL;
}

void
weir_name_registry_reserve (WeirNameRegistry *self, const WeirFile *file)
{
  if (file->id == self->last_wisher + 1)
    self->last_wisher++;
  else if (file->id <= self->last_wisher &&
           g_hash_table_lookup (self->wishes, get_wish_key (file->name)) == as_pointer (file->id))
    g_hash_table_remove (self->wishes, get_wish_key (file->name));

  if (file->state == WEIR_STATE_COMMITTING)
    weir_store_save (self->store, file);
  else
    weir_store_write (self->store, file, WEIR_COLUMNS_NAME);
}

gboolean
weir_name_registry_is_held (WeirNameRegistry *self, const WeirFile *asker, const char *name)
{
  gboolean listed = FALSE;
  g_autoptr (WeirFile) holder = weir_store_find_name_holder (self->store, asker, name, &listed);

  return holder != NULL && (listed || holder->state != WEIR_STATE_DONE ||
                            g_atomic_int_get (&self->n_unread_lists) > 0);
}

gboolean
weir_name_registry_has_holder (WeirNameRegistry *self, const WeirFile *asker, const char *name)
{
  g_autoptr (WeirFile) holder = weir_store_find_name_holder (self->store, asker, name, NULL);

  return holder != NULL;
}

void
weir_name_registry_adopt (WeirNameRegistry *self, const WeirFile *file)
{
  WeirStore *store = self->store;
  gboolean listed = FALSE;
  g_autoptr (WeirFile) holder = weir_store_find_name_holder (store, file, file->name, &listed);

  if (holder != NULL)
    {
      weir_file_give_up_name (holder);
      weir_store_write (store, holder, WEIR_COLUMNS_NAME);
      weir_store_save (store, holder);
    }
  weir_name_registry_reserve (self, file);
  weir_store_save (store, file);
}

static gboolean
has_listed_name (WeirNameRegistry *self, const char *name)
{
  g_autoptr (WeirFile) holder = NULL;
  gboolean listed = FALSE;

  weir_store_begin (self->store);
  holder = weir_store_find_name_holder (self->store, &(WeirFile){ .folder = self->folder }, name,
                                        &listed);
  weir_store_commit (self->store, NULL);
  return holder != NULL && listed;
}

gboolean
weir_name_registry_is_foreign (WeirNameRegistry *self, const char *folder, const char *name)
{
  G_GNUC_UNUSED g_autoptr (GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new (&all_lock);

  for (const GSList *link = all_registries; link != NULL; link = link->next)
    {
      WeirNameRegistry *other = link->data;

      if (other != self && g_str_equal (other->folder, folder) && has_listed_name (other, name))
        return TRUE;
    }
  return FALSE;
}

guint
weir_name_registry_count_placeholders (WeirNameRegistry *self, const WeirFile *file)
{
  g_autofree char *asked = weir_file_name_dup_url_path (file->links.url);
  g_autofree char *final = weir_file_name_dup_url_path (file->last.final_url);
  gpointer target = as_pointer (weir_url_hash (file->last.final_url));
  gpointer first = NULL;

  /* "latest" may well be another name for a file. "a.jpg" and "b.jpg" are hardly the same one. */
  if (asked == NULL || final == NULL || !weir_file_name_is_data_file (asked) ||
      g_str_equal (weir_file_name_get_base (asked), weir_file_name_get_base (final)))
    return 0;

  if (g_hash_table_lookup_extended (self->targets, target, NULL, &first) &&
      first != as_pointer (file->id))
    {
      g_hash_table_insert (self->targets, target, NULL);
      if (first != NULL)
        weir_store_add_flags (self->store, GPOINTER_TO_UINT (first), WEIR_FILE_PLACEHOLDER);
      return first != NULL ? 2 : 1;
    }

  if (g_hash_table_size (self->targets) == MAX_TARGETS)
    g_hash_table_remove_all (self->targets);
  g_hash_table_insert (self->targets, target,
                       file->flags & WEIR_FILE_PLACEHOLDER ? NULL : as_pointer (file->id));
  return 0;
}

WeirNameRegistry *
weir_name_registry_new (WeirStore *store, WeirRecord *record, const char *part_suffix)
{
  WeirNameRegistry *self = g_new0 (WeirNameRegistry, 1);

  self->store = store;
  self->record = record;
  self->suffix = part_suffix;
  self->wishes = g_hash_table_new (NULL, NULL);
  self->targets = g_hash_table_new (NULL, NULL);
  return self;
}

void
weir_name_registry_set_folder (WeirNameRegistry *self, const char *folder)
{
  G_GNUC_UNUSED g_autoptr (GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new (&all_lock);

  all_registries = g_slist_remove (all_registries, self);
  g_free (self->folder);
  self->folder = g_strdup (folder);
  if (folder != NULL)
    all_registries = g_slist_prepend (all_registries, self);
}

void
weir_name_registry_free (WeirNameRegistry *self)
{
  weir_name_registry_set_folder (self, NULL);
  g_hash_table_unref (self->wishes);
  g_hash_table_unref (self->targets);
  g_free (self);
}
