#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* A WeirSftpAccount is one login at one server. It holds that login's connections, gives each
 * request one of them, and answers ssh's prompts.
 *
 * Small files and listings share a connection. A large file gets one to itself while there are few,
 * because ssh has only 2 MiB on the wire at once. Only one connection is made until the login has
 * worked, so a wrong password is sent once. */
typedef struct _WeirSftpAccount WeirSftpAccount;

/* @password is nullable. @answers is shared by all accounts, and is filled by
 * weir_sftp_account_keep_answer(). */
WeirSftpAccount *weir_sftp_account_new (const char *origin,
                                        const char *const *command,
                                        const char *password,
                                        GHashTable *answers);
void weir_sftp_account_free (WeirSftpAccount *self);

/* Takes over @task. */
void weir_sftp_account_open (WeirSftpAccount *self,
                             const WeirRequest *request,
                             const char *path,
                             GTask *task);

/* Adds @answer to @answers, a table that owns its keys and values, which are strings. */
void weir_sftp_account_keep_answer (GHashTable *answers, const WeirSignIn *answer);
/* Lets the login be tried again if it is at @origin. */
void weir_sftp_account_note_answer (WeirSftpAccount *self, const char *origin);
void weir_sftp_account_close_idle (WeirSftpAccount *self);
/* Closes idle connections, and forgets what was turned down. */
void weir_sftp_account_rest (WeirSftpAccount *self);

G_END_DECLS
