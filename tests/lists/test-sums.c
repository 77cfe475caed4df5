#include <string.h>

#include "weir-checksum-file.h"
#include "weir-error.h"
#include "weir-transcript.h"

#define MD5 "0cc175b9c0f1b6a831c399e269772661"
#define SHA256 "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb"

static gboolean
append_sum (const char *name, const char *checksum, gpointer text, GError **error)
{
  g_string_append_printf (text, "%s=%s;", name, checksum);
  return TRUE;
}

static void
test_forms (void)
{
  static const char *const cases[][2] = {
    { MD5 "  a b.nc\n" SHA256 " *./d/e.nc", "a b.nc=" MD5 ";d/e.nc=" SHA256 ";" },
    { "\ufeff# Sums\r\nRelease 4\r\n0CC175B9C0F1B6A831C399E269772661\t/a\r\n", "a=" MD5 ";" },
    { "MD5 (a (1).nc) = " MD5 "\nSHA2-256(b)= " SHA256, "a (1).nc=" MD5 ";b=" SHA256 ";" },
    { MD5 " (a) = b", "(a) = b=" MD5 ";" },
    { "\\" MD5 "  a\\nb\\\\c\n\\MD5 (d\\\\e) = " MD5, "a\nb\\c=" MD5 ";d\\e=" MD5 ";" },
    { "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n" MD5 "  a\n"
      "-----BEGIN PGP SIGNATURE-----\n\nAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PGP SIGNATURE-----\n",
      "a=" MD5 ";" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;

      weir_checksum_file_read (weir_transcript_write (cases[i][0], -1), append_sum, text, NULL,
                               &error);
      g_assert_no_error (error);
      g_assert_cmpstr (text->str, ==, cases[i][1]);
    }
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "no checksums" },
    { "<html>Not found</html>\n", "no checksums" },
    { MD5 "  a\n" MD5 "0  b\n", "Line 2: The checksum is damaged" },
    { "Occ175b9c0f1b6a831c399e269772661  a\n", "Line 1: The checksum is damaged" },
    { "SHA3-256 (a) = " SHA256, "is not MD5, SHA-1" },
    { MD5 "\n", "no file name" },
    { MD5 "  \xe9.nc\n", "as UTF-8" },
    { "\xff\xfe" MD5, "UTF-16" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;

      weir_checksum_file_read (weir_transcript_write (cases[i][0], -1), append_sum, text, NULL,
                               &error);
      g_assert_error (error, WEIR_ERROR, WEIR_ERROR_LIST);
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sums/forms", test_forms);
  g_test_add_func ("/sums/refusals", test_refusals);
  return g_test_run ();
}
