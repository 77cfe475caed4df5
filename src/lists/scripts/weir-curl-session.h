#pragma once

#include "weir-list-reader.h"
#include "weir-shell.h"

G_BEGIN_DECLS

/* A WeirCurlSession gathers the cookies, headers and login of one curl command, as a browser's
 * "Copy as cURL" writes them. They count for the origins of the command's own URLs only. */
typedef struct
{
  GPtrArray *headers; /* (owned) (nullable) Holds "Name: value" lines, and ends in NULL. */
  char *login;        /* (owned) (nullable) The login has the form "user:password". */
  /* (owned) (nullable) This option or header was left out, because only a shell or a file has its
   * value. */
  char *unknown;
} WeirCurlSession;

/* Takes the @value of the curl @option, which has no dashes, if that option is about signing in. */
void weir_curl_session_take (WeirCurlSession *self, const char *option, const WeirWord *value);
/* Gives the reader's sink and report the session for the origin of @url. */
void weir_curl_session_give (const WeirCurlSession *self,
                             WeirListReader *reader,
                             guint64 line,
                             const char *url);
void weir_curl_session_clear (WeirCurlSession *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirCurlSession, weir_curl_session_clear)

G_END_DECLS
