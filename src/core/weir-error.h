#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_ERROR (weir_error_quark ())

/* The code says what to do next; the message says why, in words for the user. */
typedef enum
{
  WEIR_ERROR_FAILED,      /* Trying again will not help. */
  WEIR_ERROR_TEMPORARY,   /* A dropped connection or a server fault may pass, so try again. */
  WEIR_ERROR_UNREACHABLE, /* No connection was made, so the fault is the host's, not the URL's. */
  /* The server sent 429 or 503, or named a wait, so the whole host should rest. */
  WEIR_ERROR_REFUSED,
  WEIR_ERROR_FORBIDDEN,     /* The server sent 403, so either this file or this client is barred. */
  WEIR_ERROR_EXPIRED,       /* The link has run out, and only a fresh one will do. */
  WEIR_ERROR_NOT_READY,     /* The server holds this file back for now, and may say how long. */
  WEIR_ERROR_BOT_CHECK,     /* The server lets only browsers through. */
  WEIR_ERROR_NO_HOST,       /* The host name is not known. */
  WEIR_ERROR_CERTIFICATE,   /* The server is not trusted. */
  WEIR_ERROR_TOO_LARGE,     /* The free space is too small for this file, but not for others. */
  WEIR_ERROR_LOGIN,         /* The server sent 401, because the login is missing or was refused. */
  WEIR_ERROR_WRONG_CONTENT, /* Something else came in place of the file, such as a web page. */
  WEIR_ERROR_CHECKSUM,      /* The bytes are not the promised ones. */
  WEIR_ERROR_EXISTS,        /* The name is taken and the user asked to skip such files. */
  WEIR_ERROR_DISK,          /* The folder or the queue cannot be written, whatever the URL. */
  WEIR_ERROR_LIST,          /* A list is unreadable or past a limit. */
  WEIR_ERROR_COLUMN,        /* A table has URLs in several columns. */
  WEIR_ERROR_QUEUE_IN_USE,  /* Another process holds the queue. */
  WEIR_ERROR_QUEUE_NEWER,   /* A later Weir wrote the queue. */
} WeirError;

GQuark weir_error_quark (void);

/* A folder counts as hanging once a call to it has taken this long. */
#define WEIR_FOLDER_HANG_TIME (5 * G_TIME_SPAN_SECOND)

/* Returns the sentence that tells the user that @folder does not answer. */
char *weir_error_describe_hang (const char *folder);

G_END_DECLS
