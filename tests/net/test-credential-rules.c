#include "weir-aws-access.h"
#include "weir-aws-place.h"
#include "weir-credentials.h"

#define SENT WEIR_CREDENTIAL_SENT
#define STRANGER WEIR_WITHHELD_FROM_STRANGER
#define CLEAR WEIR_WITHHELD_IN_CLEAR

typedef struct
{
  const char *name;
  WeirNamer named_by;
  gboolean left_tls;
  gboolean is_encrypted;
  gboolean is_on_users_host;
  /* For a credential that names the origin, the host, no host in .netrc, and the whole list. */
  WeirWithholding verdicts[4];
} Case;

/* clang-format off */
static const Case cases[] = {
  { "listed",                    WEIR_NAMED_BY_USER,     FALSE, FALSE, TRUE,  { SENT, SENT,  SENT,     SENT } },
  { "listed-and-back-from-tls",  WEIR_NAMED_BY_USER,     TRUE,  FALSE, TRUE,  { SENT, SENT,  SENT,     SENT } },
  { "redirect-to-other-host",    WEIR_NAMED_BY_REDIRECT, FALSE, TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "redirect-to-other-port",    WEIR_NAMED_BY_REDIRECT, FALSE, TRUE,  TRUE,  { SENT, SENT,  SENT,     STRANGER } },
  { "redirect-out-of-tls",       WEIR_NAMED_BY_REDIRECT, TRUE,  FALSE, TRUE,  { SENT, CLEAR, CLEAR,    CLEAR } },
  { "redirect-back-into-tls",    WEIR_NAMED_BY_REDIRECT, TRUE,  TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "page-to-third-host",        WEIR_NAMED_BY_PAGE,     FALSE, TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "page-link-that-stays-put",  WEIR_NAMED_BY_PAGE,     FALSE, FALSE, TRUE,  { SENT, SENT,  STRANGER, STRANGER } },
  { "page-out-of-tls",           WEIR_NAMED_BY_PAGE,     TRUE,  FALSE, TRUE,  { SENT, CLEAR, CLEAR,    CLEAR } },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  WeirRoute route = { .provenance = { .named_by = test->named_by, .left_tls = test->left_tls },
                      .is_encrypted = test->is_encrypted,
                      .is_on_users_host = test->is_on_users_host };

  for (WeirCredential credential = 0; credential < G_N_ELEMENTS (test->verdicts); credential++)
    g_assert_cmpint (weir_credential_decide (credential, &route), ==, test->verdicts[credential]);
}

#define AMAZON "https://b.s3.amazonaws.com"
#define MINIO "http://minio:9000"

/* clang-format off */
static const struct
{
  const char *configured; /* The profile has this endpoint. */
  const char *typed_at;   /* Keys were typed when this origin asked for them. */
  const char *typed_endpoint;
  const char *url;
  const char *keys; /* The URL gets these keys. */
} key_cases[] = {
  { NULL,   NULL,   NULL,   AMAZON "/k",                                       "profile" },
  { NULL,   NULL,   NULL,   "https://s3.eu-west-1.amazonaws.com/b/k",          "profile" },
  { NULL,   NULL,   NULL,   AMAZON "/?list-type=2&prefix=signature%3D",        "profile" },
  { NULL,   NULL,   NULL,   AMAZON "/k?X-Amz-Signature=1",                     NULL },
  { NULL,   NULL,   NULL,   AMAZON "/k?AWSAccessKeyId=a&Signature=1",          NULL },
  { NULL,   NULL,   NULL,   "http://b.s3.amazonaws.com/k",                     NULL },
  { NULL,   NULL,   NULL,   "https://b.s3.amazonaws.com.example.org/k",        NULL },
  { NULL,   NULL,   NULL,   "https://s3-shop-1.us-east-1.elb.amazonaws.com/k", NULL },
  { NULL,   NULL,   NULL,   "https://b.s3-website-us-east-1.amazonaws.com/k",  NULL },
  { NULL,   NULL,   NULL,   MINIO "/b/k",                                      NULL },
  { MINIO,  NULL,   NULL,   MINIO "/b/k",                                      "profile" },
  { MINIO,  NULL,   NULL,   "http://minio:9001/b/k",                           NULL },
  { MINIO,  NULL,   NULL,   "https://minio:9000/b/k",                          NULL },
  { MINIO,  NULL,   NULL,   AMAZON "/k",                                       NULL },
  { "junk", NULL,   NULL,   AMAZON "/k",                                       NULL },
  { "https://s3.eu-west-1.amazonaws.com", NULL, NULL, AMAZON "/k",             "profile" },
  { NULL,   AMAZON, "",     AMAZON "/k",                                       "typed" },
  { NULL,   AMAZON, "s3.amazonaws.com", AMAZON "/k",                           "typed" },
  { NULL,   AMAZON, NULL,   AMAZON "/k?X-Amz-Signature=1",                     NULL },
  { NULL,   AMAZON, NULL,   "https://c.s3.amazonaws.com/k",                    "profile" },
  { MINIO,  AMAZON, "lab:9000/", "https://lab:9000/b/k",                       "typed" },
  { MINIO,  AMAZON, "lab:9000/", "http://lab:9000/b/k",                        NULL },
  { MINIO,  AMAZON, "lab:9000/", AMAZON "/k",                                  NULL },
  { MINIO,  AMAZON, "no:port", AMAZON "/k",                                    NULL },
  { NULL,   MINIO,  MINIO,  MINIO "/b/k",                                      "typed" },
  { NULL,   MINIO,  NULL,   "http://minio/b/k",                                NULL },
};
/* clang-format on */

static void
test_s3_keys (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (key_cases); i++)
    {
      WeirAwsAccess *access = weir_aws_access_new ();
      WeirAwsProfile profile = { .keys = weir_aws_keys_new ("profile", "secret", NULL),
                                 .endpoint = g_strdup (key_cases[i].configured) };
      g_autoptr (WeirUrl) url = weir_url_parse (key_cases[i].url, NULL);
      g_autofree char *origin = weir_url_dup_origin (url);
      const WeirAwsKeys *keys;

      weir_aws_access_set_profile (access, g_memdup2 (&profile, sizeof profile));
      if (key_cases[i].typed_at != NULL)
        weir_aws_access_give (access, &(WeirSignIn){ .origin = key_cases[i].typed_at,
                                                     .user = "typed",
                                                     .password = "secret",
                                                     .endpoint = key_cases[i].typed_endpoint });
      keys = weir_aws_access_get_offer (access, url, origin).keys;
      g_test_message ("%s", key_cases[i].url);
      g_assert_cmpstr (keys != NULL ? keys->id : NULL, ==, key_cases[i].keys);
      weir_aws_access_free (access);
    }
}

static void
test_s3_buckets (void)
{
  static const struct
  {
    const char *first;
    const char *url;
    WeirNamer named_by;
    gboolean gets_keys;
  } ways[] = {
    { AMAZON "/k", AMAZON "/k", WEIR_NAMED_BY_USER, TRUE },
    { AMAZON "/k", "https://b.s3.eu-west-1.amazonaws.com/k", WEIR_NAMED_BY_USER, TRUE },
    { "https://s3.amazonaws.com/b/k", AMAZON "/k", WEIR_NAMED_BY_USER, TRUE },
    { MINIO "/b/k", MINIO "/b/other", WEIR_NAMED_BY_USER, TRUE },
    { AMAZON "/k", AMAZON "/k", WEIR_NAMED_BY_PAGE, FALSE },
    { AMAZON "/k", "https://c.s3.amazonaws.com/k", WEIR_NAMED_BY_USER, FALSE },
    { "https://example.org/b/k", AMAZON "/k", WEIR_NAMED_BY_USER, FALSE },
    { "https://s3.amazonaws.com/b/k", "https://s3.amazonaws.com/c/k", WEIR_NAMED_BY_USER, FALSE },
    { MINIO "/b/k", MINIO "/c/k", WEIR_NAMED_BY_USER, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++)
    {
      g_autoptr (WeirUrl) first = weir_url_parse (ways[i].first, NULL);
      g_autoptr (WeirUrl) url = weir_url_parse (ways[i].url, NULL);

      g_test_message ("%s to %s", ways[i].first, ways[i].url);
      g_assert_cmpint (weir_aws_place_is_users_bucket (url, first, ways[i].named_by), ==,
                       ways[i].gets_keys);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/credentials/s3-keys", test_s3_keys);
  g_test_add_func ("/credentials/s3-buckets", test_s3_buckets);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/credentials/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
