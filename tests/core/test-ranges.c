#include "weir-ranges.h"

#include "weir-crc.h"

/* The check values are from the catalogue of CRC algorithms at reveng.sourceforge.io. */
static void
test_check_values (void)
{
  const guint8 *digits = (const guint8 *) "123456789";

  g_assert_cmphex (weir_crc (WEIR_CRC_32, 0, digits, 9), ==, 0xcbf43926);
  g_assert_cmphex (weir_crc (WEIR_CRC_32C, 0, digits, 9), ==, 0xe3069283);
  g_assert_cmphex (weir_crc (WEIR_CRC_64_NVME, 0, digits, 9), ==, 0xae8b14860a799888);
  g_assert_cmphex (weir_crc32c (0, digits, 9), ==, 0xe3069283);
}

static void
test_any_pieces_give_the_crc_of_the_whole (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree guint8 *data = g_malloc (200000);

  for (gsize i = 0; i < 200000; i++)
    data[i] = g_rand_int (random);
  for (int round = 0; round < 50; round++)
    {
      g_autoptr (GArray) ranges = NULL;
      gint64 end = 0;
      gint64 flushed = 0;

      for (int piece = 0; piece < 6; piece++)
        {
          gsize size = g_rand_int_range (random, 1, round % 2 == 0 ? 300 : 33000);
          g_autofree char *stored = NULL;

          weir_ranges_add_data (&ranges, end, data + end, size);
          end += size;
          if (g_rand_boolean (random))
            {
              weir_ranges_mark_flushed (&ranges);
              flushed = end;
            }
          stored = weir_ranges_to_string (ranges);
          g_array_unref (ranges);
          ranges = weir_ranges_parse (stored);
        }
      g_assert_cmpint (weir_ranges_get_prefix (ranges).end, ==, end);
      g_assert_cmphex (weir_ranges_get_prefix (ranges).crc, ==,
                       weir_crc (WEIR_CRC_32C, 0, data, end));

      weir_ranges_drop_unflushed (&ranges);
      g_assert_cmpint (weir_ranges_get_prefix (ranges).end, ==, flushed);
      g_assert_cmphex (weir_ranges_get_prefix (ranges).crc, ==,
                       weir_crc (WEIR_CRC_32C, 0, data, flushed));
    }
}

static void
test_a_gap_ends_the_prefix (void)
{
  g_autoptr (GArray) ranges = NULL;
  const guint8 *data = (const guint8 *) "abcdefghi";

  weir_ranges_add_data (&ranges, 6, data + 6, 3);
  g_assert_cmpint (weir_ranges_get_prefix (ranges).end, ==, 0);
  weir_ranges_add_data (&ranges, 0, data, 3);
  g_assert_cmpint (weir_ranges_get_prefix (ranges).end, ==, 3);
  weir_ranges_add_data (&ranges, 3, data + 3, 3);
  g_assert_cmphex (weir_ranges_get_prefix (ranges).crc, ==, weir_crc32c (0, data, 9));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ranges/check-values", test_check_values);
  g_test_add_func ("/ranges/pieces", test_any_pieces_give_the_crc_of_the_whole);
  g_test_add_func ("/ranges/gap", test_a_gap_ends_the_prefix);
  return g_test_run ();
}
