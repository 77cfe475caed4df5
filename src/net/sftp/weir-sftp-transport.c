#include "config.h"

#include "weir-sftp-transport.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-access-files.h"
#include "weir-error.h"
#include "weir-sftp-account.h"
#include "weir-ssh-words.h"

/* Each connection is a process, so a list of many servers does not keep the idle ones. */
#define FEW_ACCOUNTS 16

/* An Access holds the files that the options name. */
typedef struct
{
  gboolean is_new;
  WeirNetrc *netrc; /* (owned) (nullable) */
} Access;

struct _WeirSftpTransport
{
  GObject parent_instance;

  WeirNetrc *netrc;    /* (owned) (nullable) */
  GHashTable *answers; /* (owned) The table holds what the user has answered to ssh's prompts. */
  /* (owned) The table maps an origin, a user and a password to a WeirSftpAccount. */
  GHashTable *accounts;
};

static void transport_init (WeirTransportInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (WeirSftpTransport,
                               weir_sftp_transport,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEIR_TYPE_TRANSPORT, transport_init))

/* Returns the host in the case in which it was typed, because ~/.ssh/config tells cases apart. */
static char *
dup_typed_host (const char *text, const WeirUrl *url)
{
  const char *start = text + strlen ("sftp://");
  const char *at = memrchr (start, '@', strcspn (start, "/?#"));
  const char *host = at != NULL ? at + 1 : start;
  gsize length = strlen (url->host);

  return g_strndup (g_ascii_strncasecmp (host, url->host, length) == 0 ? host : url->host, length);
}

/* A path starts at the server's root, or with "/~/" at the folder that a login starts in. */
static char *
dup_path (const WeirUrl *url)
{
  gboolean is_relative = g_str_equal (url->path, "/~") || g_str_has_prefix (url->path, "/~/");
  g_autofree char *escaped =
      is_relative ? g_strconcat (".", url->path + strlen ("/~"), NULL) : g_strdup (url->path);

  if (escaped[1] != '\0' && g_str_has_suffix (escaped, "/"))
    escaped[strlen (escaped) - 1] = '\0';
  return weir_url_unescape (escaped);
}

static void
close_idle (gpointer key, gpointer account, gpointer unused)
{
  weir_sftp_account_close_idle (account);
}

/* The default entry of .netrc is never used. It is meant for anonymous FTP, and its user name would
 * replace the one that ssh knows. */
static WeirSftpAccount *
find_account (WeirSftpTransport *self, const char *text, const WeirUrl *url, GError **error)
{
  const WeirNetrcEntry *entry = url->password == NULL && self->netrc != NULL
                                    ? weir_netrc_find (self->netrc, url, url->user, FALSE)
                                    : NULL;
  const char *given_user = entry != NULL ? entry->user : url->user;
  const char *user = given_user != NULL && given_user[0] != '\0' ? given_user : NULL;
  const char *password = entry != NULL ? entry->password : url->password;
  g_autofree char *origin = weir_url_dup_origin (url);
  g_autofree char *host = dup_typed_host (text, url);
  g_autofree char *escaped = g_uri_escape_string (user != NULL ? user : "", NULL, FALSE);
  g_autofree char *key = g_strjoin (" ", origin, escaped, password, NULL);
  WeirSftpAccount *account = g_hash_table_lookup (self->accounts, key);
  g_auto (GStrv) command = NULL;

  if (account != NULL)
    return account;
  command = weir_ssh_make_command (host, url->port, user, error);
  if (command == NULL)
    return NULL;

  if (g_hash_table_size (self->accounts) >= FEW_ACCOUNTS)
    g_hash_table_foreach (self->accounts, close_idle, NULL);
  account = weir_sftp_account_new (origin, (const char *const *) command,
                                   password != NULL && password[0] != '\0' ? password : NULL,
                                   self->answers);
  g_hash_table_insert (self->accounts, g_steal_pointer (&key), account);
  return account;
}

/* ssh logs in with the user's keys and may run commands from the user's configuration. So only the
 * user may say where it goes. */
static gboolean
check_request (const WeirRequest *request, const WeirUrl *url, GError **error)
{
  const char *problem = NULL;

  if (request->provenance.named_by != WEIR_NAMED_BY_USER)
    problem = _ ("a link to SFTP is not followed; list that address itself");
  else if (url->query != NULL)
    /* xgettext:no-c-format */
    problem = _ ("an SFTP address has no query; write a question mark in a name as %3F");

  if (problem != NULL)
    g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED, problem);
  return problem == NULL;
}

static void
open_link (WeirTransport *transport, const WeirRequest *request, GTask *task)
{
  GError *error = NULL;
  g_autoptr (WeirUrl) url = weir_url_parse (request->url, &error);
  WeirSftpAccount *account =
      url != NULL && check_request (request, url, &error)
          ? find_account (WEIR_SFTP_TRANSPORT (transport), request->url, url, &error)
          : NULL;
  g_autofree char *path = account != NULL ? dup_path (url) : NULL;

  if (account != NULL)
    {
      weir_sftp_account_open (account, request, path, task);
      return;
    }
  g_task_return_error (task, error);
  g_object_unref (task);
}

static gpointer
load_access (WeirTransport *transport,
             const WeirOptions *options,
             const WeirOptions *before,
             GError **error)
{
  Access *access = g_new0 (Access, 1);

  access->is_new = before == NULL || g_strcmp0 (before->netrc_file, options->netrc_file) != 0;
  if (access->is_new)
    access->netrc = weir_access_file_load_netrc (options->netrc_file, error);
  return access;
}

static void
set_access (WeirTransport *transport, gpointer data)
{
  WeirSftpTransport *self = WEIR_SFTP_TRANSPORT (transport);
  g_autofree Access *access = data;

  if (!access->is_new)
    return;
  g_clear_pointer (&self->netrc, weir_netrc_free);
  self->netrc = access->netrc;
}

static void
note_answer (gpointer key, gpointer account, gpointer origin)
{
  weir_sftp_account_note_answer (account, origin);
}

static void
set_login (WeirTransport *transport, const WeirSignIn *answer)
{
  WeirSftpTransport *self = WEIR_SFTP_TRANSPORT (transport);

  weir_sftp_account_keep_answer (self->answers, answer);
  g_hash_table_foreach (self->accounts, note_answer, (gpointer) answer->origin);
}

static void
rest_account (gpointer key, gpointer account, gpointer unused)
{
  weir_sftp_account_rest (account);
}

static void
rest (WeirTransport *transport)
{
  g_hash_table_foreach (WEIR_SFTP_TRANSPORT (transport)->accounts, rest_account, NULL);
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
weir_sftp_transport_finalize (GObject *object)
{
  WeirSftpTransport *self = WEIR_SFTP_TRANSPORT (object);

  g_hash_table_unref (self->accounts);
  g_hash_table_unref (self->answers);
  g_clear_pointer (&self->netrc, weir_netrc_free);

  G_OBJECT_CLASS (weir_sftp_transport_parent_class)->finalize (object);
}

static void
weir_sftp_transport_class_init (WeirSftpTransportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_sftp_transport_finalize;
}

static void
weir_sftp_transport_init (WeirSftpTransport *self)
{
  self->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->accounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify) weir_sftp_account_free);
}

WeirTransport *
weir_sftp_transport_new (void)
{
  return g_object_new (WEIR_TYPE_SFTP_TRANSPORT, NULL);
}
