#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These functions read and write the packets of SFTP version 3, with no I/O. */

#define WEIR_SFTP_PROTOCOL 3
/* OpenSSH sends no packet of more than a quarter of this size. */
#define WEIR_SFTP_MAX_PACKET (1 << 20)

typedef enum
{
  WEIR_SFTP_INIT = 1,
  WEIR_SFTP_VERSION = 2,
  WEIR_SFTP_OPEN = 3,
  WEIR_SFTP_CLOSE = 4,
  WEIR_SFTP_READ = 5,
  WEIR_SFTP_FSTAT = 8,
  WEIR_SFTP_OPENDIR = 11,
  WEIR_SFTP_READDIR = 12,
  WEIR_SFTP_REALPATH = 16,
  WEIR_SFTP_STAT = 17,
  WEIR_SFTP_STATUS = 101,
  WEIR_SFTP_HANDLE = 102,
  WEIR_SFTP_DATA = 103,
  WEIR_SFTP_NAME = 104,
  WEIR_SFTP_ATTRS = 105,
} WeirSftpType;

typedef enum
{
  WEIR_SFTP_OK,
  WEIR_SFTP_EOF,
  WEIR_SFTP_NO_SUCH_FILE,
  WEIR_SFTP_PERMISSION_DENIED,
  WEIR_SFTP_FAILURE,
} WeirSftpStatus;

typedef struct
{
  const char *data; /* (unowned) The bytes do not end with a NUL. */
  gsize size;
} WeirSftpBytes;

typedef struct
{
  gint64 size;  /* The size is -1 if the server does not give it. */
  gint64 time;  /* The time is in seconds, or -1 if the server does not give it. */
  guint32 type; /* These are the S_IFMT bits of the mode, or 0 if the server does not give them. */
} WeirSftpAttributes;

typedef struct
{
  WeirSftpType type;
  guint32 id;     /* The first reply has the version of the protocol here. */
  guint32 status; /* The status is WEIR_SFTP_OK in every reply but WEIR_SFTP_STATUS. */
  /* These bytes are a status's message, a handle, data, or the entries of WEIR_SFTP_NAME. */
  WeirSftpBytes bytes;
  WeirSftpAttributes attributes;
} WeirSftpReply;

typedef struct
{
  WeirSftpType type;
  WeirSftpBytes subject; /* The subject is a path or a handle. */
  gint64 offset;         /* Only a read has an offset and a length. */
  guint32 length;
} WeirSftpRequest;

/* Reads the first packet of @input into @reply, which then points into @input. Returns the size of
 * the packet, 0 if it has not all come yet, or -1 if it is no valid reply. */
gssize weir_sftp_packet_read (WeirSftpBytes input, WeirSftpReply *reply);

/* Takes the first entry off @entries, and returns whether there was one. */
gboolean weir_sftp_packet_take_entry (WeirSftpBytes *entries,
                                      WeirSftpBytes *name,
                                      WeirSftpAttributes *attributes);

/* Returns whether the protocol allows @reply as the answer to @request. */
gboolean weir_sftp_packet_answers (const WeirSftpReply *reply, const WeirSftpRequest *request);

void weir_sftp_packet_write (GString *output, guint32 id, const WeirSftpRequest *request);

G_END_DECLS
