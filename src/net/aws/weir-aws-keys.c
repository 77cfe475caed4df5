#include "config.h"

#include "weir-aws-keys.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-json-input.h"

#define MAX_OUTPUT 65536
/* AWS's own clients renew keys this many seconds before they expire. */
#define RENEWAL_MARGIN 900

static char *
dup_stripped (const char *text)
{
  g_autofree char *stripped = text != NULL ? g_strstrip (g_strdup (text)) : NULL;

  return stripped != NULL && stripped[0] != '\0' ? g_steal_pointer (&stripped) : NULL;
}

static gboolean
fits_header (const char *text)
{
  for (; text != NULL && *text != '\0'; text++)
    if (!g_ascii_isgraph (*text))
      return FALSE;
  return TRUE;
}

WeirAwsKeys *
weir_aws_keys_new (const char *id, const char *secret, const char *token)
{
  g_autoptr (WeirAwsKeys) keys = g_atomic_rc_box_new (WeirAwsKeys);

  *keys = (WeirAwsKeys){ .id = dup_stripped (id),
                         .secret = dup_stripped (secret),
                         .token = dup_stripped (token),
                         .expiry = G_MAXINT64 };
  if (keys->id == NULL || keys->secret == NULL || !fits_header (keys->id) ||
      !fits_header (keys->token))
    return NULL;
  return g_steal_pointer (&keys);
}

WeirAwsKeys *
weir_aws_keys_ref (WeirAwsKeys *keys)
{
  return g_atomic_rc_box_acquire (keys);
}

static void
finalize (gpointer data)
{
  WeirAwsKeys *keys = data;

  g_free (keys->id);
  g_free (keys->secret);
  g_free (keys->token);
}

void
weir_aws_keys_unref (WeirAwsKeys *keys)
{
  g_atomic_rc_box_release_full (keys, finalize);
}

WeirAwsKeys *
weir_aws_keys_parse (const char *output)
{
  guint line;
  g_autoptr (JsonNode) root = weir_json_parse (output, WEIR_JSON_REPLY_LIMITS, &line, NULL);
  g_autoptr (GTimeZone) utc = g_time_zone_new_utc ();
  g_autoptr (GDateTime) expiry = NULL;
  JsonObject *object;
  const char *expiration;
  WeirAwsKeys *keys;

  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    return NULL;

  object = json_node_get_object (root);
  expiration = weir_json_get_string (object, "Expiration");
  expiry = expiration != NULL ? g_date_time_new_from_iso8601 (expiration, utc) : NULL;
  if (weir_json_get_size (object, "Version") != 1 || (expiration != NULL && expiry == NULL))
    return NULL;

  keys = weir_aws_keys_new (weir_json_get_string (object, "AccessKeyId"),
                            weir_json_get_string (object, "SecretAccessKey"),
                            weir_json_get_string (object, "SessionToken"));
  if (keys != NULL && expiry != NULL)
    keys->expiry = g_date_time_to_unix (expiry);
  return keys;
}

/* Returns why the process gave no @output, or NULL. */
static const char *
read_output (GSubprocess *process, char *output, GCancellable *stop)
{
  gsize size = 0;

  if (g_input_stream_read_all (g_subprocess_get_stdout_pipe (process), output, MAX_OUTPUT, &size,
                               stop, NULL) &&
      size < MAX_OUTPUT && g_subprocess_wait (process, stop, NULL))
    return g_subprocess_get_successful (process) ? NULL : _ ("it failed; run it to see why");

  g_subprocess_force_exit (process);
  return size == MAX_OUTPUT ? _ ("it printed more than the limit of 64 KiB")
                            : _ ("it did not end in time");
}

WeirAwsKeys *
weir_aws_keys_run_process (const char *command, GCancellable *stop, GError **error)
{
  g_auto (GStrv) words = NULL;
  g_autoptr (GSubprocess) process = NULL;
  g_autofree char *output = g_malloc0 (MAX_OUTPUT + 1);
  const char *problem = _ ("it cannot be started");
  WeirAwsKeys *keys = NULL;

  if (g_shell_parse_argv (command, NULL, &words, NULL))
    process = g_subprocess_newv ((const char *const *) words,
                                 G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                 NULL);
  if (process != NULL)
    problem = read_output (process, output, stop);
  if (problem == NULL)
    keys = weir_aws_keys_parse (output);
  if (keys == NULL)
    /* Translators: keep the word "credential_process". */
    g_set_error (error, WEIR_ERROR, WEIR_ERROR_LOGIN, _ ("credential_process gave no keys: %s"),
                 problem != NULL ? problem : _ ("it did not print them in AWS’s form"));
  return keys;
}

/* Keys that live only briefly are used for half their life, so that not every request renews them.
 */
gint64
weir_aws_keys_plan_renewal (gint64 expiry, gint64 now)
{
  return expiry - MIN (RENEWAL_MARGIN, (expiry - now) / 2);
}
