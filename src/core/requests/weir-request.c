#include "weir-request.h"

void
weir_request_copy (WeirRequest *copy, const WeirRequest *request)
{
  *copy = *request;
  copy->url = g_strdup (request->url);
  copy->target = g_strdup (request->target);
  copy->validator = g_strdup (request->validator);
  copy->headers = (const char *const *) g_strdupv ((GStrv) request->headers);
  copy->body = request->body != NULL ? g_bytes_ref (request->body) : NULL;
}

void
weir_request_clear (WeirRequest *copy)
{
  g_free ((char *) copy->url);
  g_free ((char *) copy->target);
  g_free ((char *) copy->validator);
  g_strfreev ((GStrv) copy->headers);
  g_bytes_unref (copy->body);
}

gboolean
weir_request_is_head (const WeirRequest *request)
{
  return g_strcmp0 (request->method, "HEAD") == 0;
}
