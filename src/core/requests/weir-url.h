#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_MAX_URL_LENGTH 16384

/* An http, https, ftp or ftps URL, split but not normalised: a signed URL must go out as it was
 * given. */
typedef struct
{
  gboolean https;
  const char *scheme; /* Static, in lower case. */
  char *user;         /* Unescaped; NULL when the URL has no login. */
  char *password;     /* Unescaped; nullable. */
  char *host;         /* Lower-case ASCII; an IPv6 address has no brackets. */
  int port;           /* The scheme's own when none was given. */
  char *path;         /* Starts with a slash. Only what HTTP cannot carry is escaped. */
  char *query;        /* Without the question mark, escaped like the path; nullable. */
} WeirUrl;

/* Fails with WEIR_ERROR_FAILED and the cause in plain words. */
WeirUrl *weir_url_parse (const char *text, GError **error);
gboolean weir_url_check (const char *text, GError **error);
void weir_url_free (WeirUrl *url);

/* "host", or "host:port" on an unusual port: the unit of fairness and politeness. */
char *weir_url_dup_authority (const WeirUrl *url);
/* The authority of the URL in @text, or an empty string if that is not a valid URL. */
char *weir_url_dup_host (const char *text);
/* "https://host[:port]": the unit that credentials belong to. */
char *weir_url_dup_origin (const WeirUrl *url);
/* FALSE unless both are valid, or the very same text. */
gboolean weir_url_is_same_origin (const char *text, const char *other);

/* "https://doi.org/10.…" for a @text that is "10.…" or "doi:10.…"; else NULL. */
char *weir_url_dup_for_doi (const char *text);

gboolean weir_url_is_ftp (const char *text);
/* Whether the scheme is https or ftps. */
gboolean weir_url_is_encrypted (const char *text);

/* The server that the environment's @variable names, or else @usual; without a last slash. */
char *weir_url_dup_endpoint (const char *variable, const char *usual);

gboolean weir_url_is_loopback (const WeirUrl *url);

/* The length of the scheme if @text starts with "scheme://", else 0. */
gsize weir_url_scheme_length (const char *text);
/* Resolves @reference against @base as RFC 3986 does, but leaves every escape as it is. */
char *weir_url_resolve (const char *base, const char *reference);
/* The absolute @text without "." and ".." in its path. */
char *weir_url_remove_dots (const char *text);
/* @text as it may be shown: the password masked and control characters replaced. */
char *weir_url_redact (const char *text);
/* The same, with every value in its query masked too, since any may be a token or a signature. */
char *weir_url_mask_secrets (const char *text);

/* @text without its "user:password@". */
char *weir_url_strip_login (const char *text);
/* The same on every machine and in every release: shards and stored queues depend on it. */
guint64 weir_url_hash (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirUrl, weir_url_free)

G_END_DECLS
