#pragma once

#include <gio/gio.h>

#include "weir-checksum.h"
#include "weir-file.h"

G_BEGIN_DECLS

/* The bytes of a part file, and the proof that they are Weir's. Everything here blocks. Functions
 * that return an int give 0 or an errno. */

/* An open one. It starts as WEIR_PART_FILE_INIT. */
typedef struct
{
  int fd;
  WeirPartial *partial; /* Borrowed: kept up to date with what is written. */
  gint64 n_unsent;      /* Bytes written since write-back was last started. */
  gboolean touched;   /* Something else may have written to it, so its ranges must be read back. */
  WeirHasher *hasher; /* Owned; nullable. Set once it is open, it follows what is written. */
  char *checksum;     /* Owned: what that came to, if it had all the bytes when they were sealed. */
} WeirPartFile;

#define WEIR_PART_FILE_INIT ((WeirPartFile){ .fd = -1 })

/* Makes a new one if @partial has no ranges.  */
int weir_part_file_open (WeirPartFile *part, int parent, const char *base, WeirPartial *partial);

/* What its ranges hold already is passed over. */
int weir_part_file_write (WeirPartFile *part, gint64 offset, const guint8 *data, gsize size);

/* Call these around each run of writes, so that those of others are noticed. */
void weir_part_file_check_stamp (WeirPartFile *part);
void weir_part_file_renew_stamp (WeirPartFile *part);

int weir_part_file_flush (WeirPartFile *part);

/* Closes a whole one, giving it the @time in seconds unless that is -1, and describes it. */
int weir_part_file_seal (WeirPartFile *part, gint64 time, WeirSaved *saved);
void weir_part_file_close (WeirPartFile *part);
void weir_part_file_clear (WeirPartFile *part);

/* Reads the part file back, and leaves in @partial only the ranges that it still holds. If it is
 * not Weir's at all, that is cleared. A folder that is out of reach changes nothing. */
void weir_part_file_prove (const char *folder,
                           const char *name,
                           const char *suffix,
                           WeirPartial *partial,
                           GCancellable *cancellable);

/* Deletes it if it is Weir's, and clears @partial. */
void weir_part_file_delete (const char *folder,
                            const char *name,
                            const char *suffix,
                            WeirPartial *partial);

G_END_DECLS
