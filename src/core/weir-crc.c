#include "weir-crc.h"

#include <string.h>

#ifdef __x86_64__
#include <nmmintrin.h>
#endif

/* Polynomials are written with the lowest power in the highest bit. */
#define CASTAGNOLI 0x82f63b78
#define ONE 0x80000000

/* The processor works on three stretches of this many bytes at once. */
#define STRIDE 16384

static guint64 tables[WEIR_N_CRCS][8][256];
static guint32 byte_shifts[64]; /* Element N is the factor that appends 2^N zero bytes. */

static guint32
multiply (guint32 a, guint32 b)
{
  guint32 product = 0;

  for (; a != 0; a <<= 1)
    {
      product ^= a & ONE ? b : 0;
      b = b >> 1 ^ (b & 1 ? CASTAGNOLI : 0);
    }
  return product;
}

static gpointer
fill_tables (gpointer unused)
{
  static const guint64 polynomials[] = { 0xedb88320, CASTAGNOLI, 0x9a6c9329ac4bc9b5 };

  for (guint kind = 0; kind < WEIR_N_CRCS; kind++)
    for (guint byte = 0; byte < 256; byte++)
      {
        guint64 rest = byte;

        for (guint bit = 0; bit < 64; bit++)
          {
            rest = rest >> 1 ^ (rest & 1 ? polynomials[kind] : 0);
            tables[kind][bit / 8][byte] = rest;
          }
      }

  byte_shifts[0] = ONE >> 8;
  for (gsize i = 1; i < G_N_ELEMENTS (byte_shifts); i++)
    byte_shifts[i] = multiply (byte_shifts[i - 1], byte_shifts[i - 1]);
  return NULL;
}

static void
ensure_tables (void)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, fill_tables, NULL);
}

static guint64
load (const guint8 *data)
{
  guint64 word;

  memcpy (&word, data, sizeof word);
  return GUINT64_FROM_LE (word);
}

guint64
weir_crc (WeirCrc kind, guint64 crc, const guint8 *data, gsize size)
{
  guint64 all = kind == WEIR_CRC_64_NVME ? G_MAXUINT64 : G_MAXUINT32;

  ensure_tables ();
  crc ^= all;
  for (; size >= 8; data += 8, size -= 8)
    {
      guint64 word = crc ^ load (data);

      crc = 0;
      for (guint i = 0; i < 8; i++)
        crc ^= tables[kind][7 - i][word >> 8 * i & 0xff];
    }
  for (; size > 0; data++, size--)
    crc = crc >> 8 ^ tables[kind][0][(crc ^ *data) & 0xff];
  return crc ^ all;
}

guint32
weir_crc32c_combine (guint32 first, guint32 second, guint64 second_size)
{
  ensure_tables ();
  for (guint i = 0; first != 0 && second_size != 0; i++, second_size >>= 1)
    if (second_size & 1)
      first = multiply (first, byte_shifts[i]);
  return first ^ second;
}

#ifdef __x86_64__
__attribute__ ((target ("sse4.2"))) static guint32
compute_in_hardware (guint32 crc, const guint8 *data, gsize size)
{
  guint64 first = (guint32) ~crc;

  for (; size >= 3 * STRIDE; data += 3 * STRIDE, size -= 3 * STRIDE)
    {
      guint64 second = 0;
      guint64 third = 0;

      for (const guint8 *p = data; p < data + STRIDE; p += 8)
        {
          first = _mm_crc32_u64 (first, load (p));
          second = _mm_crc32_u64 (second, load (p + STRIDE));
          third = _mm_crc32_u64 (third, load (p + 2 * STRIDE));
        }
      first = weir_crc32c_combine (weir_crc32c_combine (first, second, STRIDE), third, STRIDE);
    }
  for (; size >= 8; data += 8, size -= 8)
    first = _mm_crc32_u64 (first, load (data));
  for (; size > 0; data++, size--)
    first = _mm_crc32_u8 (first, *data);
  return ~(guint32) first;
}
#endif

guint32
weir_crc32c (guint32 crc, const guint8 *data, gsize size)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("sse4.2"))
    return compute_in_hardware (crc, data, size);
#endif
  return (guint32) weir_crc (WEIR_CRC_32C, crc, data, size);
}
