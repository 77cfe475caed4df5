#include "weir-http-digests.h"

#include <string.h>

#include "weir-checksum.h"

/* A header with an algorithm holds one value. A header without one holds a list of
 * "algorithm=value". */
static const struct
{
  const char *name;      /* (unowned) */
  const char *algorithm; /* (unowned) (nullable) */
  gboolean also_on_parts;
} sources[] = {
  { "Repr-Digest", NULL, TRUE },
  { "Content-Digest", NULL, FALSE },
  { "Digest", NULL, TRUE },
  { "x-goog-hash", NULL, TRUE },
  { "OC-Checksum", NULL, TRUE },
  { "Content-MD5", "md5", FALSE },
  { "x-ms-blob-content-md5", "md5", TRUE },
  { "X-Checksum-Md5", "md5", TRUE },
  { "X-Checksum-Sha1", "sha1", TRUE },
  { "X-Checksum-Sha256", "sha256", TRUE },
};

#define AMAZON_PREFIX "x-amz-checksum-"

static void
offer (char **digest, const char *algorithm, const char *value)
{
  g_autofree char *bare = g_strstrip (g_strdelimit (g_strdup (value), "\":", ' '));
  g_autofree char *checksum = weir_checksum_parse_named (
      g_ascii_strcasecmp (algorithm, "sha") == 0 ? "sha1" : algorithm, bare);

  if (checksum != NULL && weir_checksum_is_stronger (checksum, *digest))
    {
      g_free (*digest);
      *digest = g_steal_pointer (&checksum);
    }
}

static void
offer_list (char **digest, const char *list)
{
  g_auto (GStrv) items = g_strsplit_set (list, ", ", -1);

  for (GStrv item = items; *item != NULL; item++)
    {
      char *value = *item;

      strsep (&value, "=:");
      if (value != NULL)
        offer (digest, *item, value);
    }
}

static gboolean
has (SoupMessageHeaders *headers, const char *name, const char *value)
{
  const char *given = soup_message_headers_get_one (headers, name);

  return given != NULL && (value == NULL || g_ascii_strcasecmp (given, value) == 0);
}

/* Amazon's ETag is an MD5, except under a customer's key and in a directory bucket. The ETag of an
 * upload in parts ends in "-N", so it is never mistaken for an MD5. */
static gboolean
is_etag_md5 (SoupMessageHeaders *headers)
{
  return has (headers, "Server", "AmazonS3") &&
         (!has (headers, "x-amz-server-side-encryption", NULL) ||
          has (headers, "x-amz-server-side-encryption", "AES256")) &&
         !has (headers, "x-amz-server-side-encryption-customer-algorithm", NULL) &&
         !has (headers, "x-amz-storage-class", "EXPRESS_ONEZONE");
}

void
weir_http_digests_read_redirect (char **digest, SoupMessageHeaders *headers)
{
  const char *tag = soup_message_headers_get_one (headers, "X-Linked-Etag");

  if (tag != NULL)
    {
      offer (digest, "sha256", tag);
      offer (digest, "git-sha1", tag);
    }
}

void
weir_http_digests_read (char **digest, SoupMessageHeaders *headers, gboolean is_part)
{
  SoupMessageHeadersIter iter;
  const char *name;
  const char *value;

  /* Google's checksums describe the stored file, which Google may have unpacked before sending
   * it. */
  if (has (headers, "x-goog-stored-content-encoding", "gzip") &&
      !has (headers, "Content-Encoding", "gzip"))
    return;

  weir_http_digests_read_redirect (digest, headers);
  soup_message_headers_iter_init (&iter, headers);
  while (soup_message_headers_iter_next (&iter, &name, &value))
    {
      for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
        if (g_ascii_strcasecmp (name, sources[i].name) != 0 ||
            (is_part && !sources[i].also_on_parts))
          continue;
        else if (sources[i].algorithm != NULL)
          offer (digest, sources[i].algorithm, value);
        else
          offer_list (digest, value);

      if (!is_part && g_ascii_strncasecmp (name, AMAZON_PREFIX, strlen (AMAZON_PREFIX)) == 0 &&
          !has (headers, AMAZON_PREFIX "type", "COMPOSITE"))
        offer (digest, name + strlen (AMAZON_PREFIX), value);
      else if (g_ascii_strcasecmp (name, "ETag") == 0 && is_etag_md5 (headers))
        offer (digest, "md5", value);
    }
}
