#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The body of an SFTP listing has one line for each entry of the folder. The transport writes the
 * lines and the source reads them. A link is described as what it leads to. */

typedef enum
{
  WEIR_SFTP_ENTRY_FILE = 'f',
  WEIR_SFTP_ENTRY_FOLDER = 'd',
  WEIR_SFTP_ENTRY_SPECIAL = 's',  /* The entry is a device, a pipe or a socket. */
  WEIR_SFTP_ENTRY_DANGLING = 'l', /* The entry is a link that leads to nothing. */
  WEIR_SFTP_ENTRY_UNKNOWN = '?',  /* The server would not say what the entry is. */
} WeirSftpEntryType;

typedef struct
{
  WeirSftpEntryType type;
  gint64 size; /* The size is 0 if it is not known. */
  gint64 time; /* The time is in seconds, or 0 if it is not known. */
  char *name;  /* (owned) The name is "." for the folder itself. */
  /* (owned) (nullable) A link or the folder itself has this path once all links are resolved. */
  char *real_path;
} WeirSftpEntry;

void weir_sftp_entry_write (const WeirSftpEntry *entry, GString *body);
/* Fills a cleared @entry from the line at @cursor, and moves the cursor to the next line. Returns
 * FALSE if there is no whole and valid line. */
gboolean weir_sftp_entry_read (WeirSftpEntry *entry, const char **cursor);
void weir_sftp_entry_clear (WeirSftpEntry *entry);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirSftpEntry, weir_sftp_entry_clear)

G_END_DECLS
