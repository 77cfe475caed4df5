/* Each part file has a small note of its own in the record, which whoever has the claim rewrites.
 * Appending these notes instead would make the record grow for as long as a download lasts. */

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "weir-file-name.h"
#include "weir-record-private.h"
#include "weir-signed-link.h"

static char *
dup_note_name (const WeirFile *file)
{
  return g_strdup_printf ("%016" G_GINT64_MODIFIER "x.jsonl", weir_record_line_identify (file));
}

static WeirRecordLine
read_note (int dir, const char *name)
{
  g_auto (GStrv) lines = weir_record_read_small (dir, name);
  g_auto (WeirRecordLine) format =
      weir_record_line_parse (lines != NULL && lines[0] != NULL ? lines[0] : "");

  return weir_record_line_parse (
      lines != NULL && format.format == WEIR_RECORD_FORMAT && lines[1] != NULL ? lines[1] : "");
}

void
weir_record_note_part (WeirRecord *self, const WeirFile *file)
{
  WEIR_RECORD_LOCKED (self);
  gboolean has_part = file->name != NULL && file->partial.claimed && file->partial.ranges != NULL &&
                      !weir_state_is_saved (file->state) &&
                      g_strcmp0 (file->folder, self->folder) == 0;
  g_autofree char *name = NULL;
  g_autoptr (GString) text = NULL;
  g_auto (WeirRecordFd) dir = -1;

  if (!weir_record_is_kept (self) || (!has_part && g_hash_table_size (self->parts) == 0))
    return;
  name = dup_note_name (file);
  if (!has_part && !g_hash_table_remove (self->parts, name))
    return;

  dir = weir_record_open (self, WEIR_RECORD_PARTS, TRUE);
  if (!has_part)
    {
      unlinkat (dir, name, 0);
      return;
    }
  text = g_string_new (NULL);
  weir_record_line_append_format (text);
  weir_record_line_append_part (text, file,
                                weir_partial_get_suffix (file->partial.claimed, self->part_suffix));
  weir_record_write_small (dir, name, text);
  g_hash_table_insert (self->parts, g_steal_pointer (&name), NULL);
}

static void
find_parts (WeirRecord *self, int dir)
{
  g_hash_table_unref (self->parts);
  self->parts = weir_record_list (dir);
}

void
weir_record_find_parts (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_PARTS, FALSE);

  find_parts (self, dir);
}

/* Returns a descriptor of the folder that holds @name, or -1. A link could lead anywhere. */
static int
open_parent (WeirRecord *self, const char *name)
{
  g_auto (GStrv) steps = g_strsplit (name, "/", -1);
  int parent = open (self->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

  for (gsize i = 0; parent >= 0 && steps[i + 1] != NULL; i++)
    {
      g_auto (WeirRecordFd) above = parent;

      parent = openat (above, steps[i], O_PATH | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
    }
  return parent;
}

/* Returns whether the part file of @note is there. With @suffix, it is renamed to end in that. */
static gboolean
find_part_file (WeirRecord *self, const WeirRecordLine *note, const char *suffix)
{
  const char *base = weir_file_name_get_base (note->file->name);
  g_auto (WeirRecordFd) parent = open_parent (self, note->file->name);
  g_autofree char *from = g_strconcat (base, note->part_suffix, NULL);
  g_autofree char *to = g_strconcat (base, suffix != NULL ? suffix : note->part_suffix, NULL);

  if (parent < 0 || faccessat (parent, from, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
    return FALSE;
  return g_str_equal (from, to) || (faccessat (parent, to, F_OK, AT_SYMLINK_NOFOLLOW) != 0 &&
                                    renameat (parent, from, parent, to) == 0);
}

WeirFile *
weir_record_take_part (WeirRecord *self, const WeirFile *file)
{
  WEIR_RECORD_LOCKED (self);
  g_autofree char *name = g_hash_table_size (self->parts) > 0 ? dup_note_name (file) : NULL;
  g_auto (WeirRecordFd) dir = name != NULL && g_hash_table_contains (self->parts, name)
                                  ? weir_record_open (self, WEIR_RECORD_PARTS, FALSE)
                                  : -1;
  g_auto (WeirRecordLine) note =
      dir >= 0 ? read_note (dir, name) : (WeirRecordLine){ .type = WEIR_LINE_IGNORED };

  if (note.type != WEIR_LINE_PART ||
      (file->name != NULL && (g_strcmp0 (file->folder, self->folder) != 0 ||
                              !g_str_equal (file->name, note.file->name))) ||
      !find_part_file (self, &note,
                       weir_partial_get_suffix (note.file->partial.claimed, self->part_suffix)))
    return NULL;

  /* Another link to a source's file may have another version under the same validator. */
  if (!weir_signed_link_is_same_file (file->links.url, note.file->links.url) &&
      file->expected.checksum == NULL)
    g_clear_pointer (&note.file->partial.validator, g_free);
  note.file->folder = g_strdup (self->folder);
  return g_steal_pointer (&note.file);
}

/* Adds the file of each note to the nullable @files. With @sweeps, notes without one are deleted.
 */
static void
read_notes (WeirRecord *self, GPtrArray *files, gboolean sweeps)
{
  g_auto (WeirRecordFd) dir = weir_record_open (self, WEIR_RECORD_PARTS, FALSE);
  GHashTableIter notes;
  gpointer name;

  find_parts (self, dir);
  g_hash_table_iter_init (&notes, self->parts);
  while (g_hash_table_iter_next (&notes, &name, NULL))
    {
      g_auto (WeirRecordLine) note = read_note (dir, name);
      gboolean is_there = note.type == WEIR_LINE_PART && find_part_file (self, &note, NULL);

      if (note.type == WEIR_LINE_PART && !is_there && sweeps)
        unlinkat (dir, name, 0);
      if (!is_there || files == NULL)
        continue;
      note.file->folder = g_strdup (self->folder);
      g_ptr_array_add (files, g_steal_pointer (&note.file));
    }
}

void
weir_record_sweep_parts (WeirRecord *self)
{
  if (weir_record_is_kept (self))
    read_notes (self, NULL, TRUE);
}

GPtrArray *
weir_record_load_parts (WeirRecord *self)
{
  WEIR_RECORD_LOCKED (self);
  GPtrArray *files = weir_files_new ();

  read_notes (self, files, FALSE);
  return files;
}
