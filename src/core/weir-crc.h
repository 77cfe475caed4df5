#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions compute the CRCs of part files and of cloud stores. Each continues from @crc,
 * which starts at 0. */

/* Computes a CRC-32C, at memory speed on a processor with SSE 4.2. */
guint32 weir_crc32c (guint32 crc, const guint8 *data, gsize size);

/* Returns the CRC-32C of two consecutive pieces, given the CRC-32C of each. */
guint32 weir_crc32c_combine (guint32 first, guint32 second, guint64 second_size);

typedef enum
{
  WEIR_CRC_32,
  WEIR_CRC_32C,
  WEIR_CRC_64_NVME,
  WEIR_N_CRCS,
} WeirCrc;

/* Computes a CRC of any @kind, without special processor instructions. */
guint64 weir_crc (WeirCrc kind, guint64 crc, const guint8 *data, gsize size);

G_END_DECLS
