#include "weir-chunk-decoder.h"

#include <string.h>

static void
append_chunk (GString *coded, GString *plain, gsize size)
{
  g_string_append_printf (coded, g_test_rand_bit () ? "%zx\r\n" : "00%zX; name=value\r\n", size);
  for (gsize i = 0; i < size; i++)
    {
      /* Data that looks like framing is the kind that could mislead. */
      char c = "0a;\r\n"[g_test_rand_int_range (0, 5)];

      g_string_append_c (coded, c);
      g_string_append_c (plain, c);
    }
  g_string_append (coded, "\r\n");
}

static void
test_any_split_gives_the_same_data (void)
{
  for (guint round = 0; round < 500; round++)
    {
      g_autoptr (GString) coded = g_string_new (NULL);
      g_autoptr (GString) plain = g_string_new (NULL);
      g_autoptr (GString) decoded = g_string_new (NULL);
      WeirChunkDecoder chunks = { 0 };
      gsize whole_at;

      for (int n = g_test_rand_int_range (0, 6); n > 0; n--)
        append_chunk (coded, plain, g_test_rand_int_range (1, 300));
      g_string_append (coded, "0\r\n");
      whole_at = coded->len;
      g_string_append (coded, g_test_rand_bit () ? "\r\n" : "A: b\r\nC: d\r\n\r\n");

      for (gsize at = 0; at < coded->len;)
        {
          gsize wanted = g_test_rand_int_range (1, round + 2);
          gsize size = MIN (wanted, coded->len - at);
          char *piece = coded->str + at;
          gsize count = weir_chunk_decoder_decode (&chunks, (guint8 *) piece, size);

          g_string_append_len (decoded, piece, count);
          at += size;
          g_assert_cmpint (weir_chunk_decoder_is_whole (&chunks), ==, at >= whole_at);
          g_assert_cmpint (chunks.state == WEIR_CHUNKS_ENDED, ==, at == coded->len);
        }
      g_assert_cmpstr (decoded->str, ==, plain->str);
    }
}

static void
test_broken_framing_keeps_what_came_before (void)
{
  const char *const endings[] = {
    "x\r\n", "\r\n", "-1\r\n", "1 1\r\n", "0x1\r\n", "8000000000000000\r\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *coded = g_strconcat ("2\r\nok\r\n", endings[i], "0\r\n\r\n", NULL);
      WeirChunkDecoder chunks = { 0 };
      gsize count = weir_chunk_decoder_decode (&chunks, (guint8 *) coded, strlen (coded));

      g_assert_cmpmem (coded, count, "ok", 2);
      g_assert_cmpint (chunks.state, ==, WEIR_CHUNKS_BROKEN);
      g_assert_false (weir_chunk_decoder_is_whole (&chunks));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/chunks/any-split", test_any_split_gives_the_same_data);
  g_test_add_func ("/chunks/broken", test_broken_framing_keeps_what_came_before);
  return g_test_run ();
}
