/* Each file in forms/ must read as its twin in expected/ says, however it is saved. */

#include <string.h>

#include "weir-transcript.h"

#define A "https://example.org/a.nc"
#define B "https://example.org/b.nc"
#define MD5 "0cc175b9c0f1b6a831c399e269772661"

static char *
load (const char *folder, const char *name, const char *suffix)
{
  g_autofree char *file = g_strconcat (name, suffix, NULL);
  char *contents = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "lists", folder, file, NULL), &contents, NULL, NULL));
  return contents;
}

static void
assert_reads_as (const char *name, const char *text, const char *expected)
{
  gboolean relative = g_str_has_prefix (name, "paths.") || g_str_equal (name, "index.html");
  WeirImport pasted = { .text = text,
                        .base = relative ? "https://example.org/pub/2020/" : NULL,
                        .glob = g_str_equal (name, "series.txt") };
  WeirImport file = { weir_transcript_write (text, -1), .base = pasted.base, .glob = pasted.glob };
  g_autofree char *from_paste = weir_transcript_read (&pasted);
  g_autofree char *from_file = weir_transcript_read (&file);

  g_assert_cmpstr (from_paste, ==, expected);
  g_assert_cmpstr (from_file, ==, expected);
}

static void
test_form (gconstpointer name)
{
  g_autofree char *contents = load ("forms", name, "");
  g_autofree char *expected = load ("expected", name, ".out");
  g_autoptr (GString) text = g_string_new (contents);

  assert_reads_as (name, text->str, expected);
  g_string_replace (text, "\r\n", "\n", 0);
  g_string_replace (text, "\n", "\r\n", 0);
  assert_reads_as (name, text->str, expected);
  g_string_replace (text, "\r\n", "\r", 0);
  assert_reads_as (name, text->str, expected);
  g_string_replace (text, "\ufeff", "", 0);
  g_string_prepend (text, "\ufeff");
  assert_reads_as (name, g_strchomp (text->str), expected);
}

static void
test_columns (void)
{
  const char *table = "id,Data,data,7\n1," A "," B ",https://example.org/c.nc\n";
  g_autoptr (WeirImportReport) report = weir_import_report_new ();
  const char *const choices[] = { "Data", "3", "4", NULL };

  g_assert_false (weir_list_read (&(WeirImport){ .text = table }, &(WeirListSink){ 0 }, NULL,
                                  report, NULL, NULL));
  g_assert_cmpstrv (report->columns, choices);

  assert_urls (A "\n", .text = table, .columns = WEIR_COLUMNS ("DATA"));
  assert_urls (B "\n", .text = table, .columns = WEIR_COLUMNS ("3"));
  assert_holds ("no column “x”. Its URLs are in: Data, 3, 4.", .text = table,
                .columns = WEIR_COLUMNS ("x"));
  assert_holds ("no column “9”", .text = table, .columns = WEIR_COLUMNS ("9"));
  assert_holds ("hold URLs: 2, 3.", .text = "1\t" A "\t" B "\n");
  assert_urls ("https://example.org/1\n", .text = "https://example.org/1,2\n",
               .columns = WEIR_COLUMNS ("1"));
  assert_urls ("https://example.org/1,2\n", .text = "url\nhttps://example.org/1,2\n",
               .columns = WEIR_COLUMNS ("url"));
  assert_urls (B "\n", .text = "[{\"a\": \"" A "\", \"b\": \"" B "\"}]",
               .columns = WEIR_COLUMNS ("b"));
}

static void
test_table_or_not (void)
{
  assert_urls (A "\n" B "\n", .text = A "," B "\n");
  assert_urls (A "\n" B "\n", .text = A "\t" B "\n");
  assert_urls (A "\n" B "\n", .text = A ",\n" B ",\n");
  assert_urls (A "\n" B "\n", .text = "a\t\t" A "\nlonger name\t" B "\n");
  assert_urls (A "\n" B "\n", .text = "url, name\n" A ", a\n" B ", b\n");
  assert_urls (A "\n" B "\n", .text = "tool,url\ncurl," A "\nwget," B "\n");
  assert_urls (A "\n" B "\n", .text = "Dear Ana, " A " is done.\nAlso, " B ", as you asked.\n");
  assert_urls (A "\n", .text = A "," MD5 "\n");
  assert_urls (A ",v,2\n", .text = A ",v,2\n");
  assert_urls (A "/1\n" A "/2\n", .text = A "/1,a.nc,12\n" A "/2,b.nc,34\n");
  assert_urls (A "/1\n", .text = A "/1 " MD5 "\n");
  assert_urls (A "\n", .text = "a|" A "|12\n");
  assert_urls (A "\n", .text = "[[1,\"" A "\"]]");
  assert_urls (A ".\n", .text = "<Title>\n" A ".\n");
  assert_urls (A "\n" B "\n", .text = "a.nc,1\nb.nc,2\n", .base = A);
  assert_urls (A "/1\n", .text = "id\turl\n1\t/a.nc/1\n2\tNA\n", .base = A);
  assert_urls (A "\nrefused\n", .text = "id\turl\n1\t" A "\n2\t/b.nc\n");
  assert_urls ("https://ftp.example.org/1\n", .text = "ftp.example.org/1");
  assert_urls (A ";v=1\n" B ";v=2\n", .text = A ";v=1\n" B ";v=2\n");
  assert_urls (A "?x=1,2,3\n" B "?x=4,5,6\n", .text = A "?x=1,2,3\n" B "?x=4,5,6\n");
  assert_urls ("https://127.0.0.1:8443/a\n", .text = "run\tfastq_ftp\n1\t127.0.0.1:8443/a\n");
  assert_urls ("https://a.example.org/1\nhttps://a.example.org/2\n",
               .text = "fastq_ftp\na.example.org/1;a.example.org/2\n");
}

static void
test_checksum_belongs_to_its_column (void)
{
  const char *table = "sra_ftp\tfastq_ftp\tfastq_md5\nexample.org/a\texample.org/b\t" MD5 "\n";

  assert_holds ("hold URLs: sra_ftp, fastq_ftp.", .text = table);
  assert_holds ("org/a\n", .text = table, .columns = WEIR_COLUMNS ("sra_ftp"));
  assert_holds ("org/b\tchecksum=" MD5, .text = table, .columns = WEIR_COLUMNS ("fastq_ftp"));
  assert_holds ("do not pair up", .text = "url\tmd5\n" A ";" B "\t" MD5 "\n");
}

static void
test_tables_of_other_programs (void)
{
  assert_holds (A "\tchecksum=" MD5, .text = "\"url\"\t\"md5\"\n\"1\"\t\"" A "\"\t\"" MD5 "\"\n");
  assert_holds (A "\tchecksum=" MD5, .text = "md5,url\n1," MD5 "," A "\n");
  assert_holds (A "\tchecksum=" MD5, .text = "url|md5\n" A "|" MD5 "\n");
  assert_holds (A "\n", .text = "url,filename,dir\n" A ",NA,NA\n");
  assert_holds ("NA/b.nc", .text = "url,filename,dir\n" A ",b.nc,NA\n");
  assert_holds (A "\n", .text = "url,uncompressed_md5\n" A "," MD5 "\n");
  assert_holds (A "\n", .text = "url,checksum,checksum_type\n" A "," MD5 ",BLAKE2b\n");
  assert_holds (A "\tchecksum=" MD5, .text = "url,checksum,checksum_type\n" A "," MD5 ",MD5\n");
}

static void
test_base_of_an_index (void)
{
  static const char *const bases[] = { "http://h/v1.2", "http://h/v1.2/", "http://h/v1.2/?C=N",
                                       "http://h/v1.2/index.html" };

  for (gsize i = 0; i < G_N_ELEMENTS (bases); i++)
    assert_holds ("http://h/v1.2/a.nc\n", .text = "<html><h1>Index of /v1.2</h1><a href=a.nc>a</a>",
                  .base = bases[i]);
  assert_holds ("http://h/a.nc\n", .text = "<html><a href=a.nc>a</a>", .base = "http://h/page");
}

static void
test_lists_in_code (void)
{
  static const char *const lists[] = {
    "c(\"" A "\",\"" B "\")",
    "urls=['" A "','" B "']",
    "urls <- c(\"" A "\",\n\"" B "\",\n)",
    "urls = [\n  \"" A "\",\n  \"" B "\"]",
    "get(\"" A "\",1)\nget(\"" B "\",2)",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_autofree char *urls = weir_transcript_read_urls (&(WeirImport){ .text = lists[i] });

      g_assert_cmpstr (urls, ==, A "\n" B "\n");
    }
}

static void
test_damage_is_named (void)
{
  assert_holds ("a tab or a line break", .text = "a.nc\nb.nc\nc\td.nc\n", .base = A);
  assert_holds ("a tab or a line break", .text = "wget '" A "\tb'\n");
  assert_holds ("Line 3 opens a quote", .text = "url,size\n" A ",1\n" B ",\"5 inch\n" A ",2\n");
  assert_holds ("Line 2 opens a quote", .text = "url,size\n" A ",\"5 inch\n" B ",\"big\"\n");
  assert_holds ("cut short near line 3", .text = "[\n\"" A "\",\n\"" B "\"");
  assert_holds ("near line 3", .text = "[\n\"" A "\",\n\"" B "\": 1\n]");
  assert_holds ("a relative link", .text = "<html><a href=a.nc>a</a>");
  assert_holds ("encoded email",
                .text = "To: a\nContent-Transfer-Encoding: Quoted-Printable\n\n" A "?id=3D1");
  assert_holds ("The base must be a whole URL", .text = "a.nc", .base = "example.org");
  assert_holds ("Line 1: A range must go upward", .text = A "[9-1]", .glob = TRUE);
}

static void
test_json_as_typed (void)
{
  assert_holds (A "\tname=a", .text = "```json\n{\"url\": \"" A "\", \"filename\": \"a\"}\n```\n");
  assert_urls (A "\n" B "\n", .text = "[\n\"" A "\", // first\n\"" B "\",\n]");
  assert_urls (A "NaN\n", .text = "[{\"x\": NaN, \"y\": -Infinity, \"url\": \"" A "NaN\"}]");
  assert_urls (A "\n" B "\n", .text = "{\n\"url\": \"" A "\"\n}\n{\n\"url\": \"" B "\"\n}\n");
  assert_urls (A "\n", .text = "[\"Data\"](" A ")");
}

static void
test_commands (void)
{
  assert_urls (A "?a=1&download=1\n" B "\n", .text = "wget " A "?a=1&download=1;curl " B "\n");
  assert_holds (A "\n1 " B "\tname=b\n", .text = "curl -O " A " -o b " B "\n");
  assert_urls (A "\nrefused\n", .text = "wget " A "\nwget -c \"$URL\"\n");
  assert_urls ("refused\n", .text = "for f in a b; do wget \"${BASE}${f}\"; done\n");
  assert_urls (A "\n" B "\n", .text = "for u in " A " " B "; do curl -O \"${u}\"; done\n");
  assert_urls (A "\n", .text = "#!/bin/sh\nget() { wget \"$1\"; }\nget " A "\n");
}

static void
test_encodings (void)
{
  static const char utf16[] = "h\0t\0t\0p\0:\0/\0/\0";

  assert_urls (A "\n", .text = "Donn\xe9\x65s\n" A " # \xe9t\xe9\n");
  assert_urls (A "\n", .text = "caf\xe9,url\n\xe9t\xe9," A "\n");
  assert_urls (A "\n", .text = "[{\"by\": \"Jos\xe9\", \"url\": \"" A "\"}]");
  assert_urls (A "é\n", .text = "<html><meta charset=latin1>\xe9 <a href='" A "é'>a</a>");
  assert_holds ("save the list as UTF-8", .text = A "\xe9\n");
  assert_holds ("save the list as UTF-8", .text = "url,filename\n" A ",\xe9.nc\n");
  assert_holds ("save the list as UTF-8", .text = "[\"" A "\xe9\"]");
  assert_holds ("save the list as UTF-8", .text = "<html><a href='" A "\xe9'>a</a>");
  assert_holds ("UTF-16 text. Save it as UTF-8", .path = weir_transcript_write ("\xff\xfeh\0", 4));
  assert_holds ("Save it as UTF-8", .path = weir_transcript_write (utf16, sizeof utf16));
  assert_holds ("workbook", .path = weir_transcript_write ("PK\3\4\0\0", 6));
}

static void
test_arguments (void)
{
  const char *const urls[] = { "HTTP://example.org/a.nc and b", A "," B, "b.nc", NULL };
  const char *const file[] = { weir_transcript_write (A, -1), NULL };

  assert_urls ("http://example.org/a.nc and b\n" A "," B "\nrefused\n", .urls = urls);
  assert_urls (B "\n", .urls = urls + 2, .base = A);
  assert_holds ("to read it as a list, use -i", .urls = file);
}

static void
test_notes_hide_passwords (void)
{
  static const char *const lists[] = {
    "# was https://me:hunter2@example.org/a and https://you:hunter2@example.org/b",
    "# https://me:hunter2/x@example.org/a",
    "The password is hunter2",
    "# curl -u me:hunter2 " A,
    "#!/bin/sh\nKEY=hunter2\nlogin me hunter2",
    "wget https://me:hunter2@example.org/$x",
    "https:/me:hunter2@example.org/a",
    A "\n header=X-Key: hunter2",
    "id,key,url\n1,hunter2,\n2,x," A,
    "{\"password\": \"hunter2\"}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      g_autofree char *transcript = weir_transcript_read (&(WeirImport){ .text = lists[i] });

      g_assert_true (strstr (transcript, "skipped") != NULL ||
                     strstr (transcript, "refused") != NULL);
      g_assert_cmpstr (strstr (transcript, "hunter2"), ==, NULL);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (GDir) forms = NULL;
  g_autofree char *folder = NULL;
  const char *name;

  g_test_init (&argc, &argv, NULL);
  folder = g_test_build_filename (G_TEST_DIST, "lists", "forms", NULL);
  forms = g_dir_open (folder, 0, NULL);
  g_assert_nonnull (forms);
  while ((name = g_dir_read_name (forms)) != NULL)
    {
      g_autofree char *path = g_strconcat ("/forms/file/", name, NULL);

      g_test_add_data_func_full (path, g_strdup (name), test_form, g_free);
    }

  g_test_add_func ("/forms/columns", test_columns);
  g_test_add_func ("/forms/table-or-not", test_table_or_not);
  g_test_add_func ("/forms/checksum-belongs-to-its-column", test_checksum_belongs_to_its_column);
  g_test_add_func ("/forms/tables-of-other-programs", test_tables_of_other_programs);
  g_test_add_func ("/forms/damage-is-named", test_damage_is_named);
  g_test_add_func ("/forms/json-as-typed", test_json_as_typed);
  g_test_add_func ("/forms/commands", test_commands);
  g_test_add_func ("/forms/encodings", test_encodings);
  g_test_add_func ("/forms/arguments", test_arguments);
  g_test_add_func ("/forms/base-of-an-index", test_base_of_an_index);
  g_test_add_func ("/forms/lists-in-code", test_lists_in_code);
  g_test_add_func ("/forms/notes-hide-passwords", test_notes_hide_passwords);
  return g_test_run ();
}
