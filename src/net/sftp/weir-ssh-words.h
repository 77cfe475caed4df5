#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions say what Weir tells OpenSSH's client and what that client's words mean, with no
 * I/O. The client is not translated. */

typedef enum
{
  WEIR_SSH_ASKS_NEW_KEY,     /* ssh asks whether to trust a host that it has never met. */
  WEIR_SSH_ASKS_CHANGED_KEY, /* ssh asks whether to trust a key that contradicts a known one. */
  WEIR_SSH_ASKS_PASSPHRASE,  /* The answer unlocks a key, and stays on this machine. */
  WEIR_SSH_ASKS_PASSWORD,
  WEIR_SSH_ASKS_CODE, /* The server asks a question of its own, whose answer may work only once. */
} WeirSshQuestion;

/* Returns the command that speaks SFTP with @host, or fails if ssh or a shell could take a name for
 * something else. With a NULL @user or a @port of 0, the user's configuration decides. */
GStrv weir_ssh_make_command (const char *host, int port, const char *user, GError **error);

/* Returns the prompt in what ssh has written to its @terminal, fit to be shown. Returns NULL if ssh
 * is not waiting for an answer. */
char *weir_ssh_dup_prompt (const char *terminal);
WeirSshQuestion weir_ssh_classify_prompt (const char *prompt);
/* Returns the type and the fingerprint of the host key that @prompt asks about. */
char *weir_ssh_dup_fingerprint (const char *prompt);

/* Returns whether @prompt asks for the password of the account that the nullable @settings
 * describe, and not for that of a jump host. The settings are the output of "ssh -G". */
gboolean weir_ssh_asks_own_password (const char *prompt, const char *settings);

GError *weir_ssh_explain_changed_key (void);
/* Returns why ssh has ended, given what it wrote to its standard error. */
GError *weir_ssh_explain_end (const char *complaints);

G_END_DECLS
