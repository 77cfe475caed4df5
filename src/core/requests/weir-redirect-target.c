#include "weir-redirect-target.h"

/* After this many dead targets in a row, the link is taken to give targets that work only once. */
#define MOST_DEAD 2

void
weir_redirect_target_review (WeirRedirectTarget *self,
                             const char *tried,
                             const WeirReplyFacts *reply)
{
  if (g_strcmp0 (tried, self->url) != 0)
    return;
  if (tried != NULL)
    self->n_dead = g_strcmp0 (tried, reply->final_url) == 0 ? 0 : self->n_dead + 1;
  g_free (self->url);
  self->url = g_strdup (reply->final_url);
  self->is_insecure = reply->insecure;
}

/* Only a validator can show that the target still has the same file. */
void
weir_redirect_target_aim (const WeirRedirectTarget *self, WeirRequest *request)
{
  if (request->validator == NULL || self->n_dead >= MOST_DEAD)
    return;
  request->target = self->url;
  request->is_target_insecure = self->is_insecure;
}
