#pragma once

#include "weir-transport.h"

G_BEGIN_DECLS

/* A WeirFtpPipe carries a reply and its body from a thread that blocks to the main context, which
 * must not block. */
typedef struct _WeirFtpPipe WeirFtpPipe;

/* Takes over @task. The result belongs to the fetching thread until that thread calls
 * weir_ftp_pipe_end(). */
WeirFtpPipe *weir_ftp_pipe_new (GTask *task);

/* The functions below are for the fetching thread. */

/* Makes the pipe call @func, from another thread, if the reader goes away. A NULL @func ends that
 * arrangement. */
void weir_ftp_pipe_on_close (WeirFtpPipe *self, GDestroyNotify func, gpointer data);
gboolean weir_ftp_pipe_is_closed (WeirFtpPipe *self);

/* Takes over what @facts holds. */
void weir_ftp_pipe_reply (WeirFtpPipe *self, const WeirReplyFacts *facts);

/* Waits until the pipe has free space, and adds @data. Returns FALSE if the reader has gone. */
gboolean weir_ftp_pipe_write (WeirFtpPipe *self, const char *data, gsize size);

/* Takes over the nullable @error. There must be an error if there was no reply. */
void weir_ftp_pipe_end (WeirFtpPipe *self, GError *error);

G_END_DECLS
