/* The rules of private S3 buckets. aws-vectors/README.md says where the signatures come from. */

#include <string.h>

#include "weir-aws-place.h"
#include "weir-aws-profile.h"
#include "weir-aws-signature.h"

#define N_VECTORS 27

static char *
read_vector (const char *name, const char *ending)
{
  g_autofree char *file = g_strconcat (name, ending, NULL);
  char *text = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "net", "aws-vectors", file, NULL), &text, NULL, NULL));
  return text;
}

static void
check_vector (const char *name)
{
  g_autoptr (WeirAwsKeys) keys =
      weir_aws_keys_new ("AKIDEXAMPLE", "wJalrXUtnFEMI/K7MDENG+bPxRfiCYEXAMPLEKEY", NULL);
  g_autofree char *text = read_vector (name, ".req");
  g_autofree char *expected = read_vector (name, ".authz");
  g_auto (GStrv) parts = g_strsplit (text, "\n\n", 2);
  g_auto (GStrv) lines = g_regex_split_simple ("\n(?=\\S)", parts[0], 0, 0);
  g_autofree char *hash =
      g_compute_checksum_for_string (G_CHECKSUM_SHA256, parts[1] != NULL ? parts[1] : "", -1);
  g_autofree char *signature = NULL;
  WeirAwsRequest request = { .headers = (const char *const *) lines + 1,
                             .body_hash = hash,
                             .time = "20150830T123600Z",
                             .region = "us-east-1",
                             .service = "service" };
  char *rest = lines[0];

  *strrchr (rest, ' ') = '\0';
  request.method = strsep (&rest, " ");
  request.path = strsep (&rest, "?");
  request.query = rest;
  signature = weir_aws_signature_make (&request, keys);
  g_test_message ("%s", name);
  g_assert_cmpstr (signature, ==, g_strstrip (expected));
}

static void
test_vectors (void)
{
  g_autoptr (GDir) folder =
      g_dir_open (g_test_get_filename (G_TEST_DIST, "net", "aws-vectors", NULL), 0, NULL);
  const char *file;
  guint count = 0;

  while ((file = g_dir_read_name (folder)) != NULL)
    if (g_str_has_suffix (file, ".req"))
      {
        g_autofree char *name = g_strndup (file, strlen (file) - strlen (".req"));

        check_vector (name);
        count++;
      }
  g_assert_cmpuint (count, ==, N_VECTORS);
}

static void
test_paths (void)
{
  static const char *const cases[][3] = {
    { "/a//../b", "/a//../b", "/a//../b" },
    { "/a+b%2bc", "/a%2Bb%2Bc", "/a%20b%2Bc" },
    { "/(%7e)%2520=", "/%28~%29%2520%3D", "/%28~%29%2520%3D" },
    { "/100%/%0%00", "/100%25/%250%00", "/100%25/%250%00" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    for (gboolean plus_is_space = FALSE; plus_is_space <= TRUE; plus_is_space++)
      {
        g_autofree char *path = weir_aws_signature_spell_path (cases[i][0], plus_is_space);

        g_assert_cmpstr (path, ==, cases[i][1 + plus_is_space]);
      }
}

static void
test_places (void)
{
  static const char *const cases[][4] = {
    { "https://b.s3.amazonaws.com/k", "b", NULL, "e/b/k" },
    { "https://s3.amazonaws.com/b.c/k?x", "b.c", NULL, "e/b.c/k?x" },
    { "https://b.s3.eu-west-1.amazonaws.com/", "b", "eu-west-1", "e/b/" },
    { "https://s3-us-gov-west-1.amazonaws.com/b", "b", "us-gov-west-1", "e/b" },
    { "https://b.s3.dualstack.cn-north-1.amazonaws.com.cn/k", "b", "cn-north-1", "e/b/k" },
    { "http://minio:9000/b/k", "http://minio:9000/b", NULL, "e/b/k" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeirUrl) url = weir_url_parse (cases[i][0], NULL);
      g_autofree char *bucket = weir_aws_place_dup_bucket (url);
      g_autofree char *region = weir_aws_place_dup_region (url);
      g_autofree char *moved = weir_aws_place_dup_moved (url, "e");

      g_assert_cmpstr (bucket, ==, cases[i][1]);
      g_assert_cmpstr (region, ==, cases[i][2]);
      g_assert_cmpstr (moved, ==, cases[i][3]);
    }
}

#define KEYS(id) "aws_access_key_id = " id "\naws_secret_access_key=secret\n"

/* clang-format off */
static const char config[] = "; A comment\r\n[default]\r\nregion = eu-west-1\r\n"
                             "s3 =\n  endpoint_url = http://nested\n"
                             "[profile inline]\n" KEYS ("config") "endpoint_url = http://minio/\n"
                             "[profile both]\ncredential_process = run\n"
                             "[profile \"a b\"]\n  credential_process = run --it\n  " KEYS ("config")
                             "[profile role]\nrole_arn = arn\n"
                             "[profile sso]\nsso_account_id = 1\ncredential_process = export\n"
                             "[profile ceph]\nservices = lab\nendpoint_url = http://all\n"
                             "region = bad region\n"
                             "[services lab]\nsts =\n endpoint_url = http://sts\n"
                             "s3 =\n endpoint_url = http://ceph\n"
                             "[unmarked]\n" KEYS ("config");
static const char credentials[] = "[default]\n" KEYS ("default") "[both]\n" KEYS ("both")
                                  "[role]\n" KEYS ("source") "[half]\naws_access_key_id = half\n";
/* clang-format on */

static void
test_profiles (void)
{
  /* clang-format off */
  static const struct
  {
    const char *name;
    const char *variables;
    const char *found; /* These are the key's ID, the process, the region and the endpoint. */
    const char *problem;
  } cases[] = {
    { NULL,       "",                                      "default|-|eu-west-1|-" },
    { NULL,       "AWS_ACCESS_KEY_ID=e AWS_SECRET_ACCESS_KEY=s AWS_PROFILE=both", "e|-|-|-" },
    { "both",     "AWS_ACCESS_KEY_ID=e AWS_SECRET_ACCESS_KEY=s", "both|-|-|-" },
    { NULL,       "AWS_ACCESS_KEY_ID= AWS_PROFILE=inline", "config|-|-|http://minio" },
    { "inline",   "AWS_ENDPOINT_URL=http://e AWS_DEFAULT_REGION=r", "config|-|r|http://e" },
    { "a b",      "AWS_REGION=a AWS_DEFAULT_REGION=b",     "-|run --it|a|-" },
    { "sso",      "",                                      "-|export|-|-" },
    { NULL,       "AWS_ACCESS_KEY_ID=e",                   "-|-|eu-west-1|-", "incomplete" },
    { "half",     "",                                      "-|-|-|-", "incomplete" },
    { "role",     "",                                      "-|-|-|-", "export-credentials" },
    { "ceph",     "",                                      "-|-|-|http://ceph", "has no keys" },
    { "unmarked", "",                                      "-|-|-|-", "no AWS profile" },
  };
  /* clang-format on */

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) environment = g_strsplit (cases[i].variables, " ", -1);
      g_autoptr (WeirAwsProfile) profile =
          weir_aws_profile_parse (cases[i].name, environment, config, credentials);
      g_autofree char *found =
          g_strjoin ("|", profile->keys != NULL ? profile->keys->id : "-",
                     profile->process != NULL ? profile->process : "-",
                     profile->region != NULL ? profile->region : "-",
                     profile->endpoint != NULL ? profile->endpoint : "-", NULL);

      g_assert_cmpstr (found, ==, cases[i].found);
      g_assert_true ((profile->problem == NULL) == (cases[i].problem == NULL));
      if (profile->problem != NULL)
        g_assert_nonnull (strstr (profile->problem, cases[i].problem));
    }
}

#define OUTPUT(more) "{\"Version\": 1, \"AccessKeyId\": \"id\", \"SecretAccessKey\": \"s\"" more "}"

static void
test_processes (void)
{
  static const struct
  {
    const char *command;
    gint64 expiry;
    const char *problem;
  } cases[] = {
    { "echo '" OUTPUT ("") "'", G_MAXINT64 },
    { "echo '" OUTPUT (", \"Expiration\": \"1970-01-01T01:01:00+01:00\"") "'", 60 },
    { "echo '" OUTPUT (", \"Expiration\": \"soon\"") "'", 0, "form" },
    { "echo '" OUTPUT (", \"SessionToken\": \"a\\r\\nX: b\"") "'", 0, "form" },
    { "echo '" OUTPUT (", \"Version\": 2") "'", 0, "form" },
    { "echo []", 0, "form" },
    { "true", 0, "form" },
    { "false", 0, "failed" },
    { "yes", 0, "limit" },
    { "/no/such/program", 0, "started" },
    { "echo 'open quote", 0, "started" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (WeirAwsKeys) keys = weir_aws_keys_run_process (cases[i].command, NULL, &error);

      g_assert_cmpint (keys != NULL ? keys->expiry : 0, ==, cases[i].expiry);
      if (keys == NULL)
        g_assert_nonnull (strstr (error->message, cases[i].problem));
    }
}

static void
test_a_process_can_be_stopped (void)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (stop);
  g_assert_null (weir_aws_keys_run_process ("sleep 1000", stop, &error));
  g_assert_nonnull (strstr (error->message, "in time"));
}

static void
test_renewal (void)
{
  g_assert_cmpint (weir_aws_keys_plan_renewal (4600, 1000), ==, 3700);
  g_assert_cmpint (weir_aws_keys_plan_renewal (1600, 1000), ==, 1300);
  g_assert_cmpint (weir_aws_keys_plan_renewal (G_MAXINT64, 1000), >, G_MAXINT32);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/aws/vectors", test_vectors);
  g_test_add_func ("/aws/paths", test_paths);
  g_test_add_func ("/aws/places", test_places);
  g_test_add_func ("/aws/profiles", test_profiles);
  g_test_add_func ("/aws/processes", test_processes);
  g_test_add_func ("/aws/stopped-process", test_a_process_can_be_stopped);
  g_test_add_func ("/aws/renewal", test_renewal);
  return g_test_run ();
}
