/* This file has the record's life cycle, and its ways to open files. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weir-file-name.h"
#include "weir-letter-case.h"
#include "weir-record-private.h"
#include "weir-store-record.h"

#define FACT_ID "record id"
#define FACT_FOLLOWED "follows record"
#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)
#define MAX_FILES 100000
#define MAX_SMALL_FILE (256 << 10)
#define README                                                                                     \
  "Weir keeps a record here of where the files in this folder came from. It holds no passwords.\n" \
  "If you delete it, no file is lost, but the next update takes longer and cannot tell your edits.\n"

void
weir_record_close (WeirRecordFd *fd)
{
  if (*fd >= 0)
    close (*fd);
  *fd = -1;
}

/* The rows of a folder that the queue comes back to may have gone to another folder meanwhile. */
static void
read_anew (WeirRecord *self)
{
  g_autoptr (GHashTable) positions = NULL;

  weir_store_begin (self->store);
  positions = weir_store_load_positions (self->store, self->folder);
  if (g_hash_table_size (positions) > 0)
    weir_store_set_position (self->store, self->folder, WHOLE_RECORD, -1);
  weir_store_commit (self->store, NULL);
}

GMutexLocker *
weir_record_lock (WeirRecord *self)
{
  GMutexLocker *locker = g_mutex_locker_new (&self->lock);
  g_autofree char *next = g_atomic_pointer_exchange (&self->next_folder, NULL);

  self->use = g_atomic_int_get (&self->next_use);
  if (next == NULL || g_strcmp0 (next, self->folder) == 0)
    return locker;
  weir_record_release_all (self);
  g_clear_pointer (&self->sizes, g_hash_table_unref);
  g_hash_table_remove_all (self->parts);
  g_free (self->folder);
  self->folder = g_steal_pointer (&next);
  read_anew (self);
  if (self->run.started != 0)
    g_atomic_int_set (&self->is_kept, weir_record_make (self));
  return locker;
}

int
weir_record_open (WeirRecord *self, const char *subfolder, gboolean writes)
{
  g_autofree char *path =
      self->folder != NULL ? g_build_filename (self->folder, WEIR_RECORD_FOLDER, NULL) : NULL;
  g_auto (WeirRecordFd) dir = -1;

  if (path == NULL || (writes && self->use == WEIR_RECORD_READ_ONLY))
    return -1;
  dir = open (path, FOLDER_FLAGS | O_NOFOLLOW);
  if (dir >= 0 && subfolder == NULL)
    weir_letter_case_learn (self->folder);
  if (subfolder == NULL)
    return g_steal_fd (&dir);
  if (dir >= 0 && writes)
    mkdirat (dir, subfolder, 0777);
  return dir >= 0 ? openat (dir, subfolder, FOLDER_FLAGS | O_NOFOLLOW) : -1;
}

gboolean
weir_record_make (WeirRecord *self)
{
  g_autofree char *path =
      self->folder != NULL ? g_build_filename (self->folder, WEIR_RECORD_FOLDER, NULL) : NULL;
  gboolean is_new = path != NULL && self->use == WEIR_RECORD_ALWAYS && mkdir (path, 0777) == 0;
  g_auto (WeirRecordFd) dir = weir_record_open (self, NULL, TRUE);
  g_autoptr (GString) text = g_string_new (README);

  if (is_new && dir >= 0)
    {
      weir_record_write_small (dir, "README", text);
      weir_record_write_small (dir, ".gitignore", g_string_assign (text, "*\n"));
    }
  return dir >= 0 && faccessat (dir, ".", W_OK, 0) == 0;
}

GHashTable *
weir_record_list (int dir)
{
  GHashTable *sizes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  DIR *entries = dir >= 0 ? fdopendir (openat (dir, ".", FOLDER_FLAGS)) : NULL;
  const struct dirent *entry;
  struct stat status;

  while (entries != NULL && (entry = readdir (entries)) != NULL &&
         g_hash_table_size (sizes) < MAX_FILES)
    if (g_str_has_suffix (entry->d_name, ".jsonl") &&
        fstatat (dir, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG (status.st_mode))
      g_hash_table_insert (sizes, g_strdup (entry->d_name),
                           g_memdup2 (&(gint64){ status.st_size }, sizeof (gint64)));
  if (entries != NULL)
    closedir (entries);
  return sizes;
}

GStrv
weir_record_read_small (int dir, const char *name)
{
  g_auto (WeirRecordFd) fd =
      dir >= 0 ? openat (dir, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;
  g_autofree char *text = fd >= 0 ? g_malloc (MAX_SMALL_FILE + 1) : NULL;
  gssize size = fd >= 0 ? read (fd, text, MAX_SMALL_FILE) : -1;

  if (size <= 0)
    return NULL;
  text[size] = '\0';
  return g_strsplit (text, "\n", -1);
}

/* A new file is made each time, because an existing one could be a hard link to any other. */
void
weir_record_write_small (int dir, const char *name, const GString *text)
{
  g_autofree char *aside = g_strconcat (name, ".new", NULL);
  g_auto (WeirRecordFd) fd = -1;

  if (dir < 0)
    return;
  unlinkat (dir, aside, 0);
  fd = openat (dir, aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd < 0 || write (fd, text->str, text->len) != (gssize) text->len)
    {
      unlinkat (dir, aside, 0);
      return;
    }
  /* Renaming over a file would make ext4 write the new one out at once. */
  unlinkat (dir, name, 0);
  renameat (dir, aside, dir, name);
}

void
weir_record_change_id (WeirRecord *self)
{
  g_clear_pointer (&self->own_id, g_free);
  weir_store_set_fact (self->store, FACT_ID, 0);
}

char *
weir_record_dup_own_name (WeirRecord *self)
{
  gint64 id;

  if (self->own_id == NULL)
    {
      weir_store_begin (self->store);
      id = weir_store_get_fact (self->store, FACT_ID);
      if (id == 0)
        id = (gint64) ((guint64) g_random_int () << 31 ^ g_random_int ()) | 1;
      weir_store_set_fact (self->store, FACT_ID, id);
      weir_store_commit (self->store, NULL);
      self->own_id = g_strdup_printf ("%016" G_GINT64_MODIFIER "x", id);
    }
  return g_strconcat (self->own_id, ".jsonl", NULL);
}

void
weir_record_set_folder (WeirRecord *self, const char *folder)
{
  g_free (g_atomic_pointer_exchange (&self->next_folder, g_strdup (folder)));
}

void
weir_record_set_use (WeirRecord *self, WeirRecordUse use)
{
  g_atomic_int_set (&self->next_use, use);
}

void
weir_record_follow (WeirRecord *self)
{
  weir_store_begin (self->store);
  weir_store_set_fact (self->store, FACT_FOLLOWED, TRUE);
  weir_store_commit (self->store, NULL);
  g_atomic_int_set (&self->is_followed, TRUE);
}

gboolean
weir_record_is_followed (WeirRecord *self)
{
  return g_atomic_int_get (&self->is_followed);
}

gboolean
weir_record_is_kept (WeirRecord *self)
{
  return g_atomic_int_get (&self->is_kept);
}

WeirRecord *
weir_record_new (WeirStore *store,
                 const WeirOptions *options,
                 WeirRecordUse use,
                 WeirRecordFunc on_saved_by_other,
                 gpointer user_data)
{
  WeirRecord *self = g_new (WeirRecord, 1);

  *self = (WeirRecord){ .store = store,
                        .use = use,
                        .next_use = use,
                        .part_suffix = weir_options_dup_part_suffix (options),
                        .on_saved_by_other = on_saved_by_other,
                        .user_data = user_data,
                        .folder = g_strdup (options->folder),
                        .parts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };
  g_mutex_init (&self->lock);
  for (gsize i = 0; i < N_CLAIM_FILES; i++)
    self->claim_files[i] = -1;

  weir_store_begin (store);
  self->is_followed = weir_store_get_fact (store, FACT_FOLLOWED) != 0;
  weir_store_commit (store, NULL);
  return self;
}

void
weir_record_free (WeirRecord *self)
{
  weir_record_release_all (self);
  g_clear_pointer (&self->sizes, g_hash_table_unref);
  g_hash_table_unref (self->parts);
  g_mutex_clear (&self->lock);
  g_free (self->own_id);
  g_free (self->folder);
  g_free (self->next_folder);
  g_free (self->part_suffix);
  g_free (self);
}
