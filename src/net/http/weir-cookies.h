#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* A jar with the cookies of a cookies.txt. Fails only if @text has lines but no cookie. */
SoupCookieJar *weir_cookies_parse (const char *text, GError **error);

/* A jar may be NULL, so that requests pay nothing until there is a cookie. */

/* Adds the cookies that are due to @message, after any that it has already. */
void weir_cookies_send (SoupCookieJar *jar, SoupMessage *message);
/* Keeps those that the reply to @message sets, making the jar if need be. */
void weir_cookies_receive (SoupCookieJar **jar, SoupMessage *message);

G_END_DECLS
