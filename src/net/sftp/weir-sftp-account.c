#include "config.h"

#include "weir-sftp-account.h"

#include <glib/gi18n-lib.h>

#include "weir-error.h"
#include "weir-secrets.h"
#include "weir-sftp-job.h"
#include "weir-ssh-words.h"
#include "weir-verbose.h"

/* By default, sshd allows ten logins at once, and ten sessions on a shared connection. */
#define MAX_CONNECTIONS 8

/* A Refusal says why there is no connection. */
typedef struct
{
  GError *error; /* (owned) (nullable) */
  char *prompt;  /* (owned) (nullable) The user could help by answering this prompt. */
} Refusal;

struct _WeirSftpAccount
{
  char *origin;        /* (owned) */
  GStrv command;       /* (owned) */
  char *password;      /* (owned) (nullable) The password is from the URL or from .netrc. */
  GHashTable *answers; /* (owned) */

  GPtrArray *connections; /* (owned) Each element is a Connection. */
  guint most_connections;
  GQueue waiting; /* (owned) Each element is a WeirSftpJob, which is not owned. */

  gboolean has_logged_in;
  gboolean password_is_wrong;
  Refusal refusal; /* While there is a refusal, no connection is made. */
};

typedef struct
{
  WeirSftpAccount *account; /* (unowned) */
  WeirSftpSession *session; /* (owned) */
  /* (owned) (nullable) This is the last prompt at which ssh was given a secret. */
  char *answered;
  gboolean gave_password; /* That secret was the account's password, and not a typed answer. */
} Connection;

static void place_jobs (WeirSftpAccount *self);

static void
clear_refusal (Refusal *refusal)
{
  g_clear_error (&refusal->error);
  g_clear_pointer (&refusal->prompt, g_free);
}

static void
free_connection (gpointer data)
{
  g_autofree Connection *connection = data;

  weir_sftp_session_free (connection->session);
  g_free (connection->answered);
}

static guint
count_ready (const WeirSftpAccount *self)
{
  guint count = 0;

  for (guint i = 0; i < self->connections->len; i++)
    count += weir_sftp_session_is_ready (((Connection *) self->connections->pdata[i])->session);
  return count;
}

/* ---- Failing ---- */

static WeirSignInKind
get_kind (const char *prompt)
{
  return weir_ssh_classify_prompt (prompt) == WEIR_SSH_ASKS_NEW_KEY ? WEIR_SIGN_IN_HOST_KEY
                                                                    : WEIR_SIGN_IN_SECRET;
}

static void
refuse_waiting (WeirSftpAccount *self, const Refusal *refusal)
{
  while (self->waiting.length > 0)
    {
      WeirSftpJob *job = g_queue_pop_head (&self->waiting);

      if (refusal->prompt != NULL)
        {
          job->facts.login_origin = g_strdup (self->origin);
          job->facts.login_kind = get_kind (refusal->prompt);
          job->facts.login_prompt = g_strdup (refusal->prompt);
        }
      weir_sftp_job_fail (job, refusal->error->code == WEIR_ERROR_LOGIN ? 401 : 0,
                          g_error_copy (refusal->error));
    }
}

/* Takes over @error. @prompt is nullable. */
static void
end_connection (Connection *connection, GError *error, const char *prompt)
{
  WeirSftpAccount *self = connection->account;
  GPtrArray *jobs = weir_sftp_session_get_owners (connection->session);
  gboolean was_ready = weir_sftp_session_is_ready (connection->session);
  Refusal refusal = { error, g_strdup (prompt) };
  g_autoptr (GPtrArray) secrets = NULL;

  weir_secrets_add (&secrets, self->password);
  weir_secrets_mask (secrets, &error->message);
  weir_verbose (self->origin, "ssh has ended: %s", error->message);
  while (jobs->len > 0)
    weir_sftp_job_fail (jobs->pdata[0], 0,
                        g_error_new_literal (WEIR_ERROR, WEIR_ERROR_TEMPORARY, error->message));
  g_ptr_array_remove (self->connections, connection);

  /* A server that turns away a further connection can still serve over those that it has. */
  if (!was_ready && count_ready (self) > 0)
    self->most_connections = count_ready (self);
  else if (!was_ready)
    refuse_waiting (self, &refusal);

  if (!was_ready && self->refusal.error == NULL &&
      (error->code == WEIR_ERROR_LOGIN || error->code == WEIR_ERROR_CERTIFICATE ||
       error->code == WEIR_ERROR_FAILED))
    self->refusal = refusal;
  else
    clear_refusal (&refusal);
  place_jobs (self);
}

/* ---- Logging in ---- */

static char *
dup_answer_key (const char *origin, WeirSignInKind kind, const char *prompt)
{
  return g_strdup_printf ("%s %d %s", origin, kind, prompt);
}

void
weir_sftp_account_keep_answer (GHashTable *answers, const WeirSignIn *answer)
{
  const char *text = answer->kind == WEIR_SIGN_IN_HOST_KEY ? "yes" : answer->password;

  if (answer->prompt != NULL && text != NULL)
    g_hash_table_insert (answers, dup_answer_key (answer->origin, answer->kind, answer->prompt),
                         g_strdup (text));
}

/* The secret that was given last is never given again. */
static void
end_as_turned_down (Connection *connection)
{
  WeirSftpAccount *self = connection->account;
  g_autofree char *prompt = g_strdup (connection->answered);
  g_autofree char *key = dup_answer_key (self->origin, WEIR_SIGN_IN_SECRET, prompt);

  self->password_is_wrong |= connection->gave_password;
  g_hash_table_remove (self->answers, key);
  end_connection (connection,
                  g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN,
                               /* Translators: a prompt of ssh, such as "ann@host's password:". */
                               _ ("the answer to “%s” was turned down"), prompt),
                  prompt);
}

static GError *
explain_prompt (const char *prompt)
{
  g_autofree char *fingerprint = weir_ssh_dup_fingerprint (prompt);
  g_autofree char *line = g_strdelimit (g_strdup (prompt), "\n", ' ');

  switch (weir_ssh_classify_prompt (prompt))
    {
    case WEIR_SSH_ASKS_NEW_KEY:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN,
                          _ ("the host key (%s) is not known; check it, and accept it by "
                             "connecting once with ssh"),
                          fingerprint);
    case WEIR_SSH_ASKS_CHANGED_KEY:
      return weir_ssh_explain_changed_key ();
    case WEIR_SSH_ASKS_PASSPHRASE:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN,
                          _ ("ssh asks “%s”; unlock the key with ssh-add first"), line);
    case WEIR_SSH_ASKS_PASSWORD:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN,
                          _ ("ssh asks “%s”; use a key, or put the login in a .netrc file"), line);
    default:
      return g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN,
                          _ ("ssh asks “%s”; log in with ssh first, and share that connection "
                             "with ControlMaster"),
                          line);
    }
}

static void
give_secret (Connection *connection, const char *prompt, const char *secret)
{
  g_free (connection->answered);
  connection->answered = g_strdup (prompt);
  connection->gave_password = secret == connection->account->password;
  weir_sftp_session_answer_prompt (connection->session, secret);
}

static void
on_prompt (const char *prompt, const char *settings, gpointer user_data)
{
  Connection *connection = user_data;
  WeirSftpAccount *self = connection->account;
  WeirSshQuestion question = weir_ssh_classify_prompt (prompt);
  g_autofree char *key = dup_answer_key (self->origin, get_kind (prompt), prompt);
  const char *typed = g_hash_table_lookup (self->answers, key);
  gboolean has_password = self->password != NULL && !self->password_is_wrong;
  gboolean is_own = weir_ssh_asks_own_password (prompt, settings);

  if (question == WEIR_SSH_ASKS_CHANGED_KEY)
    end_connection (connection, explain_prompt (prompt), NULL);
  else if (g_strcmp0 (prompt, connection->answered) == 0 || (is_own && connection->gave_password))
    end_as_turned_down (connection);
  else if (typed != NULL && question == WEIR_SSH_ASKS_NEW_KEY)
    weir_sftp_session_answer_prompt (connection->session, typed);
  else if (typed != NULL)
    {
      give_secret (connection, prompt, typed);
      if (question != WEIR_SSH_ASKS_CODE)
        return;
      g_hash_table_remove (self->answers, key);
      self->most_connections = 1;
    }
  else if (has_password && is_own)
    give_secret (connection, prompt, self->password);
  /* An empty passphrase makes ssh pass over the key, and go on to the password. */
  else if (has_password && question == WEIR_SSH_ASKS_PASSPHRASE)
    weir_sftp_session_answer_prompt (connection->session, "");
  else
    end_connection (connection, explain_prompt (prompt), prompt);
}

/* Some servers answer a wrong password by hanging up. */
static void
on_end (GError *error, gpointer user_data)
{
  Connection *connection = user_data;
  gboolean sent_secret =
      connection->answered != NULL &&
      weir_ssh_classify_prompt (connection->answered) != WEIR_SSH_ASKS_PASSPHRASE;

  if (sent_secret && (error->code == WEIR_ERROR_LOGIN ||
                      (error->code == WEIR_ERROR_TEMPORARY && !connection->account->has_logged_in)))
    {
      g_error_free (error);
      end_as_turned_down (connection);
    }
  else
    end_connection (connection, error, NULL);
}

static void
on_ready (gpointer user_data)
{
  Connection *connection = user_data;

  g_clear_pointer (&connection->answered, g_free);
  connection->account->has_logged_in = TRUE;
  place_jobs (connection->account);
}

static void
add_connection (WeirSftpAccount *self)
{
  static const WeirSftpSessionCallbacks callbacks = { on_ready, on_prompt, on_end };
  Connection *connection = g_new0 (Connection, 1);

  weir_verbose (self->origin, "starts ssh for connection %u", self->connections->len + 1);
  connection->account = self;
  connection->session = weir_sftp_session_new ((const char *const *) self->command,
                                               self->password != NULL, &callbacks, connection);
  g_ptr_array_add (self->connections, connection);
}

/* ---- Sharing connections ---- */

static guint
count_large (const WeirSftpSession *session)
{
  const GPtrArray *jobs = weir_sftp_session_get_owners (session);
  guint count = 0;

  for (guint i = 0; i < jobs->len; i++)
    count += ((WeirSftpJob *) jobs->pdata[i])->is_large;
  return count;
}

/* Returns the working session with the fewest large jobs, and of those the one with the fewest
 * jobs, or NULL. */
static WeirSftpSession *
find_least_busy (const WeirSftpAccount *self)
{
  WeirSftpSession *best = NULL;
  guint64 least = G_MAXUINT64;

  for (guint i = 0; i < self->connections->len; i++)
    {
      WeirSftpSession *session = ((Connection *) self->connections->pdata[i])->session;
      guint64 load =
          (guint64) count_large (session) << 32 | weir_sftp_session_get_owners (session)->len;

      if (weir_sftp_session_is_ready (session) && !weir_sftp_session_is_stuck (session) &&
          load < least)
        {
          best = session;
          least = load;
        }
    }
  return best;
}

static gboolean
may_grow (const WeirSftpAccount *self)
{
  return self->refusal.error == NULL && count_ready (self) < self->most_connections;
}

static void
place_jobs (WeirSftpAccount *self)
{
  guint n_wanted;

  for (guint n = self->waiting.length; n > 0; n--)
    {
      WeirSftpJob *job = g_queue_pop_head (&self->waiting);
      WeirSftpSession *session = find_least_busy (self);

      if (session == NULL || (job->is_large && count_large (session) > 0 && may_grow (self)))
        g_queue_push_tail (&self->waiting, job);
      else
        weir_sftp_job_start (job, session);
    }

  if (self->refusal.error != NULL)
    refuse_waiting (self, &self->refusal);
  n_wanted = find_least_busy (self) != NULL ? self->waiting.length : MIN (self->waiting.length, 1);
  while (self->connections->len < MIN (count_ready (self) + n_wanted, self->most_connections))
    add_connection (self);
}

static void
on_large (WeirSftpJob *job, gpointer user_data)
{
  WeirSftpAccount *self = user_data;
  /* Every session may be stuck, the job's own included. */
  const WeirSftpSession *best = find_least_busy (self);

  if (count_large (job->session) == 1 ||
      (!may_grow (self) && (best == NULL || count_large (best) + 1 >= count_large (job->session))))
    return;
  weir_sftp_job_stop (job);
  g_queue_push_tail (&self->waiting, job);
  place_jobs (self);
}

/* Without @all, the connections that work are kept. So is one that awaits the verdict on a secret,
 * which would otherwise be sent again. */
static void
close_idle (WeirSftpAccount *self, gboolean all)
{
  for (guint i = self->connections->len; i-- > 0;)
    {
      const Connection *connection = self->connections->pdata[i];
      const WeirSftpSession *session = connection->session;

      if (weir_sftp_session_is_ready (session)
              ? weir_sftp_session_get_owners (session)->len == 0 &&
                    (all || weir_sftp_session_is_stuck (session))
              : self->waiting.length == 0 && (all || connection->answered == NULL))
        g_ptr_array_remove_index (self->connections, i);
    }
}

static void
on_gone (WeirSftpJob *job, gpointer user_data)
{
  WeirSftpAccount *self = user_data;

  g_queue_remove (&self->waiting, job);
  close_idle (self, FALSE);
  place_jobs (self);
}

void
weir_sftp_account_open (WeirSftpAccount *self,
                        const WeirRequest *request,
                        const char *path,
                        GTask *task)
{
  static const WeirSftpJobCallbacks callbacks = { on_large, on_gone };

  g_queue_push_tail (&self->waiting, weir_sftp_job_new (request, path, task, &callbacks, self));
  place_jobs (self);
}

void
weir_sftp_account_note_answer (WeirSftpAccount *self, const char *origin)
{
  if (g_str_equal (origin, self->origin))
    clear_refusal (&self->refusal);
}

void
weir_sftp_account_close_idle (WeirSftpAccount *self)
{
  close_idle (self, TRUE);
}

void
weir_sftp_account_rest (WeirSftpAccount *self)
{
  close_idle (self, TRUE);
  clear_refusal (&self->refusal);
  self->password_is_wrong = FALSE;
  self->most_connections = MAX_CONNECTIONS;
}

WeirSftpAccount *
weir_sftp_account_new (const char *origin,
                       const char *const *command,
                       const char *password,
                       GHashTable *answers)
{
  WeirSftpAccount *self = g_new (WeirSftpAccount, 1);

  *self = (WeirSftpAccount){ .origin = g_strdup (origin),
                             .command = g_strdupv ((GStrv) command),
                             .password = g_strdup (password),
                             .answers = g_hash_table_ref (answers),
                             .connections = g_ptr_array_new_with_free_func (free_connection),
                             .most_connections = MAX_CONNECTIONS };
  return self;
}

void
weir_sftp_account_free (WeirSftpAccount *self)
{
  g_ptr_array_unref (self->connections);
  g_hash_table_unref (self->answers);
  clear_refusal (&self->refusal);
  g_strfreev (self->command);
  g_free (self->password);
  g_free (self->origin);
  g_free (self);
}
