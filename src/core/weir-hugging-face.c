#include "weir-hugging-face.h"

#include "weir-header.h"
#include "weir-options.h"
#include "weir-url.h"

char *
weir_hugging_face_dup_endpoint (void)
{
  return weir_url_dup_endpoint ("HF_ENDPOINT", "https://huggingface.co");
}

const char *
weir_hugging_face_get_token (const char *origin)
{
  const char *token = g_getenv ("HF_TOKEN");
  g_autofree char *endpoint = NULL;
  g_autofree char *header = NULL;

  if (token == NULL || token[0] == '\0')
    return NULL;

  endpoint = weir_hugging_face_dup_endpoint ();
  header = g_strconcat ("Authorization: ", token, NULL);
  return weir_url_is_same_origin (origin, endpoint) && weir_header_check (header, NULL) ? token
                                                                                        : NULL;
}
