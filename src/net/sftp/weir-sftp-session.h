#pragma once

#include "weir-sftp-packet.h"

G_BEGIN_DECLS

/* Every server answers a read of this size in full. */
#define WEIR_SFTP_READ_SIZE (32 << 10)

/* A WeirSftpSession is SFTP over one ssh. It carries the requests of any number of owners at once,
 * and hands each reply to the owner that asked. It always reads on, so no owner holds up another.
 */
typedef struct _WeirSftpSession WeirSftpSession;

/* These functions are called from the main loop. All but on_ready() may free the session. */
typedef struct
{
  void (*on_ready) (gpointer user_data);
  /* These two are as in WeirSshCallbacks. */
  void (*on_prompt) (const char *prompt, const char *settings, gpointer user_data);
  void (*on_end) (GError *error, gpointer user_data);
} WeirSftpSessionCallbacks;

/* @reply is one that the protocol allows for the request. The function must not free the session.
 */
typedef void (*WeirSftpReplyFunc) (gpointer owner, const WeirSftpReply *reply, gpointer detail);

WeirSftpSession *weir_sftp_session_new (const char *const *command,
                                        gboolean wants_settings,
                                        const WeirSftpSessionCallbacks *callbacks,
                                        gpointer user_data);
void weir_sftp_session_free (WeirSftpSession *self);

void weir_sftp_session_answer_prompt (WeirSftpSession *self, const char *answer);
gboolean weir_sftp_session_is_ready (const WeirSftpSession *self);

void weir_sftp_session_ask (WeirSftpSession *self,
                            WeirSftpRequest request,
                            WeirSftpReplyFunc func,
                            gpointer owner,
                            gpointer detail);
void weir_sftp_session_close_handle (WeirSftpSession *self, WeirSftpBytes handle);

/* An owner joins before it asks. Once it has left, the replies to its requests are dropped. */
void weir_sftp_session_join (WeirSftpSession *self, gpointer owner);
void weir_sftp_session_leave (WeirSftpSession *self, gpointer owner);
/* Returns the owners that have joined and not left. */
GPtrArray *weir_sftp_session_get_owners (const WeirSftpSession *self);

/* Returns how many bytes each owner may ask for ahead of its reader. */
gint64 weir_sftp_session_get_share (const WeirSftpSession *self);

/* Returns whether an owner has given up on a silent server, and nothing has come since. */
gboolean weir_sftp_session_is_stuck (const WeirSftpSession *self);
/* A WeirSftpReplyFunc calls this if the server will answer no more. The session then ends. */
void weir_sftp_session_abandon (WeirSftpSession *self);

G_END_DECLS
