#pragma once

#include <gio/gio.h>

#include "weir-checksum.h"
#include "weir-file.h"

G_BEGIN_DECLS

/* A part file holds a download until it is whole. Weir records a CRC for each range that it
 * writes, and resumes or deletes a part file only if its bytes match that record.
 *
 * Every function here blocks. Functions that return an int give 0 or an errno. */

/* A WeirPartFile is an open part file. It starts as WEIR_PART_FILE_INIT. */
typedef struct
{
  int fd;
  WeirPartial *partial; /* (unowned) Each write is recorded here. */
  gint64 n_unsent;      /* This many bytes were written since write-back was last started. */
  /* Something else may have written to the file, so its ranges must be read back. */
  gboolean touched;
  /* The caller may set a hasher once the file is open. The hasher then follows the writes. */
  WeirHasher *hasher; /* (owned) (nullable) */
  /* (owned) (nullable) Sealing puts the hasher's result here, if the hasher had all the bytes. */
  char *checksum;
} WeirPartFile;

#define WEIR_PART_FILE_INIT ((WeirPartFile){ .fd = -1 })

/* Opens the part file, or creates it if @partial has no ranges. */
int weir_part_file_open (WeirPartFile *part, int parent, const char *base, WeirPartial *partial);

/* Writes @data, except for bytes that the ranges hold already. */
int weir_part_file_write (WeirPartFile *part, gint64 offset, const guint8 *data, gsize size);

/* Call these two around each series of writes, so that writes by other programs are noticed. */
void weir_part_file_check_stamp (WeirPartFile *part);
void weir_part_file_renew_stamp (WeirPartFile *part);

int weir_part_file_flush (WeirPartFile *part);

/* Closes a whole part file, and describes it in @saved. The file gets the @time in seconds
 * unless that is -1. */
int weir_part_file_seal (WeirPartFile *part, gint64 time, WeirSaved *saved);
void weir_part_file_close (WeirPartFile *part);
void weir_part_file_clear (WeirPartFile *part);

/* Reads the part file back, and leaves in @partial only the ranges that it still holds. If the
 * file is not Weir's at all, @partial is cleared. A folder that is out of reach changes nothing. */
void weir_part_file_prove (const char *folder,
                           const char *name,
                           const char *suffix,
                           WeirPartial *partial,
                           GCancellable *cancellable);

/* Deletes the part file if it is Weir's, and clears @partial. */
void weir_part_file_delete (const char *folder,
                            const char *name,
                            const char *suffix,
                            WeirPartial *partial);

G_END_DECLS
