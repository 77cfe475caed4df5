#pragma once

#include "weir-http-exchange.h"

G_BEGIN_DECLS

/* A Hop is one URL on the way to the reply: either the first URL or the target of a redirect. */
typedef struct
{
  WeirUrl *url; /* (owned) */
  char *origin; /* (owned) */
  char *text;   /* (owned) This is the URL as text, without its login. */
} Hop;

/* A Signing is how far a hop has come with an S3 bucket. Each remedy is tried only once. */
typedef struct
{
  WeirAwsKeys *keys; /* (owned) (nullable) The latest message was signed with these keys. */
  char *region;      /* (owned) (nullable) It was signed for this region. */
  /* (owned) (nullable) The server has turned these keys down, so they are to be renewed. */
  WeirAwsKeys *refused_keys;
  gboolean was_refused; /* The server has refused the request without a signature. */
  gboolean has_changed_region;
  gboolean has_waited; /* The next message has waited for keys, and goes with whatever there is. */
  gboolean has_failed; /* No request can be signed until the user has mended something. */
} Signing;

typedef struct
{
  /* (unowned) The transport owns the state, and the task keeps the transport alive. */
  WeirHttpState *shared;
  GTask *task;         /* (owned) */
  WeirRequest request; /* (owned) A redirect may change its method and drop its body. */
  WeirReplyFacts facts;

  Hop first;
  Hop redirected; /* This hop is empty until there is a redirect. */
  Hop *hop;       /* (unowned) The current hop is either @first or @redirected. */
  guint redirects;
  gboolean is_at_old_target; /* The current hop is the request's target, which may have expired. */
  gboolean downgraded;       /* A redirect has led from https to http. */
  /* (owned) (nullable) A hop that anyone on the network can read gets only these cookies. */
  SoupCookieJar *plain_cookies;

  /* The range names its last byte, because the server ignored an open range. */
  gboolean closed_range;
  /* The whole file is asked for as a range, because the server refused a plain request. */
  gboolean whole_as_range;
  /* The request accepts gzip, because the server otherwise unpacks a file that is gzip by nature.
   */
  gboolean accepts_gzip;

  WeirAuthChallenge challenge; /* The current hop has asked for this kind of login. */
  guint answers;
  /* This says why a login in .netrc does not go to the current hop. */
  WeirWithholding withheld_login;
  Signing s3;

  gboolean has_read_text; /* The start of the latest reply's body is in @error_text. */
  char *error_text;       /* (owned) (nullable) */

  SoupMessage *message;        /* (owned) (nullable) This is the latest message. */
  SoupMessageHeaders *session; /* (owned) (nullable) The latest message carried this session. */
  /* (owned) (nullable) The connection is held while the message is on its way. */
  WeirConnection *connection;
  /* (owned) (nullable) The login is held while a message that carries it is on its way. */
  WeirLogin *login;
} Exchange;

static inline gboolean
is_at_first_origin (const Exchange *exchange)
{
  return g_str_equal (exchange->hop->origin, exchange->first.origin);
}

/* ---- weir-http-exchange.c ---- */

gboolean weir_hop_set (Hop *hop, const char *text, GError **error);
/* Sends the request to the current hop. */
void weir_exchange_send (Exchange *exchange);
/* Sends the request once the unwanted @body is out of the way. Takes over @body. */
void weir_exchange_send_after (Exchange *exchange, WeirBody *body);
/* Ends and frees @exchange. Takes over either @body or @error. */
void weir_exchange_finish (Exchange *exchange, WeirBody *body, GError *error);
/* Takes over @body. If the status is a failure, the nullable @explanation is added to its
 * message. */
void weir_exchange_finish_with_reply (Exchange *exchange, WeirBody *body, const char *explanation);

/* ---- weir-http-exchange-credentials.c ---- */

/* Returns whether a token takes the place of a login. */
gboolean weir_exchange_has_custom_authorization (const Exchange *exchange);
SoupCookieJar **weir_exchange_get_jar (Exchange *exchange);
WeirLogin *weir_exchange_choose_login (Exchange *exchange, gboolean *turned_down);
/* Adds the headers and cookies that the current hop may have to the message. */
void weir_exchange_add_credentials (Exchange *exchange);
void weir_exchange_collect_secrets (Exchange *exchange);
/* Returns why a header or a login was withheld from this hop, or NULL if nothing was. */
char *weir_exchange_explain_withholding (const Exchange *exchange);
/* Takes over @body. */
void weir_exchange_on_unauthorized (Exchange *exchange, WeirBody *body);

/* ---- weir-http-exchange-redirects.c ---- */

/* Moves on from the first hop before anything is sent, if the request is to start elsewhere. */
gboolean weir_exchange_choose_start (Exchange *exchange, GError **error);
/* Goes back to the first hop if the message was sent to an old target that has not served the
 * piece, and returns whether it did. */
gboolean weir_exchange_leave_old_target (Exchange *exchange, gboolean has_reply);
/* Takes over @body. @location is NULL if the reply names none. */
void weir_exchange_on_redirect (Exchange *exchange, WeirBody *body, const char *location);

/* ---- weir-http-exchange-s3.c ---- */

void weir_signing_clear (Signing *signing);
/* Returns the URL to ask in place of the first, if the user has said that its bucket is on another
 * server. Otherwise returns NULL. */
char *weir_exchange_dup_detour (const Exchange *exchange);
/* Returns NULL if the request can be sent now, and otherwise what is cancelled when it can. */
GCancellable *weir_exchange_prepare_keys (Exchange *exchange);
/* Signs the message if that is called for. The message must have all its other headers. */
void weir_exchange_sign (Exchange *exchange);
/* Learns from a reply. Returns whether it is a bucket's refusal, whose text must be read before the
 * next two functions are called. */
gboolean weir_exchange_note_bucket_reply (Exchange *exchange, guint status);
/* Returns whether the request is to be sent again, with other keys or for another region. */
gboolean weir_exchange_adapt_to_bucket (Exchange *exchange, guint status, gboolean has_location);
/* Returns what the user can do about the refusal, or NULL. Asks for keys if they may help. */
char *weir_exchange_explain_bucket (Exchange *exchange);

G_END_DECLS
