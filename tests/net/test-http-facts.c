#include "weir-http-facts.h"

#define DATE "Tue, 05 Mar 2019 12:00:00 GMT"
#define MD5 "900150983cd24fb0d6963f7d28e17f72"
#define MD5_64 "kAFQmDzST7DWlj99KOF/cg=="
#define REST "Content-Range: bytes 4-9/10\n"

static void
read_facts (WeirReplyFacts *facts, guint status, const char *lines, const WeirRequest *request)
{
  g_autoptr (SoupMessageHeaders) headers = soup_message_headers_new (SOUP_MESSAGE_HEADERS_RESPONSE);
  g_autofree char *head = g_strconcat ("HTTP/1.1 200 OK\n", lines, "\n", NULL);

  g_assert_true (soup_headers_parse (head, (int) strlen (head), headers));
  *facts = WEIR_REPLY_FACTS_INIT;
  weir_http_facts_read (facts, status, headers, status == 206 ? 6 : 10, request);
}

static void
test_names (void)
{
  static const char *const cases[][2] = {
    { "attachment; filename=\"a b.csv\"", "a b.csv" },
    { "attachment; FILENAME=a.csv", "a.csv" },
    { "inline; filename*=UTF-8''%C3%A9.csv; filename=e.csv", "é.csv" },
    { "inline; filename=e.csv; filename*=iso-8859-1'en'%E9.csv", "é.csv" },
    { "attachment; filename", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = weir_http_facts_dup_name (cases[i][0]);

      g_assert_cmpstr (name, ==, cases[i][1]);
    }
}

static void
test_only_the_same_version_continues (void)
{
  static const struct
  {
    const char *first;
    const char *second;
    WeirFit fit;
  } cases[] = {
    { "ETag: \"1\"", REST "ETag: \"1\"", WEIR_FIT_CONTINUES },
    { "ETag: \"1\"", REST "ETag: \"2\"", WEIR_FIT_NOWHERE },
    { "ETag: \"1\"", REST "ETag: \"1\"\nContent-Encoding: gzip", WEIR_FIT_NOWHERE },
    { "ETag: \"1\"", "Content-Range: bytes 3-8/10\nETag: \"1\"", WEIR_FIT_NOWHERE },
    { "ETag: \"1\"", "Content-Range: bytes 4-9/11\nETag: \"1\"", WEIR_FIT_NOWHERE },
    { "Last-Modified: " DATE, REST "Last-Modified: " DATE, WEIR_FIT_CONTINUES },
    { "ETag: W/\"1\"\nLast-Modified: " DATE, REST "ETag: W/\"1\"\nLast-Modified: " DATE,
      WEIR_FIT_CONTINUES },
    { "ETag: W/\"1\"\nLast-Modified: " DATE, REST "ETag: W/\"2\"\nLast-Modified: " DATE,
      WEIR_FIT_NOWHERE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (WeirReplyFacts) first = { 0 };
      g_auto (WeirReplyFacts) second = { 0 };

      read_facts (&first, 200, cases[i].first, &(WeirRequest){ 0 });
      read_facts (&second, 206, cases[i].second,
                  &(WeirRequest){ .offset = 4, .validator = first.validator, .length = 10 });
      g_assert_cmpint (second.fit, ==, cases[i].fit);
    }
}

static void
test_digests_that_can_be_trusted (void)
{
  static const struct
  {
    guint status;
    const char *headers;
    const char *digest;
  } cases[] = {
    { 200, "Content-MD5: " MD5_64, MD5 },
    { 200, "content-md5: " MD5, MD5 },
    { 200, "Content-MD5: soon", NULL },
    { 206, REST "Content-MD5: " MD5_64, NULL },
    { 206, REST "Repr-Digest: md5=:" MD5_64 ":", MD5 },
    { 200, "x-goog-hash: crc32c=Nks/tw==, md5=" MD5_64, MD5 },
    { 200, "x-goog-hash: md5=" MD5_64 "\nx-goog-stored-content-encoding: gzip", NULL },
    { 200, "OC-Checksum: MD5:" MD5, MD5 },
    { 200, "x-amz-checksum-crc32: NSRBwg==\nx-amz-checksum-type: COMPOSITE", NULL },
    { 200, "x-amz-checksum-crc32: NSRBwg==-3", NULL },
    { 200, "ETag: \"" MD5 "\"", NULL },
    { 200, "Server: AmazonS3\nETag: \"" MD5 "\"", MD5 },
    { 200, "Server: AmazonS3\nETag: \"" MD5 "-2\"", NULL },
    { 200, "Server: AmazonS3\nETag: \"" MD5 "\"\nx-amz-server-side-encryption: aws:kms", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (WeirReplyFacts) facts = { 0 };

      read_facts (&facts, cases[i].status, cases[i].headers, &(WeirRequest){ 0 });
      g_assert_cmpstr (facts.digest, ==, cases[i].digest);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/http-facts/names", test_names);
  g_test_add_func ("/http-facts/versions", test_only_the_same_version_continues);
  g_test_add_func ("/http-facts/digests", test_digests_that_can_be_trusted);
  return g_test_run ();
}
