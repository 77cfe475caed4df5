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

/* A WeirFtpConnection is one login at one server, which is kept between files. Its calls block.
 * They may come from any thread, but from only one at a time. */
typedef struct _WeirFtpConnection WeirFtpConnection;

/* A WeirFtpCommand says what to fetch. Its pointers are borrowed while the command runs. */
typedef struct
{
  const WeirUrl *url;   /* (unowned) */
  const char *user;     /* (unowned) (nullable) A NULL user logs in anonymously. */
  const char *password; /* (unowned) (nullable) */
  const char *ca_file;  /* (unowned) (nullable) */
  WeirFtpSecurity security;
  gboolean skips_epsv;

  const char *list_command; /* (unowned) (nullable) This command is set only to list a folder. */
  gint64 offset;
  gboolean skips_time;
  gboolean skips_size; /* The size is not asked for, which needs an offset of 0. */
  /* (nullable) This function gets the body. If it is NULL, only the size and the time are asked
   * for. */
  gboolean (*write) (const char *data, gsize size, gpointer user_data);
  gboolean (*is_cancelled) (gpointer user_data);
  gpointer user_data; /* (unowned) */
} WeirFtpCommand;

WeirFtpConnection *weir_ftp_connection_new (void);

/* Freeing and cutting a connection never block. A connection may be cut while a command runs. */
void weir_ftp_connection_free (WeirFtpConnection *self);
void weir_ftp_connection_cut (WeirFtpConnection *self);

/* The result is valid until the next call. */
WeirFtpEnd weir_ftp_connection_run (WeirFtpConnection *self, const WeirFtpCommand *command);

/* These two functions return what the server has said of the file during the running or the latest
 * command, or -1. */
gint64 weir_ftp_connection_get_size (WeirFtpConnection *self);
gint64 weir_ftp_connection_get_time (WeirFtpConnection *self);

G_END_DECLS
