#include "config.h"

#include "weir-ssh-words.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"
#include "weir-text.h"

#define MAX_SHOWN 300

/* Options on the command line win over the user's configuration. */
static const char *const options[] = {
  /* No host key is accepted unless Weir is asked. */
  "-oStrictHostKeyChecking=ask",
  "-oNoHostAuthenticationForLocalhost=no",
  "-oUpdateHostKeys=no",
  /* A download gives the server no way into this machine. */
  "-oForwardAgent=no",
  "-oForwardX11=no",
  "-oClearAllForwardings=yes",
  "-oTunnel=no",
  /* What the user has set up for a shell is of no use here. */
  "-oPermitLocalCommand=no",
  "-oRemoteCommand=none",
  "-oRequestTTY=no",
  /* The user's shared connection is used, but Weir's never becomes one, since Weir ends it. */
  "-oControlMaster=no",
  /* A prompt that comes again shows that its answer was wrong. */
  "-oNumberOfPasswordPrompts=2",
  /* A server's banner must not be taken for a complaint of ssh. */
  "-oLogLevel=ERROR",
};

static char *
dup_match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch (match, 0) : NULL;
}

static gboolean
matches (const char *pattern, const char *text)
{
  return g_regex_match_simple (pattern, text, G_REGEX_RAW, 0);
}

GStrv
weir_ssh_make_command (const char *host, int port, const char *user, GError **error)
{
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autofree char *number = g_strdup_printf ("%d", port);

  /* ssh puts both names into a ProxyCommand, which a shell runs. */
  if (!matches ("^(?!-)[A-Za-z0-9._:-]+\\z", host) ||
      (user != NULL && !matches ("^(?!-)[A-Za-z0-9\\x80-\\xff._@+=,\\\\-]+(?<!\\\\)\\z", user)))
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                           _ ("the host or user name has a character that is not safe to give to "
                              "ssh; such a name can be set in ~/.ssh/config"));
      return NULL;
    }

  g_strv_builder_add (command, "ssh");
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    g_strv_builder_add (command, options[i]);
  if (port != 0)
    g_strv_builder_add_many (command, "-p", number, NULL);
  if (user != NULL)
    g_strv_builder_add_many (command, "-l", user, NULL);
  g_strv_builder_add_many (command, "-s", "--", host, "sftp", NULL);
  return g_strv_builder_end (command);
}

char *
weir_ssh_dup_prompt (const char *terminal)
{
  g_auto (GStrv) lines = g_strsplit_set (terminal, "\r\n", -1);
  g_autoptr (GString) prompt = g_string_new (NULL);

  /* ssh writes a prompt all at once, and ends all other text with a line break. */
  if (!matches ("\\S[^\r\n]*\\z", terminal))
    return NULL;

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_autofree char *line = weir_text_printable (g_strstrip (lines[i]));

      if (line[0] != '\0')
        g_string_append_printf (prompt, "%s%s", prompt->len > 0 ? "\n" : "", line);
    }
  return g_strdup (prompt->str);
}

/* ssh puts "(user@host)" before a server's own question, so a server cannot imitate the others. */
WeirSshQuestion
weir_ssh_classify_prompt (const char *prompt)
{
  if (prompt[0] != '(' && matches ("\\(yes/no[^\n]*\\z", prompt))
    return g_str_has_prefix (prompt, "The authenticity of host ") &&
                   strstr (prompt, "keys of different type are already known") == NULL
               ? WEIR_SSH_ASKS_NEW_KEY
               : WEIR_SSH_ASKS_CHANGED_KEY;
  if (matches ("^Enter (passphrase|PIN) for ", prompt))
    return WEIR_SSH_ASKS_PASSPHRASE;
  return matches ("^(\\S+'s password|\\(\\S+\\) [Pp]assword( for \\S+)?):\\z", prompt)
             ? WEIR_SSH_ASKS_PASSWORD
             : WEIR_SSH_ASKS_CODE;
}

char *
weir_ssh_dup_fingerprint (const char *prompt)
{
  g_autofree char *type = dup_match ("\\S+(?= key fingerprint is)", prompt);
  g_autofree char *hash = dup_match ("key fingerprint is:? \\K[^\\s.]+", prompt);

  return type != NULL && hash != NULL ? g_strjoin (" ", type, hash, NULL) : g_strdup ("?");
}

gboolean
weir_ssh_asks_own_password (const char *prompt, const char *settings)
{
  const char *text = settings != NULL ? settings : "";
  g_autofree char *user = dup_match ("(?m)^user \\K.+", text);
  g_autofree char *host = dup_match ("(?m)^hostname \\K.+", text);
  g_autofree char *alias = dup_match ("(?m)^hostkeyalias \\K.+", text);
  g_autofree char *asked = dup_match ("^\\(\\K\\S+(?=\\) )|^\\S+(?='s password)", prompt);
  g_autofree char *own = user != NULL && host != NULL
                             ? g_strconcat (user, "@", alias != NULL ? alias : host, NULL)
                             : NULL;

  return weir_ssh_classify_prompt (prompt) == WEIR_SSH_ASKS_PASSWORD && own != NULL &&
         g_strcmp0 (asked, own) == 0;
}

static GError *
quote (WeirError code, const char *line)
{
  g_autofree char *printable = weir_text_printable (line);
  g_autofree char *shown = weir_text_shorten (printable, MAX_SHOWN);

  return g_error_new_literal (WEIR_ERROR, code, shown);
}

GError *
weir_ssh_explain_changed_key (void)
{
  return g_error_new_literal (
      WEIR_ERROR, WEIR_ERROR_CERTIFICATE,
      _ ("the server’s host key has changed, so someone may be posing as the server; if its "
         "owner confirms the new key, remove the old one with “ssh-keygen -R”"));
}

GError *
weir_ssh_explain_end (const char *complaints)
{
  static const struct
  {
    const char *words;
    WeirError code;
  } ends[] = {
    { "Host key verification failed", WEIR_ERROR_CERTIFICATE },
    { "Could not resolve hostname.*Temporary failure", WEIR_ERROR_UNREACHABLE },
    { "Could not resolve hostname", WEIR_ERROR_NO_HOST },
    { "connect to host", WEIR_ERROR_UNREACHABLE },
    { "Permission denied \\(|Too many authentication failures", WEIR_ERROR_LOGIN },
    { "subsystem request failed|Unable to negotiate|[Bb]ad configuration option|Bad owner or",
      WEIR_ERROR_FAILED },
    { "_exchange_identification|banner exchange", WEIR_ERROR_UNREACHABLE },
  };
  g_autofree char *last = dup_match ("\\S[^\r\n]*(?=\\s*\\z)", complaints);

  if (matches ("HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY", complaints))
    return weir_ssh_explain_changed_key ();

  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      g_autofree char *pattern = g_strdup_printf ("(?m)^.*(%s)[^\r\n]*", ends[i].words);
      g_autofree char *line = dup_match (pattern, complaints);

      if (line != NULL)
        return quote (ends[i].code, line);
    }
  return quote (WEIR_ERROR_TEMPORARY, last != NULL ? last : _ ("the server closed the connection"));
}
