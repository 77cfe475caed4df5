#include "config.h"

#include "weir-aws-profile.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-access-files.h"
#include "weir-aws-place.h"

/* A heading is a NAME, or a kind and a NAME that may be in quotes. */
static gboolean
is_heading_of (const char *heading, const char *kind, const char *name)
{
  g_auto (GStrv) words = NULL;

  if (g_str_equal (heading, name) && (kind == NULL || g_str_equal (name, "default")))
    return TRUE;
  return kind != NULL && g_shell_parse_argv (heading, NULL, &words, NULL) &&
         g_strv_equal ((const char *const *) words, (const char *const[]){ kind, name, NULL });
}

/* Returns the settings of one section, or NULL if the nullable @text has no such section. A setting
 * that is indented below another has a name such as "s3.endpoint_url". GKeyFile knows nothing of
 * such settings, nor of comments that start with a semicolon. */
static GHashTable *
read_section (const char *text, const char *kind, const char *name)
{
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);
  GHashTable *section = NULL;
  gboolean is_inside = FALSE;
  const char *parent = NULL;
  gsize parent_indent = 0;

  for (GStrv at = lines; *at != NULL; at++)
    {
      gsize indent = strspn (*at, " \t");
      char *line = g_strstrip (*at);
      char *value = line;

      if (line[0] == '[' && strchr (line, ']') != NULL)
        {
          *strrchr (line, ']') = '\0';
          is_inside = is_heading_of (line + 1, kind, name);
          parent = NULL;
          if (is_inside && section == NULL)
            section = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
        }
      else if (is_inside && line[0] != '#' && line[0] != ';' && strpbrk (line, "=:") != NULL)
        {
          gboolean is_nested = parent != NULL && indent > parent_indent;
          const char *key = g_strchomp (strsep (&value, "=:"));
          g_autofree char *path = is_nested ? g_strjoin (".", parent, key, NULL) : g_strdup (key);

          parent = is_nested ? parent : key;
          parent_indent = is_nested ? parent_indent : indent;
          if (g_strchug (value)[0] != '\0')
            g_hash_table_insert (section, g_ascii_strdown (path, -1), g_strdup (value));
        }
    }
  return section;
}

static const char *
get (GHashTable *section, const char *key)
{
  return section != NULL ? g_hash_table_lookup (section, key) : NULL;
}

static const char *
get_variable (GStrv environment, const char *name)
{
  const char *value = g_environ_getenv (environment, name);

  return value != NULL && value[0] != '\0' ? value : NULL;
}

static const char *
either (const char *first, const char *second)
{
  return first != NULL ? first : second;
}

/* Returns whether the search for keys has ended, which it has if there is an @id. */
static gboolean
take_keys (WeirAwsProfile *self, const char *id, const char *secret, const char *token)
{
  self->keys = weir_aws_keys_new (id, secret, token);
  if (id != NULL && self->keys == NULL)
    self->problem = g_strdup (_ ("the AWS keys are incomplete or malformed"));
  return id != NULL;
}

static gboolean
take_keys_from (WeirAwsProfile *self, GHashTable *section)
{
  return take_keys (self, get (section, "aws_access_key_id"),
                    get (section, "aws_secret_access_key"), get (section, "aws_session_token"));
}

/* The keys in such a profile are not those of the account that it stands for. */
static gboolean
needs_sign_on (GHashTable *section)
{
  return get (section, "role_arn") != NULL || get (section, "sso_account_id") != NULL ||
         get (section, "login_session") != NULL;
}

static void
find_keys (WeirAwsProfile *self, const char *name, GHashTable *settings, GHashTable *secrets)
{
  gboolean signs_on = needs_sign_on (settings) || needs_sign_on (secrets);

  if (!signs_on && take_keys_from (self, secrets))
    return;
  self->process =
      g_strdup (either (get (secrets, "credential_process"), get (settings, "credential_process")));
  if (self->process != NULL || (!signs_on && take_keys_from (self, settings)))
    return;

  if (signs_on)
    /* Translators: keep the text in the second pair of quotes. Both %s are a profile's name. */
    self->problem = g_strdup_printf (
        _ ("the AWS profile “%s” uses a role or single sign-on; use a profile that has "
           "“credential_process = aws configure export-credentials --profile %s”"),
        name, name);
  else if (self->name != NULL || !g_str_equal (name, "default"))
    self->problem = g_strdup_printf (settings == NULL && secrets == NULL
                                         ? _ ("there is no AWS profile “%s”")
                                         : _ ("the AWS profile “%s” has no keys"),
                                     name);
}

WeirAwsProfile *
weir_aws_profile_parse (const char *given,
                        GStrv environment,
                        const char *config,
                        const char *credentials)
{
  WeirAwsProfile *self = g_new0 (WeirAwsProfile, 1);
  const char *name = either (given, either (get_variable (environment, "AWS_PROFILE"), "default"));
  g_autoptr (GHashTable) settings = read_section (config, "profile", name);
  g_autoptr (GHashTable) secrets = read_section (credentials, NULL, name);
  const char *services_name = get (settings, "services");
  g_autoptr (GHashTable) services =
      services_name != NULL ? read_section (config, "services", services_name) : NULL;
  const char *region = either (either (get_variable (environment, "AWS_REGION"),
                                       get_variable (environment, "AWS_DEFAULT_REGION")),
                               either (get (secrets, "region"), get (settings, "region")));
  const char *endpoint =
      either (either (get_variable (environment, "AWS_ENDPOINT_URL_S3"),
                      get_variable (environment, "AWS_ENDPOINT_URL")),
              either (get (services, "s3.endpoint_url"),
                      either (get (secrets, "endpoint_url"), get (settings, "endpoint_url"))));

  self->name = g_strdup (given);
  self->region = weir_aws_place_is_region (region) ? g_strdup (region) : NULL;
  if (endpoint != NULL)
    self->endpoint = g_strndup (endpoint, strlen (endpoint) - g_str_has_suffix (endpoint, "/"));

  if (given != NULL || !take_keys (self, get_variable (environment, "AWS_ACCESS_KEY_ID"),
                                   get_variable (environment, "AWS_SECRET_ACCESS_KEY"),
                                   get_variable (environment, "AWS_SESSION_TOKEN")))
    find_keys (self, name, settings, secrets);
  return self;
}

static char *
read_file (GStrv environment, const char *variable, const char *usual_name, GError **error)
{
  const char *named = get_variable (environment, variable);
  g_autofree char *path = NULL;

  if (named == NULL)
    path = g_build_filename (g_get_home_dir (), ".aws", usual_name, NULL);
  else if (g_str_has_prefix (named, "~/"))
    path = g_build_filename (g_get_home_dir (), named + 1, NULL);
  else
    path = g_strdup (named);
  return g_file_test (path, G_FILE_TEST_EXISTS) ? weir_access_file_read (path, error) : NULL;
}

WeirAwsProfile *
weir_aws_profile_load (const char *name)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (GError) error = NULL;
  g_autofree char *config = read_file (environment, "AWS_CONFIG_FILE", "config", &error);
  g_autofree char *credentials =
      error == NULL ? read_file (environment, "AWS_SHARED_CREDENTIALS_FILE", "credentials", &error)
                    : NULL;
  WeirAwsProfile *self = weir_aws_profile_parse (name, environment, config, credentials);

  if (error != NULL && self->keys == NULL && self->process == NULL)
    {
      g_free (self->problem);
      self->problem = g_strdup (error->message);
    }
  return self;
}

void
weir_aws_profile_free (WeirAwsProfile *self)
{
  g_free (self->name);
  g_clear_pointer (&self->keys, weir_aws_keys_unref);
  g_free (self->process);
  g_free (self->region);
  g_free (self->endpoint);
  g_free (self->problem);
  g_free (self);
}
