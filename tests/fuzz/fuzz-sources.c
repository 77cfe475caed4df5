/* Checks that no reply takes a source out of its folder. The input's first line is an address, its
 * second the reply's type and Link header, and the rest the body of each page that is asked for.
 * What stands between two \x01 bytes is repeated, so that a short input can be a deep or long reply
 * for the fuzzer's limits on time and memory to catch. If there is a \x02 byte, what follows it is
 * the body of the pages after the first. */

#include <stdint.h>
#include <string.h>

#include "weir-file-name.h"
#include "weir-share-link.h"
#include "weir-source.h"
#include "weir-url.h"

#define MAX_PAGES 4
#define REPEATED_BYTES 100000

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_file (const WeirListedFile *file)
{
  WeirFileNameHints hints = { file->url, .listed_name = file->name, .from_source = TRUE };
  g_autofree char *name = weir_file_name_choose (&hints, ".part");

  g_assert_true (name[0] != '/' && name[0] != '.');
  g_assert_null (strstr (name, "/../"));
  g_assert_cmpint (file->size, >=, 0);
}

static GString *
make_body (const char *text)
{
  g_auto (GStrv) parts = g_strsplit (text, "\x01", 5);
  GString *body = g_string_new (NULL);

  for (gsize i = 0; parts[i] != NULL; i++)
    {
      gsize start = body->len;

      do
        g_string_append (body, parts[i]);
      while (i % 2 == 1 && body->len > start && body->len - start < REPEATED_BYTES);
    }
  return body;
}

static void
follow_share_link (const char *link, const char *text)
{
  g_autofree char *asked = weir_share_link_dup_download_url (link);
  g_auto (WeirReplyFacts) reply = WEIR_REPLY_FACTS_INIT;
  WeirSharePage page = { .link = link, .asked = asked, .reply = &reply, .text = text };
  g_autofree char *next = asked != NULL ? weir_share_link_follow (&page) : NULL;

  g_assert_true (asked == NULL || next != NULL || reply.failure != NULL);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_auto (GStrv) lines = g_strsplit (text, "\n", 3);
  WeirSelection selection = { .depth = size % 3 };
  WeirListing listings[MAX_PAGES + 1] = { 0 };
  g_autoptr (GString) body = NULL;
  g_autoptr (GString) later_body = NULL;
  char *rest;
  WeirReplyFacts reply = WEIR_REPLY_FACTS_INIT;

  if (g_strv_length (lines) < 3)
    return 0;

  rest = lines[2];
  body = make_body (strsep (&rest, "\x02"));
  later_body = rest != NULL ? make_body (rest) : NULL;
  follow_share_link (lines[0], body->str);
  reply.content_type = reply.links = lines[1];
  weir_source_is_possible (lines[0]);
  weir_source_begin (&listings[0], lines[0], &selection);
  for (guint i = 1; i <= MAX_PAGES && listings[i - 1].requests->len > 0; i++)
    {
      const WeirEntry *next = &g_array_index (listings[i - 1].requests, WeirEntry, 0);
      g_autoptr (WeirListingRequest) page = weir_listing_request_parse (next->listing);

      g_assert_true (weir_url_check (next->url, NULL));
      weir_listing_init (&listings[i], page, next->url, &selection);
      listings[i].reply = &reply;
      listings[i].body = i > 1 && later_body != NULL ? later_body : body;
      weir_source_read (&listings[i]);
      for (guint j = 0; j < listings[i].files->len; j++)
        check_file (&g_array_index (listings[i].files, WeirListedFile, j));
    }

  for (gsize i = 0; i < G_N_ELEMENTS (listings); i++)
    weir_listing_clear (&listings[i]);
  return 0;
}
