#include "weir-aws-place.h"

#include <string.h>

#define MAX_REGION_LENGTH 64

/* The groups are the bucket and the region. */
#define AMAZON_HOST                                                                                \
  "^(?:(.+)\\.)?s3(?:-fips|-accelerate|-external-1|-accesspoint)?(?:\\.dualstack)?"                \
  "(?:[.-]([a-z]{2}(?:-[a-z]+)+-[0-9]+))?\\.amazonaws\\.com(?:\\.cn)?$"

enum
{
  WHOLE_HOST,
  BUCKET,
  REGION,
};

/* Returns that part of Amazon's host, or NULL if the host has no such part or is not Amazon's. */
static char *
dup_part (const WeirUrl *url, int group)
{
  static GRegex *regex;
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *part = NULL;

  /* This check is a shortcut, because every request comes through here. */
  if (strstr (url->host, ".amazonaws.com") == NULL)
    return NULL;
  if (g_once_init_enter (&regex))
    g_once_init_leave (&regex, g_regex_new (AMAZON_HOST, G_REGEX_RAW, 0, NULL));
  if (g_regex_match (regex, url->host, 0, &match))
    part = g_match_info_fetch (match, group);
  return part != NULL && part[0] != '\0' ? g_steal_pointer (&part) : NULL;
}

gboolean
weir_aws_place_is_amazon (const WeirUrl *url)
{
  g_autofree char *host = dup_part (url, WHOLE_HOST);

  return host != NULL;
}

char *
weir_aws_place_dup_region (const WeirUrl *url)
{
  return dup_part (url, REGION);
}

gboolean
weir_aws_place_is_region (const char *text)
{
  gsize length = text != NULL ? strspn (text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.") : 0;

  return length > 0 && length <= MAX_REGION_LENGTH && text[length] == '\0';
}

char *
weir_aws_place_dup_bucket (const WeirUrl *url)
{
  char *in_host = dup_part (url, BUCKET);
  g_autofree char *server = NULL;

  if (in_host != NULL)
    return in_host;
  server = weir_aws_place_is_amazon (url) ? g_strdup ("") : weir_url_dup_origin (url);
  return g_strdup_printf ("%s%s%.*s", server, server[0] != '\0' ? "/" : "",
                          (int) strcspn (url->path + 1, "/"), url->path + 1);
}

char *
weir_aws_place_dup_moved (const WeirUrl *url, const char *endpoint)
{
  g_autofree char *bucket = dup_part (url, BUCKET);

  return g_strconcat (endpoint, bucket != NULL ? "/" : "", bucket != NULL ? bucket : "", url->path,
                      url->query != NULL ? "?" : NULL, url->query, NULL);
}

gboolean
weir_aws_place_is_presigned (const WeirUrl *url)
{
  return url->query != NULL && strcasestr (url->query, "signature=") != NULL;
}

gboolean
weir_aws_place_is_users_bucket (const WeirUrl *url, const WeirUrl *first, WeirNamer named_by)
{
  g_autofree char *bucket = url != first ? weir_aws_place_dup_bucket (url) : NULL;
  g_autofree char *named = url != first ? weir_aws_place_dup_bucket (first) : NULL;

  return named_by == WEIR_NAMED_BY_USER && g_strcmp0 (bucket, named) == 0;
}

gboolean
weir_aws_place_may_get_keys (const WeirUrl *url, const char *endpoint)
{
  g_autoptr (WeirUrl) server = endpoint != NULL ? weir_url_parse (endpoint, NULL) : NULL;

  if (weir_aws_place_is_presigned (url) || (endpoint != NULL && server == NULL))
    return FALSE;
  if (server != NULL && server->https == url->https && server->port == url->port &&
      g_str_equal (server->host, url->host))
    return TRUE;
  return (server == NULL || weir_aws_place_is_amazon (server)) && url->https &&
         weir_aws_place_is_amazon (url);
}
