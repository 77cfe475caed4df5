#include "config.h"

#include "weir-ftp-transport.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

#include "weir-access-files.h"
#include "weir-credentials.h"
#include "weir-error.h"
#include "weir-ftp-fetch.h"
#include "weir-secrets.h"

#define MAX_IDLE 64

/* An Account is one login at one server. */
typedef struct
{
  WeirFtpManner manner;
  gboolean on_trial; /* One request is finding out whether the password is right. */
  /* (owned) (nullable) This is the server's message, once it has turned the login down. */
  char *refusal;
} Account;

typedef struct
{
  Account *account;              /* (unowned) */
  WeirFtpConnection *connection; /* (owned) */
} Idle;

/* An Access holds the files that the options name. */
typedef struct
{
  gboolean is_new;
  WeirNetrc *netrc; /* (owned) (nullable) */
  char *ca_file;    /* (owned) (nullable) */
} Access;

struct _WeirFtpTransport
{
  GObject parent_instance;

  Access access;
  /* (owned) The table maps an origin to the user and password that were typed for it. */
  GHashTable *typed;
  GThreadPool *threads; /* (owned) (nullable) The pool is made for the first request. */

  GMutex lock;
  GCond trial_over;
  GHashTable *accounts; /* (owned) The table maps an origin, a user and a password to an Account. */
  GQueue idle;          /* (owned) Each element is an Idle, and the latest comes first. */
};

/* A PendingRequest owns the URL, the login and the path that its fetch borrows. */
typedef struct
{
  WeirFtpFetch fetch;
  Account *account; /* (unowned) */
  gboolean is_trial;
  WeirWithholding withheld; /* This says why a login in .netrc is not used. */
} PendingRequest;

static void transport_init (WeirTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirFtpTransport,
                               weir_ftp_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

static void
free_idle (gpointer data)
{
  g_autofree Idle *idle = data;

  weir_ftp_connection_free (idle->connection);
}

static void
free_account (gpointer data)
{
  g_autofree Account *account = data;

  g_free (account->refusal);
}

/* ---- On a thread ---- */

/* Gives @pending a connection. It waits while another request tries the password, because sending a
 * wrong password many times at once locks an account. Returns the server's message if the login has
 * been turned down, or else NULL. */
static char *
take_connection (WeirFtpTransport *self, PendingRequest *pending)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Account *account = pending->account;
  WeirFtpFetch *fetch = &pending->fetch;

  while (account->on_trial && !weir_ftp_pipe_is_closed (fetch->pipe))
    g_cond_wait_until (&self->trial_over, &self->lock,
                       g_get_monotonic_time () + G_TIME_SPAN_SECOND / 10);

  fetch->manner = account->manner;
  for (GList *link = self->idle.head; link != NULL; link = link->next)
    if (((Idle *) link->data)->account == account)
      {
        fetch->connection = ((Idle *) link->data)->connection;
        g_free (link->data);
        g_queue_delete_link (&self->idle, link);
        break;
      }
  if (fetch->connection == NULL)
    fetch->connection = weir_ftp_connection_new ();

  pending->is_trial = fetch->command.user != NULL && !account->manner.has_served &&
                      !account->on_trial && account->refusal == NULL;
  account->on_trial |= pending->is_trial;
  return g_strdup (account->refusal);
}

static void
learn (WeirFtpTransport *self, PendingRequest *pending, const GError *error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Account *account = pending->account;

  pending->fetch.manner.skips_epsv |= account->manner.skips_epsv;
  if (pending->fetch.manner.has_served)
    account->manner = pending->fetch.manner;
  if (error != NULL && g_error_matches (error, WEIR_ERROR, WEIR_ERROR_LOGIN) &&
      account->refusal == NULL)
    account->refusal = g_strdup (error->message);
  account->on_trial &= !pending->is_trial;
  pending->is_trial = FALSE;
  g_cond_broadcast (&self->trial_over);
}

static void
give_back (WeirFtpTransport *self, PendingRequest *pending)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Idle idle = { pending->account, pending->fetch.connection };

  g_queue_push_head (&self->idle, g_memdup2 (&idle, sizeof idle));
  if (self->idle.length > MAX_IDLE)
    free_idle (g_queue_pop_tail (&self->idle));
}

/* Takes over @error. */
static void
reply_with_refusal (const PendingRequest *pending, GError *error, guint status)
{
  const WeirFtpFetch *fetch = &pending->fetch;
  WeirReplyFacts facts = WEIR_REPLY_FACTS_INIT;

  facts.status = status;
  facts.failure = error;
  if (error->code == WEIR_ERROR_LOGIN)
    {
      g_autofree char *advice =
          weir_credential_explain_login (pending->withheld, fetch->command.url);

      if (advice == NULL)
        advice =
            g_strdup_printf (fetch->command.user != NULL
                                 ? _ ("%s turned down the login; check the user name and password")
                                 : _ ("%s needs a login, which a .netrc file can hold"),
                             fetch->command.url->host);

      facts.login_origin = weir_url_dup_origin (fetch->command.url);
      facts.failure = g_error_new (WEIR_ERROR, WEIR_ERROR_LOGIN, "%s: %s", error->message, advice);
      g_error_free (error);
    }
  weir_secrets_add (&facts.secrets, fetch->command.password);
  weir_ftp_pipe_reply (fetch->pipe, &facts);
}

static void
free_pending (PendingRequest *pending)
{
  WeirFtpFetch *fetch = &pending->fetch;

  weir_request_clear (&fetch->request);
  weir_url_free ((WeirUrl *) fetch->command.url);
  g_free ((char *) fetch->command.user);
  g_free ((char *) fetch->command.password);
  g_free ((char *) fetch->command.ca_file);
  g_free (pending);
}

static void
run_pending (gpointer data, gpointer self)
{
  PendingRequest *pending = data;
  WeirFtpFetch *fetch = &pending->fetch;
  g_autofree char *refusal = take_connection (self, pending);
  GError *error =
      refusal != NULL ? g_error_new_literal (WEIR_ERROR, WEIR_ERROR_LOGIN, refusal) : NULL;
  guint status = refusal != NULL ? 401 : 0;

  weir_ftp_pipe_on_close (fetch->pipe, (GDestroyNotify) weir_ftp_connection_cut, fetch->connection);
  if (error == NULL && pending->is_trial)
    error = weir_ftp_fetch_log_in (fetch, &status);
  learn (self, pending, error);
  if (error == NULL)
    error = weir_ftp_fetch_run (fetch, &status);
  weir_ftp_pipe_on_close (fetch->pipe, NULL, NULL);
  learn (self, pending, error);

  /* The connection goes back before the end is reported, so that the next file finds it. */
  if ((error == NULL || error->code == WEIR_ERROR_FAILED) && !weir_ftp_pipe_is_closed (fetch->pipe))
    give_back (self, pending);
  else
    weir_ftp_connection_free (fetch->connection);

  if (error != NULL && status != 0 && !fetch->replied)
    reply_with_refusal (pending, g_steal_pointer (&error), status);
  weir_ftp_pipe_end (fetch->pipe, error);
  free_pending (pending);
}

/* ---- On the main context ---- */

static void
choose_login (WeirFtpTransport *self, PendingRequest *pending, const char *origin)
{
  WeirFtpCommand *command = &pending->fetch.command;
  const WeirUrl *url = command->url;
  WeirRoute route = { .provenance = pending->fetch.request.provenance,
                      .is_encrypted = weir_url_is_encrypted (origin) };
  GStrv typed = g_hash_table_lookup (self->typed, origin);
  const WeirNetrcEntry *entry =
      url->password == NULL && typed == NULL
          ? weir_credential_find_login (self->access.netrc, url, url->user, &route,
                                        &pending->withheld)
          : NULL;

  command->user = g_strdup (typed != NULL ? typed[0] : entry != NULL ? entry->user : url->user);
  command->password = g_strdup (typed != NULL   ? typed[1]
                                : entry != NULL ? entry->password
                                                : url->password);
}

static WeirFtpSecurity
choose_first_security (const WeirFtpCommand *command)
{
  if (g_str_equal (command->url->scheme, "ftps"))
    return WEIR_FTP_TLS_IMPLICIT;
  return command->user == NULL || g_str_equal (command->user, "anonymous")
             ? WEIR_FTP_PLAIN
             : WEIR_FTP_TLS_IF_OFFERED;
}

static Account *
find_account (WeirFtpTransport *self, const WeirFtpCommand *command, const char *origin)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autofree char *key = g_strjoin ("\n", origin, command->user, command->password, NULL);
  Account *account = g_hash_table_lookup (self->accounts, key);

  if (account == NULL)
    {
      account = g_new0 (Account, 1);
      account->manner.security = choose_first_security (command);
      g_hash_table_insert (self->accounts, g_steal_pointer (&key), account);
    }
  return account;
}

static void
open_link (WeirTransport *transport, const WeirRequest *request, GTask *task)
{
  WeirFtpTransport *self = WEIR_FTP_TRANSPORT (transport);
  GError *error = NULL;
  PendingRequest pending = { .fetch.command.url = weir_url_parse (request->url, &error) };
  g_autofree char *origin = error == NULL ? weir_url_dup_origin (pending.fetch.command.url) : NULL;

  if (error != NULL)
    {
      g_task_return_error (task, error);
      g_object_unref (task);
      return;
    }

  weir_request_copy (&pending.fetch.request, request);
  pending.fetch.command.ca_file = g_strdup (self->access.ca_file);
  pending.fetch.pipe = weir_ftp_pipe_new (task);
  choose_login (self, &pending, origin);
  pending.account = find_account (self, &pending.fetch.command, origin);

  if (self->threads == NULL)
    {
      /* OpenSSL writes to a socket that has been cut, which would end the process. */
      signal (SIGPIPE, SIG_IGN);
      self->threads = g_thread_pool_new (run_pending, self, -1, FALSE, NULL);
    }
  g_thread_pool_push (self->threads, g_memdup2 (&pending, sizeof pending), NULL);
}

static gpointer
load_access (WeirTransport *transport,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  Access access = { before == NULL || g_strcmp0 (before->netrc_file, options->netrc_file) != 0,
                    NULL, g_strdup (options->ca_file) };

  if (access.is_new)
    access.netrc = weir_access_file_load_netrc (options->netrc_file, error);
  return g_memdup2 (&access, sizeof access);
}

static void
set_access (WeirTransport *transport, gpointer data)
{
  Access *kept = &WEIR_FTP_TRANSPORT (transport)->access;
  g_autofree Access *access = data;

  if (access->is_new)
    g_clear_pointer (&kept->netrc, weir_netrc_free);
  else
    access->netrc = kept->netrc;
  g_free (kept->ca_file);
  *kept = *access;
}

static gboolean
is_turned_down (gpointer origin, gpointer typed, gpointer accounts)
{
  g_autofree char *key = g_strjoin ("\n", origin, ((GStrv) typed)[0], ((GStrv) typed)[1], NULL);
  const Account *account = g_hash_table_lookup (accounts, key);

  return account != NULL && account->refusal != NULL;
}

static void
forget_refusal (gpointer key, gpointer account, gpointer unused)
{
  g_clear_pointer (&((Account *) account)->refusal, g_free);
}

static void
rest (WeirTransport *transport)
{
  WeirFtpTransport *self = WEIR_FTP_TRANSPORT (transport);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_queue_clear_full (&self->idle, free_idle);
  g_hash_table_foreach_remove (self->typed, is_turned_down, self->accounts);
  g_hash_table_foreach (self->accounts, forget_refusal, NULL);
}

static void
set_login (WeirTransport *transport, const WeirSignIn *answer)
{
  g_hash_table_insert (
      WEIR_FTP_TRANSPORT (transport)->typed, g_strdup (answer->origin),
      g_strdupv ((char *[]){ (char *) answer->user, (char *) answer->password, NULL }));
}

static void
transport_init (WeirTransportInterface *iface)
{
  iface->load_access = load_access;
  iface->set_access = set_access;
  iface->set_login = set_login;
  iface->rest = rest;
  iface->open = open_link;
}

static void
weir_ftp_transport_finalize (GObject *object)
{
  WeirFtpTransport *self = WEIR_FTP_TRANSPORT (object);

  if (self->threads != NULL)
    g_thread_pool_free (self->threads, FALSE, TRUE);
  g_queue_clear_full (&self->idle, free_idle);
  g_hash_table_unref (self->accounts);
  g_hash_table_unref (self->typed);
  g_clear_pointer (&self->access.netrc, weir_netrc_free);
  g_free (self->access.ca_file);
  g_cond_clear (&self->trial_over);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (weir_ftp_transport_parent_class)->finalize (object);
}

static void
weir_ftp_transport_class_init (WeirFtpTransportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_ftp_transport_finalize;
}

static void
weir_ftp_transport_init (WeirFtpTransport *self)
{
  g_mutex_init (&self->lock);
  g_cond_init (&self->trial_over);
  self->typed =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  self->accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_account);
}

WeirTransport *
weir_ftp_transport_new (void)
{
  return g_object_new (WEIR_TYPE_FTP_TRANSPORT, NULL);
}
