#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* Carries a reply and its body from a thread that blocks to the main context, which must not. */
typedef struct _WeirFtpPipe WeirFtpPipe;

/* Takes over @task. The result is the thread's, until it calls weir_ftp_pipe_end(). */
WeirFtpPipe *weir_ftp_pipe_new (GTask *task);

/* The rest are for that thread. */

/* Has @func called, from another thread, if the reader goes away. NULL ends that. */
void weir_ftp_pipe_on_close (WeirFtpPipe *self, GDestroyNotify func, gpointer data);
gboolean weir_ftp_pipe_is_closed (WeirFtpPipe *self);

/* Takes over what @facts holds. */
void weir_ftp_pipe_reply (WeirFtpPipe *self, const WeirReplyFacts *facts);

/* Waits for room. Returns FALSE if the reader has gone. */
gboolean weir_ftp_pipe_write (WeirFtpPipe *self, const char *data, gsize size);

/* Takes over the nullable @error. There must be one if there was no reply. */
void weir_ftp_pipe_end (WeirFtpPipe *self, GError *error);

G_END_DECLS
