#pragma once

#include "weir-aws-access.h"
#include "weir-connection-pool.h"
#include "weir-logins.h"
#include "weir-request-headers.h"
#include "weir-transport.h"

G_BEGIN_DECLS

/* WeirHttpState holds what all of a transport's requests share. The transport owns it. */
typedef struct
{
  WeirConnectionPool *pool; /* (owned) */
  WeirLogins *logins;       /* (owned) */
  SoupCookieJar *cookies;   /* (owned) (nullable) */
  WeirRequestHeaders headers;
  /* (owned) The table maps an origin to the SoupMessageHeaders that the user signed in with. */
  GHashTable *sessions;
  WeirAwsAccess *aws; /* (owned) */
  gboolean requester_pays;
} WeirHttpState;

/* Takes @request through its redirects and challenges, as WeirTransportInterface.open does. */
void weir_http_exchange_start (WeirHttpState *shared, const WeirRequest *request, GTask *task);

G_END_DECLS
