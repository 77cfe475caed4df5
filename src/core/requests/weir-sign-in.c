#include "weir-sign-in.h"

WeirSignIn *
weir_sign_in_copy (const WeirSignIn *self)
{
  WeirSignIn copy = {
    .kind = self->kind,
    .origin = g_strdup (self->origin),
    .prompt = g_strdup (self->prompt),
    .user = g_strdup (self->user),
    .password = g_strdup (self->password),
    .session_token = g_strdup (self->session_token),
    .endpoint = g_strdup (self->endpoint),
    .headers = (const char *const *) g_strdupv ((GStrv) self->headers),
  };

  return g_memdup2 (&copy, sizeof copy);
}

void
weir_sign_in_free (WeirSignIn *copy)
{
  g_free ((char *) copy->origin);
  g_free ((char *) copy->prompt);
  g_free ((char *) copy->user);
  g_free ((char *) copy->password);
  g_free ((char *) copy->session_token);
  g_free ((char *) copy->endpoint);
  g_strfreev ((GStrv) copy->headers);
  g_free (copy);
}
