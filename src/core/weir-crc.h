#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The CRCs of part files and of cloud stores. Each goes on from @crc, which starts at 0. */

/* At memory speed on a processor with SSE 4.2. */
guint32 weir_crc32c (guint32 crc, const guint8 *data, gsize size);

/* The CRC-32C of two pieces in a row, from theirs. */
guint32 weir_crc32c_combine (guint32 first, guint32 second, guint64 second_size);

typedef enum
{
  WEIR_CRC_32,
  WEIR_CRC_32C,
  WEIR_CRC_64_NVME,
  WEIR_N_CRCS,
} WeirCrc;

/* On any processor. */
guint64 weir_crc (WeirCrc kind, guint64 crc, const guint8 *data, gsize size);

G_END_DECLS
