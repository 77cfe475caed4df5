#pragma once

#include "weir-ftp-failure.h"
#include "weir-url.h"

G_BEGIN_DECLS

typedef enum
{
  WEIR_FTP_PLAIN,
  WEIR_FTP_TLS_IF_OFFERED,
  WEIR_FTP_TLS_EXPLICIT,
  WEIR_FTP_TLS_IMPLICIT,
} WeirFtpSecurity;

/* One login at one server, kept between files. Its calls block, and may come from any one thread at
 * a time. */
typedef struct _WeirFtpConnection WeirFtpConnection;

/* Borrowed for the call. */
typedef struct
{
  const WeirUrl *url;
  const char *user; /* NULL for anonymous. */
  const char *password;
  const char *ca_file;
  WeirFtpSecurity security;

  const char *list_command; /* For a folder. */
  gint64 offset;
  /* Gets the body; without it, only the size and time are asked for. */
  gboolean (*write) (const char *data, gsize size, gpointer user_data);
  gboolean (*is_cancelled) (gpointer user_data);
  gpointer user_data;
} WeirFtpCommand;

WeirFtpConnection *weir_ftp_connection_new (void);

/* These two never block, and the second may be called while a command runs. */
void weir_ftp_connection_free (WeirFtpConnection *self);
void weir_ftp_connection_cut (WeirFtpConnection *self);

/* The result is valid until the next call. */
WeirFtpEnd weir_ftp_connection_run (WeirFtpConnection *self, const WeirFtpCommand *command);

/* What the server has said of the file during this command or the last; or -1. */
gint64 weir_ftp_connection_get_size (WeirFtpConnection *self);
gint64 weir_ftp_connection_get_time (WeirFtpConnection *self);

G_END_DECLS
