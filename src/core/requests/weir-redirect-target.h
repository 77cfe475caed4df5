#pragma once

#include "weir-reply-facts.h"
#include "weir-request.h"

G_BEGIN_DECLS

/* A WeirRedirectTarget is where a link last redirected to. Further ranges of the file are asked for
 * there, which saves a request for each. */
typedef struct
{
  char *url; /* (owned) (nullable) */
  gboolean is_insecure;
  guint n_dead; /* This many targets in a row have not served a range. */
} WeirRedirectTarget;

/* Learns from the @reply to a request that was aimed at the nullable @tried. The first reply that
 * finds the target dead brings the next one. */
void weir_redirect_target_review (WeirRedirectTarget *self,
                                  const char *tried,
                                  const WeirReplyFacts *reply);
/* Aims @request at the target if that is worth a try. The request borrows the URL. */
void weir_redirect_target_aim (const WeirRedirectTarget *self, WeirRequest *request);

G_END_DECLS
