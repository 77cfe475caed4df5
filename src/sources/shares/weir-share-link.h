#pragma once

#include "weir-reply-facts.h"

G_BEGIN_DECLS

/* A share link leads to a web page that shows a file, and not to the file itself.
 *
 * A row keeps the link as the user gave it, so a long list costs nothing more to import. Each fetch
 * asks for the link's download URL instead, and passes any web pages on the way. So resuming,
 * splitting and updating know nothing of share links. A service always names the file that it
 * sends, and a reply without a name is never saved. */

/* Weir reads no more than this of a web page on the way to a file. */
#define WEIR_MAX_SHARE_PAGE (256 << 10)

/* A WeirSharePage is a reply that came in place of a shared file. */
typedef struct
{
  const char *link;      /* (unowned) This is the share link. */
  const char *asked;     /* (unowned) This URL was requested. */
  guint n_passed;        /* This many pages came before. */
  WeirReplyFacts *reply; /* (unowned) */
  const char *text;      /* (unowned) This is the start of the body. */
} WeirSharePage;

/* Returns the URL to request for @url, or NULL if @url is no share link. */
char *weir_share_link_dup_download_url (const char *url);

/* Returns the share link for which @reply to @url is a page or a failure, or NULL if @reply is to
 * be taken as it is. The link is @url, unless a redirect has led to another share link. */
const char *weir_share_link_find (const char *url, const WeirReplyFacts *reply, guint n_passed);

/* Returns the URL to request after @page. If there is none, makes the page's reply a failure. */
char *weir_share_link_follow (const WeirSharePage *page);

/* Returns @url with @parameter last in its query, and without the parameters that match the regular
 * expression @dropped. */
char *
weir_share_link_dup_with_parameter (const char *url, const char *parameter, const char *dropped);

G_END_DECLS
