#include "weir-key-page.h"

#include <string.h>

#include "weir-source-kind.h"

/* A note that carries facts is this mark, escaped fields that each end with a space, a line break,
 * and the kind's own note. The first field names the last file of the page before. The others
 * describe empty files. */
#define MARK '+'

enum
{
  FIELD_NAME,
  FIELD_URL,
  FIELD_CHECKSUM,
  FIELD_TAG,
  FIELD_TIME,
  N_FIELDS
};

/* No bucket has a longer key. */
#define MAX_KEY 1024

static int
compare_names (gconstpointer name, gconstpointer other, gpointer unused)
{
  return strcmp (name, other);
}

static void
hold (WeirKeyPage *self, const WeirEntry *file)
{
  self->listing->n_kept_bytes += sizeof *file;
  g_tree_replace (self->empty_files, (gpointer) file->name, g_memdup2 (file, sizeof *file));
}

static const char *
read_field (WeirKeyPage *self, const char *field)
{
  return field[0] != '\0' ? weir_listing_unescape (self->listing, field) : NULL;
}

void
weir_key_page_init (WeirKeyPage *self, WeirListing *listing)
{
  const char *note = listing->request->note;
  const char *end = note[0] == MARK ? strchr (note, '\n') : NULL;
  g_autofree char *facts = end != NULL ? g_strndup (note + 1, end - note - 1) : g_strdup ("");
  g_auto (GStrv) fields = g_strsplit (facts, " ", -1);
  guint n_fields = g_strv_length (fields);

  *self = (WeirKeyPage){ .listing = listing,
                         .note = end != NULL ? end + 1 : note,
                         .names = g_hash_table_new (g_str_hash, g_str_equal),
                         .empty_files = g_tree_new_full (compare_names, NULL, NULL, g_free) };
  if (n_fields > 0)
    self->last_name = read_field (self, fields[0]);
  if (self->last_name != NULL)
    g_hash_table_add (self->names, (gpointer) self->last_name);
  for (guint i = 1; i + N_FIELDS <= n_fields; i += N_FIELDS)
    hold (self, &(WeirEntry){ .name = weir_listing_unescape (listing, fields[i + FIELD_NAME]),
                              .url = weir_listing_unescape (listing, fields[i + FIELD_URL]),
                              .checksum = read_field (self, fields[i + FIELD_CHECKSUM]),
                              .tag = read_field (self, fields[i + FIELD_TAG]),
                              .time = g_ascii_strtoll (fields[i + FIELD_TIME], NULL, 10) });
}

void
weir_key_page_clear (WeirKeyPage *self)
{
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_clear_pointer (&self->empty_files, g_tree_unref);
}

static void
drop_markers_above (WeirKeyPage *self, const char *name)
{
  g_autofree char *folder =
      g_tree_nnodes (self->empty_files) > 0 ? g_strndup (name, MIN (strlen (name), MAX_KEY)) : NULL;

  for (char *slash; folder != NULL && (slash = strrchr (folder, '/')) != NULL;)
    {
      *slash = '\0';
      g_tree_remove (self->empty_files, folder);
    }
}

void
weir_key_page_add (WeirKeyPage *self, WeirEntry file, gboolean is_empty)
{
  drop_markers_above (self, file.name);
  if (file.name[0] == '\0' || g_str_has_suffix (file.name, "/"))
    return;

  if (!g_hash_table_add (self->names, (gpointer) file.name))
    weir_source_kind_fail_overlap (self->listing);
  self->last_name = file.name;
  if (is_empty)
    hold (self, &file);
  else
    weir_listing_add_file (self->listing, file);
}

/* Keys come in the order of their bytes, so "2020.txt" lies between "2020" and "2020/a.nc". */
static gboolean
may_folder_follow (const char *name, const char *last_name)
{
  return last_name != NULL && g_str_has_prefix (last_name, name) &&
         (guchar) last_name[strlen (name)] < '/';
}

static void
write_field (GString *facts, const char *field)
{
  g_string_append_uri_escaped (facts, field != NULL ? field : "", "/", FALSE);
  g_string_append_c (facts, ' ');
}

void
weir_key_page_end (WeirKeyPage *self, const char *next_url, const char *note)
{
  WeirListing *listing = self->listing;
  const char *last_name = self->last_name;
  g_autoptr (GString) facts = g_string_new (NULL);

  write_field (facts, last_name);
  for (GTreeNode *node = g_tree_node_first (self->empty_files); node != NULL;
       node = g_tree_node_next (node))
    {
      const WeirEntry *file = g_tree_node_value (node);

      if (next_url == NULL || !may_folder_follow (file->name, last_name))
        {
          weir_listing_add_file (listing, *file);
          continue;
        }
      write_field (facts, file->name);
      write_field (facts, file->url);
      write_field (facts, file->checksum);
      write_field (facts, file->tag);
      g_string_append_printf (facts, "%" G_GINT64_FORMAT " ", file->time);
    }

  if (next_url != NULL)
    weir_listing_add_request (
        listing,
        (WeirNextRequest){ .url = next_url,
                           .note = weir_listing_print (listing, "%c%s\n%s", MARK, facts->str, note),
                           .flags = WEIR_LISTING_CONTINUES });
}
