#pragma once

#include "weir-file.h"
#include "weir-sign-in.h"

G_BEGIN_DECLS

/* A WeirFit says where a reply's body belongs in the file. */
typedef enum
{
  WEIR_FIT_FROM_START,
  WEIR_FIT_CONTINUES, /* The body starts at the requested offset, and is of the same version. */
  WEIR_FIT_DOUBTFUL,  /* The body claims to be whole, but could be only the rest of the file. */
  WEIR_FIT_NOWHERE,
} WeirFit;

/* A WeirCoding is the compression that the server says it has applied to the body. */
typedef enum
{
  WEIR_CODING_NONE,
  WEIR_CODING_GZIP,
  WEIR_CODING_DEFLATE,
  WEIR_CODING_OTHER,
} WeirCoding;

/* These facts are what a server said before the body, whatever the protocol. None of the text is
 * trusted. */
typedef struct
{
  guint status;
  GError *failure;    /* (owned) (nullable) The error says why the reply holds no file. */
  gint64 retry_after; /* The server asks for a wait of this many microseconds, or -1. */
  WeirAllowance allowance;
  char *login_origin; /* (owned) (nullable) This origin asks the user to sign in. */
  WeirSignInKind login_kind;
  /* (owned) (nullable) These are ssh's own words, such as the fingerprint of a host key. */
  char *login_prompt;
  /* (owned) (nullable) This is the start of the server's text about the failure, in any markup. */
  char *explanation;
  /* The server wants S3's signature, or was sent one. */
  gboolean is_from_bucket;
  gint64 now; /* This is the server's time in seconds. */
  /* That time is from the clock of the server that has the file, and not Weir's or a cache's. */
  gboolean has_clock;
  /* (owned) (nullable) The request carried these secrets; see weir-secrets.h. */
  GPtrArray *secrets;

  WeirFit fit;
  gint64 length;     /* The whole file has this length, or -1. */
  gboolean unframed; /* Only the close of the connection marks the end. */
  /* The protocol can fetch pieces, and the server has not said that it refuses them. */
  gboolean in_pieces;
  char *validator; /* (owned) (nullable) */
  gint64 time;     /* The file was last changed at this time in seconds, or -1. */
  char *digest;    /* (owned) (nullable) */
  /* The server still has the version that a metadata request or a request for a piece named. */
  gboolean is_unchanged;

  char *suggested_name; /* (owned) (nullable) */
  char *content_type;   /* (owned) (nullable) The type includes any parameters. */
  WeirCoding coding;
  char *coding_name;   /* (owned) (nullable) */
  gboolean negotiated; /* The server compresses for some clients and not for others. */

  char *links;  /* (owned) (nullable) The links have the form of a Link header. */
  char *commit; /* (owned) (nullable) The file comes from this commit of a repository. */

  char *final_url; /* (owned) (nullable) Redirects led to this URL, which has no login in it. */
  gboolean insecure;
} WeirReplyFacts;

/* An FTP folder that was listed with MLSD has this content type. Any other listing came from
 * LIST. After the lines of either come a NUL and the reply with which the server ended them. */
#define WEIR_TYPE_OF_MLSD "text/x-ftp-mlsd"

/* These are the facts of a reply that says nothing. */
#define WEIR_REPLY_FACTS_INIT ((WeirReplyFacts){ .retry_after = -1, .length = -1, .time = -1 })

void weir_reply_facts_clear (WeirReplyFacts *facts);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirReplyFacts, weir_reply_facts_clear)

G_END_DECLS
