#pragma once

#include <libsoup/soup.h>

G_BEGIN_DECLS

/* Returns a jar with the cookies of a cookies.txt. Fails only if @text has lines but no cookie. */
SoupCookieJar *weir_cookies_parse (const char *text, GError **error);

/* A jar may be NULL, so that requests pay nothing until there is a cookie. The nullable @session
 * holds the headers that the user signed in with, which @message carries. */

/* Adds the cookies in @jar that apply to @message, after any cookies that the message has
 * already. A cookie of @session outranks one of the same name in @jar. */
void weir_cookies_send (SoupCookieJar *jar, SoupMessageHeaders *session, SoupMessage *message);
/* Keeps the cookies that the reply to @message sets, and makes the jar if there is none. A cookie
 * of @session is renewed there. */
void weir_cookies_receive (SoupCookieJar **jar, SoupMessageHeaders *session, SoupMessage *message);

G_END_DECLS
