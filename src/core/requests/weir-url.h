#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_MAX_URL_LENGTH 16384

/* An http, https, ftp, ftps or sftp URL, split but not normalised: a signed URL must go out as it
 * was given. */
typedef struct
{
  gboolean https;
  const char *scheme; /* (unowned) The scheme is static, and in lower case. */
  char *user;         /* (owned) (nullable) The user name is unescaped. */
  char *password;     /* (owned) (nullable) The password is unescaped. */
  char *host;         /* (owned) The host is lower-case ASCII. An IPv6 address has no brackets. */
  /* The port is the scheme's default if none was given. For sftp that is 0, since ssh decides. */
  int port;
  char *path; /* (owned) The path starts with a slash. Only what HTTP cannot carry is escaped. */
  /* (owned) (nullable) The query has no question mark, and is escaped like the path. */
  char *query;
} WeirUrl;

/* Fails with WEIR_ERROR_FAILED and the cause in plain words. */
WeirUrl *weir_url_parse (const char *text, GError **error);
gboolean weir_url_check (const char *text, GError **error);
void weir_url_free (WeirUrl *url);

/* Returns "host", or "host:port" on an unusual port. Limits and rests apply to each authority. */
char *weir_url_dup_authority (const WeirUrl *url);
/* Returns the authority of the URL in @text, or an empty string if that is not a valid URL. */
char *weir_url_dup_host (const char *text);
/* Returns "https://host[:port]". Credentials belong to an origin. */
char *weir_url_dup_origin (const WeirUrl *url);
/* Returns TRUE if the two texts are equal, or are valid URLs with the same origin. */
gboolean weir_url_is_same_origin (const char *text, const char *other);

/* Returns "https://doi.org/10.…" for a @text that is "10.…" or "doi:10.…", and otherwise NULL. */
char *weir_url_dup_for_doi (const char *text);

/* This regular expression matches the accession of a project, a sample, an experiment or a run in
 * the archives of sequence reads. */
#define WEIR_ACCESSION "PRJ[DEN][A-Z]\\d+|SAM[DEN][A-Z]?\\d+|[DES]R[APRSX]\\d{6,}"
/* Returns the address of ENA's web page for a @text that is an accession, and otherwise NULL. */
char *weir_url_dup_for_accession (const char *text);

gboolean weir_url_is_ftp (const char *text);
gboolean weir_url_is_sftp (const char *text);
/* Returns whether the scheme is https, ftps or sftp. */
gboolean weir_url_is_encrypted (const char *text);

/* Returns the server that the environment @variable names, without a last slash, or else @usual. */
char *weir_url_dup_endpoint (const char *variable, const char *usual);

gboolean weir_url_is_loopback (const WeirUrl *url);

/* Returns @text unescaped, or as it is if it has a bare percent sign, as people and servers often
 * leave one. */
char *weir_url_unescape (const char *text);

/* Returns the length of the scheme if @text starts with "scheme://", else 0. */
gsize weir_url_scheme_length (const char *text);
/* Resolves @reference against @base as RFC 3986 does, but leaves every escape as it is. */
char *weir_url_resolve (const char *base, const char *reference);
/* Returns the absolute @text without "." and ".." in its path. */
char *weir_url_remove_dots (const char *text);
/* Returns the @given URL as it may be shown, with a password or the signature of an Azure container
 * masked, and control characters replaced. */
char *weir_url_redact (const char *given);
/* Redacts @text, and also masks every value in its query, since any may be a token or a
 * signature. */
char *weir_url_mask_secrets (const char *text);

/* Returns @text without its "user:password@". An sftp URL keeps its user, who is no secret and
 * decides which files the path means. */
char *weir_url_strip_login (const char *text);
/* Returns a hash that is the same on every machine and in every release, because shards and
 * stored queues depend on it. */
guint64 weir_url_hash (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirUrl, weir_url_free)

G_END_DECLS
