#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* Where a reply's body belongs in the file. */
typedef enum
{
  WEIR_FIT_FROM_START,
  WEIR_FIT_CONTINUES, /* At the offset that was asked for, and of the same version. */
  WEIR_FIT_DOUBTFUL,  /* It claims to be whole, but could be the rest of the file, unmarked. */
  WEIR_FIT_NOWHERE,
} WeirFit;

/* How the server says that it has compressed the body. */
typedef enum
{
  WEIR_CODING_NONE,
  WEIR_CODING_GZIP,
  WEIR_CODING_DEFLATE,
  WEIR_CODING_OTHER,
} WeirCoding;

/* What a server said before the body, whatever the protocol. Every pointer is owned and nullable,
 * and none of the text is trusted. */
typedef struct
{
  guint status;
  GError *failure;    /* Why there is no file in it. The code says what to do next. */
  gint64 retry_after; /* Microseconds, or -1. */
  WeirAllowance allowance;
  char *login_origin; /* Who asks for a password, if one would do. */
  char *explanation;  /* The start of what the server says about the failure, in any markup. */
  gint64 now;         /* The server's time in seconds. */
  GPtrArray *secrets; /* What the request carried that the server may quote; see weir-secrets.h. */

  WeirFit fit;
  gint64 length;      /* Of the whole file, or -1. */
  gboolean unframed;  /* Only the close of the connection marks the end. */
  gboolean in_pieces; /* The protocol has pieces, and the server has not said that it has none. */
  char *validator;
  gint64 time; /* When the file was last changed, in seconds; or -1. */
  char *digest;
  gboolean is_unchanged; /* It is the version that a probe or a piece has named. */

  char *suggested_name;
  char *content_type; /* With any parameters. */
  WeirCoding coding;
  char *coding_name;
  gboolean negotiated; /* The server compresses for some clients and not for others. */

  char *links;  /* As in a Link header. */
  char *commit; /* Of the repository that it is from. */

  char *final_url; /* Where redirects led, without any login. */
  gboolean insecure;
} WeirReplyFacts;

/* The type of an FTP folder that was listed with MLSD. Any other came from LIST. */
#define WEIR_TYPE_OF_MLSD "text/x-ftp-mlsd"

/* A reply that says nothing. */
#define WEIR_REPLY_FACTS_INIT ((WeirReplyFacts){ .retry_after = -1, .length = -1, .time = -1 })

void weir_reply_facts_clear (WeirReplyFacts *facts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirReplyFacts, weir_reply_facts_clear)

G_END_DECLS
