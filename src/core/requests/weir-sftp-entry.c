#include "weir-sftp-entry.h"

#include <string.h>

enum
{
  TYPE,
  SIZE,
  TIME,
  NAME,
  REAL_PATH,
  N_FIELDS
};

void
weir_sftp_entry_write (const WeirSftpEntry *entry, GString *body)
{
  g_string_append_printf (body, "%c %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " ", entry->type,
                          entry->size, entry->time);
  g_string_append_uri_escaped (body, entry->name, NULL, TRUE);
  g_string_append_c (body, ' ');
  g_string_append_uri_escaped (body, entry->real_path != NULL ? entry->real_path : "", "/", TRUE);
  g_string_append_c (body, '\n');
}

gboolean
weir_sftp_entry_read (WeirSftpEntry *entry, const char **cursor)
{
  gsize length = strcspn (*cursor, "\n");
  g_autofree char *line = g_strndup (*cursor, length);
  g_auto (GStrv) fields = g_strsplit (line, " ", N_FIELDS);

  if ((*cursor)[length] != '\n' || g_strv_length (fields) != N_FIELDS ||
      !g_ascii_string_to_signed (fields[SIZE], 10, 0, G_MAXINT64, &entry->size, NULL) ||
      !g_ascii_string_to_signed (fields[TIME], 10, 0, G_MAXUINT32, &entry->time, NULL))
    return FALSE;

  entry->type = (guchar) fields[TYPE][0];
  entry->name = g_uri_unescape_string (fields[NAME], NULL);
  if (fields[REAL_PATH][0] != '\0')
    entry->real_path = g_uri_unescape_string (fields[REAL_PATH], NULL);
  *cursor += entry->name != NULL ? length + 1 : 0;
  return entry->name != NULL;
}

void
weir_sftp_entry_clear (WeirSftpEntry *entry)
{
  g_clear_pointer (&entry->name, g_free);
  g_clear_pointer (&entry->real_path, g_free);
}
